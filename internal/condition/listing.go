package condition

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// longestLabel is the most bytes in a text that is not prose.
const longestLabel = 200

// A Listing reads what the records of one page state of price and stock.
type Listing struct {
	reader offer.TextReader
	// byRow has the reader for each row of a table whose header names either.
	byRow map[string]offer.TextReader
}

// NewListing returns the listing of a page. Each table is read by its own header.
func NewListing(p *page.Page, reader offer.TextReader) *Listing {
	reader.PriceColumn, reader.StockColumn = 0, 0
	byList := slices.Repeat([]offer.TextReader{reader}, len(p.Lists))
	for i := range byList {
		byList[i].FindColumns(&page.Page{Lists: p.Lists[i : i+1]}, false)
	}
	l := &Listing{reader, map[string]offer.TextReader{}}
	for _, record := range p.Records {
		if own := byList[record.List]; own != reader {
			l.byRow[p.Blocks[record.First].Text] = own
		}
	}
	return l
}

// Terms returns the first price to pay in a record's blocks, and their availability.
// The title counts only for what the rest does not state: a "$50 gift card" may cost $45.
func (l *Listing) Terms(title string, texts []string) (offer.Price, value.Stock) {
	if len(texts) == 0 {
		return offer.Price{}, value.UnknownStock
	}
	reader, isRow := l.byRow[texts[0]]
	if !isRow {
		reader = l.reader
	}
	rest, whole := labelsIn(texts, title), labelsIn(texts, "")
	t := terms{price: cmp.Or(first(reader.Payable(rest...)), first(reader.Payable(whole...)))}
	t.stock = cmp.Or(reader.Availability(rest...), reader.Availability(whole...))
	if t.hasLowToken() || t.hasHighToken() {
		t.price = offer.Price{}
	}
	return t.price, t.stock
}

// labelsIn empties the cells that are prose or the title. The others keep their columns.
func labelsIn(texts []string, title string) []string {
	labels := make([]string, len(texts))
	for i, text := range texts {
		cells := strings.Split(text, "\t")
		for k, cell := range cells {
			if cell == title || len(cell) > longestLabel {
				cells[k] = ""
			}
		}
		labels[i] = strings.Join(cells, "\t")
	}
	return labels
}
