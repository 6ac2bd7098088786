package cif_test

import (
	"flag"
	"runtime/debug"
	"testing"
)

// TestMain collects garbage less often than usual, since the tests make much and keep little.
func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() == "" { // benchmarks measure the usual setting
		debug.SetGCPercent(400)
	}
	m.Run()
}
