package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func csvCapture(body string) cif.Capture {
	return cif.Capture{Body: []byte(body), ContentType: "text/csv; charset=utf-8"}
}

const feeTable = "Boat,Price,Café note\nOar,12,\"light, short\"\nSail,80,\n"

var resavedFeeTables = map[string]string{
	"semicolons":   "Boat;Price;Café note\nOar;12;light, short\nSail;80\n",
	"tabs":         "Boat\tPrice\tCafé note\nOar\t12\tlight, short\nSail\t80\t\n",
	"column order": "Café note,Boat,Price\n\"light, short\",Oar,12\n,Sail,80\n",
	"capitals":     "BOAT,PRICE,CAFÉ NOTE\nOar,12,\"light, short\"\nSail,80\n",
	"all at once":  "price|café note|boat\n12|light, short|Oar\n80||Sail\n",
}

func TestATableThatIsSavedAnotherWayIsNoChange(t *testing.T) {
	before := ciftest.Normalize(t, csvCapture(feeTable), cif.Options{})
	for how, body := range resavedFeeTables {
		after := ciftest.Normalize(t, csvCapture(body), cif.Options{})
		assert.False(t, cif.BlockDiff(before, after).Changed, how)
		assert.False(t, cif.BlockDiff(after, before).Changed, how)

		var field cif.Field
		field.Observe(cif.Sectionize(before))
		assert.False(t, field.Observe(cif.Sectionize(after)).Changed, how)
	}
}

func TestAnEditIsShownInTheFirstDialect(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.Take(csvCapture(feeTable))
	require.False(t, w.Take(csvCapture(resavedFeeTables["semicolons"])).Changed)
	r := w.Take(csvCapture("PRICE;BOAT;CAFÉ NOTE\n9;Oar;light, short\n80;Sail\n"))
	assert.Equal(t, []cif.Change{{Before: "Oar,\t12,\t\"light, short\"", After: "Oar,\t9,\t\"light, short\""}}, r.Diff.Changed)
	require.Len(t, r.Edits, 1)
	assert.Equal(t, "Price", r.Edits[0].Column)
}

func TestANewDialectHidesNoCell(t *testing.T) {
	for why, pair := range map[string][2]string{
		"the names trade places":        {"low,high\n$1,$2", "high,low\n$1,$2"},
		"the cells trade places":        {"low,high\n1,2", "low;high\n2;1"},
		"a cell moves to an empty one":  {"a,b,c\nx,1,", "c,b,a\n1,,x"},
		"a cell past the header":        {"a,b\n1,2,3", "b,a\n2,1,4"},
		"columns of one name":           {"n,v,v\nx,1,2", "v,v,n\n2,1,x"},
		"a new column":                  {"a,b\n1,2", "b;a;c\n2;1;3"},
		"a new name":                    {"a,b\n1,2", "B;C\n2;1"},
		"the case of a cell":            {"plant,mW\nx,1", "mW;plant\n1;X"},
		"one name in another case":      {"plant,mW\nx,1", "MW;plant\n1;x"},
		"a lone row is no header":       {"Ann,Bo", "Bo,Ann"},
		"a table with no header":        {"Ann,1\nBo,2", "1,Ann\n2,Bo"},
		"a delimiter that becomes text": {"a,b\nx,y", "a;b\nx,y"},
	} {
		before, after := ciftest.Normalize(t, csvCapture(pair[0]), cif.Options{}), ciftest.Normalize(t, csvCapture(pair[1]), cif.Options{})
		assert.True(t, cif.BlockDiff(before, after).Changed, why)
	}
}
