package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/report"
)

func TestHeadlines(t *testing.T) {
	offer := &cif.Offer{Name: "Trail stove", Price: "59", Currency: "USD", Availability: "in_stock"}
	for want, r := range map[string]cif.Result{
		"New: Cook":        {Changed: true, Headline: "New: Cook"},
		"The page changed": {Changed: true},
		"Baseline stored":  {Type: cif.TypeInitial},
		"No change":        {Offer: offer},

		"Baseline stored. Trail stove: $59, in stock": {Type: cif.TypeInitial, Offer: offer},
		"No change that meets the conditions":         {Ignored: []cif.Ignored{{Reason: cif.ReasonCondition}}},
		"Unusable capture: http status (status 503)":  {Type: cif.TypeUnusable, Fault: cif.FaultStatus, Detail: "status 503"},
	} {
		assert.Equal(t, want, report.Headline(r))
	}
}
