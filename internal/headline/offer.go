package headline

import (
	"cmp"
	"strings"
)

// Terms are those of an offer.
type Terms struct{ Name, Price, Currency, Availability string }

// Offer writes an offer. The former price is given if it differs, and the former
// availability if nothing else does.
func Offer(before, after Terms) string {
	price, stock := Money(after.Price, after.Currency), after.stock()
	formerPrice, formerStock := Money(before.Price, before.Currency), before.stock()
	switch {
	case formerPrice != "" && !samePrice(before, after):
		price = formerPrice + arrow + cmp.Or(price, "no price")
	case formerStock != "" && formerStock != stock:
		stock = formerStock + arrow + cmp.Or(stock, "stock unknown")
	}
	terms := JoinFilled(", ", price, stock)
	return JoinFilled(": ", cut(cmp.Or(after.Name, before.Name), longestQuote), terms)
}

func (t Terms) stock() string { return oneLine(strings.ReplaceAll(t.Availability, "_", " ")) }

// samePrice takes "49" and "49.00" for one amount.
func samePrice(a, b Terms) bool {
	shortest := func(amount string) string {
		whole, fraction, _ := strings.Cut(amount, ".")
		return whole + "." + strings.TrimRight(fraction, "0")
	}
	return a.Currency == b.Currency && shortest(a.Price) == shortest(b.Price)
}

// signs are those that a reader of English takes for one currency. Any other
// currency is written by its code.
var signs = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}

// Money writes an amount with its currency.
func Money(amount, currency string) string {
	if amount == "" {
		return ""
	}
	if sign, found := signs[currency]; found {
		return sign + oneLine(amount)
	}
	return oneLine(JoinFilled(" ", amount, currency))
}
