package cif_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func TestPlacesTellEqualBlocksApart(t *testing.T) {
	const body = `<h1>Stoves</h1><ul>
		<li><h2><a href="/trail">Trail stove</a></h2><p>$59</p>
		<li><h2><a href="/camp">Camp stove</a></h2><p>$59</p>
		</ul><p>Prices include tax.`
	doc, err := cif.Normalize(cif.Capture{Body: []byte(body), URL: "https://shop.example/"}, cif.Options{})
	require.NoError(t, err)
	trail := cif.Record{Title: "Trail stove", Link: "https://shop.example/trail"}
	camp := cif.Record{Title: "Camp stove", Link: "https://shop.example/camp"}
	assert.Equal(t, []cif.Place{
		{Level: 1}, {Level: 2, Record: trail}, {Record: trail}, {Level: 2, Record: camp}, {Record: camp}, {},
	}, doc.Places())
}
