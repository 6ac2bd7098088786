package testenv

import (
	"os"
	"testing"
)

// isLong reports whether the caller has asked for every test at its full size, as .ci/run does.
func isLong() bool { return os.Getenv("CIF_LONG") != "" }

// Size returns how much a test is to do: quick, or full if CIF_LONG is set.
func Size(quick, full int) int {
	if isLong() {
		return full
	}
	return quick
}

// Long skips a test that has no quick form, unless CIF_LONG is set.
func Long(t testing.TB) {
	t.Helper()
	if !isLong() {
		t.Skip("this test is long; set CIF_LONG=1 to run it")
	}
}
