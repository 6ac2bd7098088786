package condition

import (
	"slices"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/value"
)

// A Page is what a capture as a whole shows of prices and stock.
type Page struct {
	// Price and Availability are those of the page's product, or else the only
	// ones that the page shows, if there is just one.
	Price        offer.Price
	Availability value.Stock
	// Product says that the page is about one product, so that the prices of its
	// records are those of suggestions.
	Product bool
	// Priced and Stocked say that the page shows any price, or any availability.
	Priced, Stocked bool
}

// Describe looks through the content of a document.
func Describe(d *document.Document, reader offer.TextReader) Page {
	var own Page
	if d.Offer != nil && !listsOffer(d, reader) {
		price := offer.Price{Amount: d.Offer.Price, Currency: d.Offer.Currency}
		own = Page{price, d.Offer.Availability, true, d.Offer.HasPrice(), d.Offer.Availability != value.UnknownStock}
	}
	if own.Product && !d.Selected {
		return own
	}
	labels := labelsOf(d, reader)
	prices := reader.Payable(labels...)
	if own.Product && (len(prices) == 0 || slices.ContainsFunc(prices, own.Price.Equal)) {
		return own // the selection is not of some other product
	}
	p := Page{Priced: len(prices) > 0}
	if len(prices) == 1 {
		p.Price = prices[0]
	}
	statements := 0
	for _, label := range labels {
		if stock := reader.Availability(label); stock != value.UnknownStock {
			p.Availability, p.Stocked = stock, true
			statements++
		}
	}
	if statements > 1 || len(prices) > 1 {
		p.Availability = value.UnknownStock
	}
	return p
}

// listsOffer reports whether the page's offer is that of one of many linked
// records in its content. The page may then be a listing that passes for a product's.
func listsOffer(d *document.Document, reader offer.TextReader) bool {
	const leastListed = 4
	isContent := make([]bool, 0, len(d.Page.Blocks))
	for _, section := range d.Sections {
		isContent = append(isContent, slices.Repeat([]bool{section.ID.Type().Main()}, len(section.Blocks))...)
	}
	listed, hasOwn, next := 0, false, int32(0)
	for _, record := range d.Page.Records {
		if record.Link == "" || record.First < next || !isContent[record.First] {
			continue
		}
		next = record.End // those inside it are not read again
		var texts []string
		for _, b := range d.Page.Blocks[record.First:record.End] {
			texts = append(texts, b.Text)
		}
		if price := first(reader.Payable(texts...)); price.Amount != "" {
			listed++
			hasOwn = hasOwn || price.Amount.Cmp(d.Offer.Price) == 0
		}
	}
	return hasOwn && listed >= leastListed
}

// labelsOf returns the blocks of the content that are not prose.
func labelsOf(d *document.Document, reader offer.TextReader) (labels []string) {
	for _, section := range d.Sections {
		for _, b := range section.Blocks {
			isProse := len(b.Text) > longestLabel && !reader.Data && !b.IsRow()
			if section.ID.Type().Main() && !isProse {
				labels = append(labels, b.Text)
			}
		}
	}
	return labels
}

// Code writes or reads the page.
func (p *Page) Code(c *pack.Codec) {
	p.Price.Code(c)
	pack.Int(c, &p.Availability)
	c.Flags(&p.Product, &p.Priced, &p.Stocked)
}
