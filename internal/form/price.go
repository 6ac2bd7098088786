package form

import "strings"

// readPrice reads an amount with a currency before or after it. It returns the
// amount in one spelling, so that "$1,200" and "US$1200.00" are one price.
func readPrice(c *cell, i int) (code, amount string, end int) {
	first := c.skip(i, currency)
	if !c.number(first) {
		return "", "", 0
	}
	end = first + 1
	for end-first < 5 && len(c.at(end-1).text) <= 3 && isGroup(c, end) { // 1 299,00
		end++
	}
	digits := strings.ReplaceAll(c.span(first, end), " ", "")
	switch {
	case first > i:
		code = c.at(i).value
		if named := c.at(end); code == "USD" && c.is(end, currency) && len(named.text) == 3 && !c.number(end+1) { // $12 CAD
			code, end = named.value, end+1
		}
	case c.is(end, currency) && (!c.number(end+1) || !c.at(end+1).glued):
		code, end = c.at(end).value, end+1
	default:
		return "", "", 0
	}
	return code, canonical(digits, code), end
}

func isGroup(c *cell, i int) bool {
	text := c.at(i).text
	return c.number(i) && (len(text) == 3 || len(text) > 4 && text[3] == ',') && atoi(text[:3]) >= 0
}

// canonical drops the separators of thousands and the zeros that end a
// fraction. It leaves alone a number that is grouped in no known way.
func canonical(number, code string) string {
	whole, fraction := number, ""
	if last := strings.LastIndexAny(number, ".,"); last >= 0 {
		// Only three digits after the one separator leave room for doubt.
		pointIsDecimal := code == "USD" || code == "GBP"
		decimal := len(number)-last-1 != 3 || number[0] == '0' || number[last] == '.' && pointIsDecimal ||
			strings.IndexByte(number[:last], number[last]^'.'^',') >= 0
		if decimal {
			whole, fraction = number[:last], strings.TrimRight(number[last+1:], "0")
		}
	}
	groups := strings.FieldsFunc(whole, func(r rune) bool { return r == '.' || r == ',' || r == '\'' })
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return number
		}
	}
	return strings.Join(groups, "") + "." + fraction
}

// NamesStock reports whether text says that something is to be had, or is not.
func NamesStock(text string) bool {
	var c cell
	c.split(text)
	return c.classes&stock != 0
}
