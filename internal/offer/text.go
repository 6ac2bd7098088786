package offer

import (
	"strings"
	"unicode"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// A Price is an amount in a currency, which may be unknown.
type Price struct {
	Amount   Amount
	Currency string
}

// Comparable reports whether both are prices, and not in two currencies.
func (p Price) Comparable(other Price) bool {
	sameCurrency := p.Currency == other.Currency || p.Currency == "" || other.Currency == ""
	return p.Amount != "" && other.Amount != "" && sameCurrency
}

// Equal reports whether two prices are one.
func (p Price) Equal(other Price) bool { return p.Comparable(other) && p.Amount.Cmp(other.Amount) == 0 }

// Cost returns the offer's price with its currency.
func (o *Offer) Cost() Price { return Price{o.Price, o.Currency} }

// A TextReader finds prices and availability in blocks, which have no markup left.
type TextReader struct {
	// Language is the page's tag, or empty.
	Language string
	// Data says that the blocks are the keys and values of JSON or XML.
	Data bool
	// These are set by FindColumns.
	PriceColumn, StockColumn Column
}

func (r TextReader) prices(text string) []value.Price {
	if r.Data {
		return value.DataPrices(text, r.Language)
	}
	return value.Prices(text, r.Language)
}

func priceOf(p value.Price) Price { return Price{Amount(p.Amount), p.Likely} }

// Payable returns the prices in a run of blocks that are not labelled as fees,
// savings or former prices. Of two that stand side by side, as in a sale, it
// keeps the lower.
func (r TextReader) Payable(blocks ...string) (payable []Price) {
	followsPrice := false
	for _, text := range blocks {
		from := 0
		for _, p := range r.prices(text) {
			label := text[from:p.Start]
			if r.Data {
				label = keyAsWords(label)
			}
			from = p.End
			isBeside := followsPrice && strings.Trim(label, " ") == ""
			followsPrice = !isOtherAmount(label, text[p.End:])
			last := len(payable) - 1
			switch {
			case !followsPrice:
			case !isBeside || !payable[last].Comparable(priceOf(p)):
				payable = append(payable, priceOf(p))
			case Amount(p.Amount).Cmp(payable[last].Amount) < 0:
				payable[last] = priceOf(p)
			}
		}
		followsPrice = followsPrice && from == len(text)
		if amount := r.bareAmount(r.PriceColumn.cellOf(text)); from == 0 && amount != "" {
			payable = append(payable, Price{Amount: amount})
		}
	}
	return payable
}

// keyAsWords parts the words of a key such as "old_price" or "listPrice".
func keyAsWords(key string) string {
	var spaced strings.Builder
	var last rune
	for _, r := range strings.ReplaceAll(key, "_", " ") {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	return spaced.String()
}

// struckStart opens the brackets in which blocks hold text that is struck out.
const struckStart = "[struck out: "

// isOtherAmount reports whether the words next to an amount say that it is no price to pay.
func isOtherAmount(before, after string) bool {
	const labelWords = 3
	if strings.LastIndex(before, struckStart) > strings.LastIndex(before, "]") {
		return true
	}
	before = before[strings.LastIndexAny(before, "\t,;|")+1:]
	fields := strings.Fields(before)
	label := strings.Join(fields[max(len(fields)-labelWords, 0):], " ")
	next := firstWord(after[:min(len(after), longestPrice)])
	isLabelOfNext := strings.HasPrefix(after, "\t") || strings.HasSuffix(next, ":") || words.HasNumber(after[:min(len(after), len(next)+len(" US$1"))])
	if !isLabelOfNext {
		label += " " + next
	}
	return isSign(before) || mentions(label, lexicon.Fees) || mentions(label, lexicon.Savings) || mentions(label, lexicon.FormerPrices)
}

// Change returns the price that differs between two versions of a block. column
// is the header of the cells that changed, if the block is a row.
func (r TextReader) Change(before, after, column string) (was, now Price, found bool) {
	if r.changesOnlyDescription(before, after) {
		return Price{}, Price{}, false
	}
	was, now, found = firstDifference(r.Payable(before), r.Payable(after))
	if found {
		return was, now, true
	}
	was, now, found = firstDifference(r.all(before), r.all(after))
	if found || !namesPrice(column) {
		return was, now, found
	}
	return firstDifference(r.bareCells(before), r.bareCells(after))
}

// longestPriceCell is the most bytes in a cell that is there to state a price.
const longestPriceCell = 60

// changesOnlyDescription reports whether two rows differ only in a long first cell, and have
// their prices in the others. An amount in that cell is a gift's or an extra's.
func (r TextReader) changesOnlyDescription(before, after string) bool {
	_, oldRest, _ := strings.Cut(before, "\t")
	description, rest, _ := strings.Cut(after, "\t")
	return len(description) > longestPriceCell && rest == oldRest && len(r.Payable(rest)) > 0
}

func (r TextReader) all(text string) (all []Price) {
	for _, p := range r.prices(text) {
		all = append(all, priceOf(p))
	}
	return all
}

// bareCells returns the cells of a row that are numbers.
func (r TextReader) bareCells(row string) (numbers []Price) {
	for cell := range page.Cells(row) {
		if amount := r.bareAmount(cell); amount != "" {
			numbers = append(numbers, Price{Amount: amount})
		}
	}
	return numbers
}

// firstDifference returns the first pair that differs, past the prices that both lists end with.
func firstDifference(before, after []Price) (was, now Price, found bool) {
	for len(before) > 0 && len(after) > 0 && before[len(before)-1].Equal(after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	for i := range min(len(before), len(after)) {
		if !before[i].Equal(after[i]) {
			return before[i], after[i], before[i].Comparable(after[i])
		}
	}
	return Price{}, Price{}, false
}

// Availability returns the strongest statement of stock in a run of blocks.
func (r TextReader) Availability(blocks ...string) (stock value.Stock) {
	for _, text := range blocks {
		stock = max(stock, stockOfAnswer(r.StockColumn.cellOf(text)))
		for cell := range page.Cells(text) {
			stock = max(stock, r.availabilityOfCell(cell))
		}
	}
	return stock
}

func (r TextReader) availabilityOfCell(cell string) value.Stock {
	if len(cell) > longestLine {
		return value.UnknownStock
	}
	stock := value.Availability(cell)
	answer := strings.ToLower(strings.Trim(cell[strings.LastIndex(cell, ":")+1:], ` "`))
	switch {
	case !isDenial(answer): // as in "in_stock: false"
		return stock
	case stock == value.InStock:
		return value.OutOfStock
	case stock == value.OutOfStock:
		return value.InStock
	}
	return value.UnknownStock
}
