package condition

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/value"
)

func TestConditionsAsPeopleTypeThem(t *testing.T) {
	stove := &subject{
		Added: true, Texts: []string{"Trail stove", "now $45.00"},
		Price: offer.Price{Amount: "45.00", Currency: "USD"}, Reference: offer.Price{Amount: "50"}, Availability: value.InStock,
	}
	for typed, want := range map[string]bool{
		"price<50": true, " Price < $50 ": true, "PRICE<=45": true, "price ≤ 45,00 USD": true, "price<1,000": true,
		"price<45": false, "price>45": false, "price>=45": true, "price>44.999": true,
		"drop>=10%": true, "drop >= 10 %": true, "drop>10%": false, "drop≥9.5%": true, "drop>=$5": true, "drop>$5": false,
		"in_stock": true, "In stock": true, "in-stock": true, "InStock": true, "out_of_stock": false, "out of stock": false,
		"added": true, "Removed": false,
		"text~stove": true, "Text ~ ^now": true, "text~Stove": false, "text~(?i)STOVE|pan": true,
	} {
		set, err := Parse([]string{typed})
		require.NoError(t, err)
		passes, doubts := set.passes(stove), set.doubts(stove)
		assert.Equal(t, want, passes, typed)
		assert.Empty(t, doubts, typed)
	}
}

func TestABadConditionNamesItself(t *testing.T) {
	for _, typed := range []string{
		"", "cheap", "price", "price=5", "price<", "price<fifty", "price<-5", "price<5%", "price<5 or more",
		"drop>=10", "drop<10%", "drop>=110%", "text", "text~", "text~(", "added!", "in_stock<3",
	} {
		_, err := Parse([]string{"added", typed})
		assert.ErrorContains(t, err, "condition "+strconv.Quote(typed))
	}
}

func TestAConditionThatCannotBeDecidedPassesAndSaysSo(t *testing.T) {
	set, err := Parse([]string{"price<€50", "in_stock"})
	require.NoError(t, err)
	for _, c := range []struct {
		subject subject
		passes  bool
		doubts  []string
	}{
		{subject{Availability: value.InStock}, true, []string{"the page shows no price, so price<€50 was not applied"}},
		{subject{Price: offer.Price{Amount: "5"}}, true, []string{"the page shows no availability, so in_stock was not applied"}},
		{subject{Price: offer.Price{Amount: "80", Currency: "PLN"}, Availability: value.InStock}, true, []string{"the price is in PLN, so price<€50 was not applied"}},
		{subject{Availability: value.OutOfStock}, false, nil},
		{subject{Availability: value.InStock, OthersPriced: true}, false, nil},
	} {
		passes, doubts := set.passes(&c.subject), set.doubts(&c.subject)
		assert.Equal(t, c.passes, passes, c.subject)
		assert.Equal(t, c.doubts, doubts)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"price < 1.299,00 €", "drop>=10%", "text~a|b", "in stock"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		set, err := Parse([]string{typed})
		if err != nil {
			require.ErrorContains(t, err, strconv.Quote(typed))
			return
		}
		doubts := set.doubts(&subject{Price: offer.Price{Amount: "5"}, Reference: offer.Price{Amount: "7"}, Availability: value.InStock})
		require.Empty(t, doubts)
	})
}
