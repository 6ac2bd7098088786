package jq_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/jq"
)

func filter(expr string, limits cif.Limits) (*cif.Document, error) {
	c := cif.Capture{Body: []byte(`{"id": 12345678901234567890123, "fares": [{"adult": 7.50}, {"adult": 9}]}`)}
	return cif.Normalize(c, cif.Options{Selector: cif.Selector{Kind: cif.SelectJQ, Expr: expr}, Limits: limits}, jq.Engine{})
}

func TestFilter(t *testing.T) {
	t.Setenv("CIF_SECRET", "x")
	for expr, want := range map[string]string{
		".id":                      "12345678901234567890123;",
		".fares[].adult":           "7.50;9;",
		".fares | length == 0":     "false;",
		".missing":                 string(cif.FaultNoMatch),
		".fares[0].adult, halt, 1": "7.50;",
		"1, halt_error":            string(cif.FaultUnreadable),
		"$ENV.CIF_SECRET":          string(cif.FaultNoMatch),
		".id[0]":                   string(cif.FaultUnreadable),
	} {
		doc, err := filter(expr, cif.Limits{})
		require.NoError(t, err, expr)
		fault, _ := doc.Fault()
		got := string(fault)
		for _, b := range doc.Blocks() {
			got += b.Text + ";"
		}
		assert.Equal(t, want, got, expr)
	}
}

func TestErrors(t *testing.T) {
	_, err := filter(".[", cif.Limits{})
	require.ErrorIs(t, err, cif.ErrOption)
	_, err = filter("last(repeat(1))", cif.Limits{MaxSelectTime: 20 * time.Millisecond})
	require.ErrorIs(t, err, cif.ErrLimit)
	require.ErrorContains(t, err, "MaxSelectTime")
	_, err = filter("repeat(1)", cif.Limits{MaxBlocks: 100})
	assert.ErrorContains(t, err, "MaxBlocks")
}
