package condition

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/value"
)

var errUnknown = errors.New("want price<N, price>N, drop>=N%, in_stock, out_of_stock, added, removed, major or text~REGEXP")

// Parse compiles conditions. Its error quotes the first bad one.
func Parse(texts []string) (Set, error) {
	var set Set
	for _, typed := range texts {
		c, err := parse(strings.TrimSpace(typed))
		if err != nil {
			return nil, fmt.Errorf("condition %q: %w", typed, err)
		}
		c.text = strings.TrimSpace(typed)
		set = append(set, c)
	}
	return set, nil
}

func parse(typed string) (condition, error) {
	end := strings.IndexFunc(typed, func(r rune) bool { return !unicode.IsLetter(r) && !isWordGap(r) })
	if end < 0 {
		end = len(typed)
	}
	name := strings.ToLower(strings.Join(strings.FieldsFunc(typed[:end], isWordGap), ""))
	rest := typed[end:]
	switch name {
	case "price":
		return parsePrice(rest)
	case "drop":
		return parseDrop(rest)
	case "text":
		return parseText(rest)
	}
	plain, known := map[string]kind{"instock": inStock, "outofstock": outOfStock, "added": added, "removed": removed, "major": major}[name]
	if !known || rest != "" {
		return condition{}, errUnknown
	}
	return condition{kind: plain}, nil
}

func isWordGap(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) }

func parsePrice(rest string) (condition, error) {
	c := condition{kind: price}
	c.allowed, rest = cutComparison(rest)
	if c.allowed == 0 {
		return c, errors.New("want <, <=, > or >= and an amount, as in price<50")
	}
	return c, c.setLimit(rest)
}

func parseDrop(rest string) (condition, error) {
	c := condition{kind: drop}
	c.allowed, rest = cutComparison(rest)
	if c.allowed&greater == 0 {
		return c, errors.New("want >= or > and a share, as in drop>=10%")
	}
	rest, c.percent = strings.CutSuffix(rest, "%")
	if !c.percent && !strings.ContainsFunc(rest, isPartOfCurrency) {
		return c, errors.New("want % or a currency with the number, as in drop>=10% or drop>=$10")
	}
	if err := c.setLimit(strings.TrimSpace(rest)); err != nil {
		return c, err
	}
	if c.percent && c.limit.Cmp(hundred()) > 0 {
		return c, errors.New("a price cannot drop by more than 100%")
	}
	return c, nil
}

func isPartOfCurrency(r rune) bool { return unicode.IsLetter(r) || unicode.Is(unicode.Sc, r) }

func parseText(rest string) (condition, error) {
	expression, found := strings.CutPrefix(rest, "~")
	expression = strings.TrimSpace(expression)
	if !found || expression == "" {
		return condition{}, errors.New("want ~ and a regular expression, as in text~cancelled")
	}
	pattern, err := regexp.Compile(expression)
	return condition{kind: text, pattern: pattern}, err
}

// cutComparison reads the operator that text starts with. It returns zero if there is none.
func cutComparison(text string) (allowed comparison, rest string) {
	for _, operator := range [...]struct {
		sign    string
		allowed comparison
	}{
		{"<=", less | equal}, {"≤", less | equal}, {"<", less},
		{">=", greater | equal}, {"≥", greater | equal}, {">", greater},
	} {
		if rest, found := strings.CutPrefix(text, operator.sign); found {
			return operator.allowed, strings.TrimSpace(rest)
		}
	}
	return 0, text
}

// setLimit reads an amount, with or without a currency. A bare number is spelled
// as in results: a point is before the fraction.
func (c *condition) setLimit(typed string) error {
	amount, ok := value.Amount(typed, "en")
	prices := value.Prices(typed, "")
	isPrice := len(prices) == 1 && prices[0].Start == 0 && prices[0].End == len(typed)
	switch {
	case isPrice:
		amount, c.currency = prices[0].Amount, prices[0].Currency
	case !ok:
		return fmt.Errorf("%q is not an amount", typed)
	}
	c.limit = offer.Amount(amount).Rat()
	return nil
}
