package offer

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// A Column is the place of a cell in a row, counted from 1. Zero is none.
type Column int

// FindColumns lets the reader take bare numbers for prices, and a yes or a no for
// stock, where the header of a table says so. A selection of nothing but numbers
// counts as a column of prices.
func (r *TextReader) FindColumns(p *page.Page, isSelection bool) {
	isText := func(b page.Block) bool { return r.bareAmount(b.Text) == "" }
	if isSelection && !slices.ContainsFunc(p.Blocks, isText) {
		r.PriceColumn = 1
	}
	for _, list := range p.Lists {
		if r.PriceColumn == 0 {
			r.PriceColumn = Column(slices.IndexFunc(list.Columns, namesPrice) + 1)
		}
		if r.StockColumn == 0 {
			r.StockColumn = Column(slices.IndexFunc(list.Columns, namesStock) + 1)
		}
	}
}

func namesPrice(header string) bool {
	header = strings.ReplaceAll(header, "_", " ")
	return mentions(header, lexicon.PriceKeys) && !mentions(header, lexicon.NotPriceKeys) && !isOtherAmount(header, "")
}

func namesStock(header string) bool {
	says := value.Availability(header)
	isNeutral := says == value.UnknownStock && marksOfNames(header).has(stocked) && !strings.EqualFold(header, "sold")
	return says == value.InStock || isNeutral
}

// cellOf returns the cell of a row, or "".
func (c Column) cellOf(row string) string { return page.Cell(row, int(c)-1) }

// bareAmount reads a cell that is one number, which data may have in quotes.
func (r TextReader) bareAmount(cell string) Amount {
	if len(cell) > longestPrice {
		return ""
	}
	amount, _ := value.Amount(strings.Trim(cell, ` "`), r.Language)
	return Amount(amount)
}

// stockOfAnswer reads a cell under a header such as "In stock": a yes, a no or a count.
func stockOfAnswer(cell string) value.Stock {
	answer := strings.ToLower(strings.Trim(cell, ` "`))
	switch {
	case isDenial(answer):
		return value.OutOfStock
	case answer == "true", answer == "yes", isNumber(answer):
		return value.InStock
	}
	return value.UnknownStock
}

func isDenial(answer string) bool { return answer == "false" || answer == "no" || answer == "0" }
