package offer

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
)

// An Amount is an exact decimal such as "129.99", with its digits as the page
// writes them. The empty Amount is none, and compares as zero.
type Amount string

// Cmp returns -1, 0 or 1 as a is less than b, equal to it or greater.
func (a Amount) Cmp(b Amount) int {
	wholeA, fractionA := a.digits()
	wholeB, fractionB := b.digits()
	return cmp.Or(cmp.Compare(len(wholeA), len(wholeB)), strings.Compare(wholeA, wholeB), strings.Compare(fractionA, fractionB))
}

// Rat returns the amount as a number.
func (a Amount) Rat() *big.Rat {
	number, ok := new(big.Rat).SetString(string(a))
	if !ok {
		return new(big.Rat)
	}
	return number
}

// digits returns the two parts of the amount, without the zeros that add nothing.
func (a Amount) digits() (whole, fraction string) {
	whole, fraction, _ = strings.Cut(string(a), ".")
	return strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
}

func (a Amount) isZero() bool { return a.Cmp("") == 0 }

// normal spells equal amounts alike: with two decimals, or more if they are needed.
func (a Amount) normal() Amount {
	const cents = "00"
	whole, fraction := a.digits()
	return Amount(cmp.Or(whole, "0") + "." + fraction + cents[min(len(fraction), len(cents)):])
}

// approximate returns the amount for estimates, never for results.
func (a Amount) approximate() float64 {
	number, _ := strconv.ParseFloat(string(a), 64)
	return number
}
