package cif_test

import (
	"fmt"
	"log"

	"github.com/cif/cif"
)

func ExampleDocument_Records() {
	const page = `<main><h1>Stoves</h1><ul>
<li><h2><a href="/trail">Trail stove</a></h2><p><del>€59.00</del> €39.00</p><p>In stock</p></li>
<li><h2><a href="/camp">Camp stove</a></h2><p>€89.50</p><p>Sold out</p></li>
</ul></main>`
	doc, err := cif.Normalize(cif.Capture{URL: "https://example.com/", Body: []byte(page)}, cif.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range doc.Records() {
		fmt.Println(r.Title, r.Link, r.Price, r.Currency, r.Availability)
	}
	// Output:
	// Trail stove https://example.com/trail 39.00 EUR in_stock
	// Camp stove https://example.com/camp 89.50 EUR out_of_stock
}
