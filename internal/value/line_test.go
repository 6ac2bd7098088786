package value

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatALineHolds(t *testing.T) {
	isByline := func(text string) bool { return IsByline(text, "") }
	for _, c := range []struct {
		holds     func(string) bool
		yes, nots []string
	}{
		{MayBePrice, []string{"R 199", "1299 Ft", "€5"}, []string{"Room 199", "R 199 is closed", "199"}},
		{isByline, []string{"Last updated 3 March 2026"}, []string{"3 March 2026", "Updated 3 times"}},
	} {
		for _, text := range c.yes {
			assert.True(t, c.holds(text), text)
		}
		for _, text := range c.nots {
			assert.False(t, c.holds(text), text)
		}
	}
}

// FuzzReaders holds each reader to the bounds of its cell, and the quick test
// for prices to the reader that it spares.
func FuzzReaders(f *testing.F) {
	for _, text := range []string{
		"US $1,299.00 or Rs. 5", "49,– und 12€99", "129⁹⁹ zł", "8万5000円", "١٢٣ د.إ", "12 US dollars", "S/ 12.50",
		"Mon, 02 Mar 2026 08:07:09 -0500", "2026-03-02_08-07-09", "3/2 08:07", "1h 20m", `price.amount: "12"`, "8f3a-11c0",
	} {
		f.Add(text, "de", false)
	}
	f.Fuzz(func(t *testing.T, text, language string, isData bool) {
		require.Equal(t, anyTerm(text, language, startsPrice), HasPrice(text, language))
		c := Cell{Language: language, Record: isData}
		c.Split(text)
		for i := range c.Terms {
			_, price := c.Price(i)
			_, stamp := c.Stamp(i)
			_, duration := c.Duration(i)
			for _, end := range []int{price, stamp, duration, c.Identifier(i)} {
				require.True(t, end == 0 || i < end && end <= len(c.Terms), "%d from %d", end, i)
			}
		}
		Availability(text)
		Amount(text, language)
		MayBePrice(text)
	})
}
