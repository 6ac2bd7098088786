package value_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/value"
)

// describe writes prices as "129.99 USD", with a "?" after a guessed currency.
func describe(prices []value.Price) string {
	var all []string
	for _, p := range prices {
		text := strings.TrimSpace(p.Amount + " " + p.Likely)
		if p.Currency != p.Likely {
			text += "?"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestPrices(t *testing.T) {
	for _, c := range []struct{ language, text, want string }{
		{"", "$129.99", "129.99 USD?"},
		{"en-CA", "$129.99", "129.99 CAD?"},
		{"", "US $12.00", "12.00 USD"},
		{"", "$12 CAD", "12 CAD"},
		{"", "12 $ CAD", "12 CAD"},
		{"", "Get a $5 coupon, it's $6", "5 USD?, 6 USD?"},
		{"", "$5 100 users", "5 USD?"},
		{"", "$129.00 $99.00", "129.00 USD?, 99.00 USD?"},
		{"", "12 € 15 €", "12 EUR, 15 EUR"},
		{"", "2 $5", "5 USD?"},
		{"", "RM50", "50 MYR"},
		{"", "CHF19.50", "19.50 CHF"},
		{"", "CHF 1’299.–", "1299 CHF"},
		{"", "12eur", "12 EUR"},
		{"", "4 990 ₸", "4990 KZT"},
		{"", "1 299,00 Kč", "1299.00 CZK"},
		{"", "89,99 zł", "89.99 PLN"},
		{"", "1 299.00 руб.", "1299.00 RUB"},
		{"", "99 ر.س", "99 SAR"},
		{"", "Rs.2,433", "2433 INR?"},
		{"", "₹1,23,456.50", "123456.50 INR"},
		{"", "১,২৩৪.৫০৳", "1234.50 BDT"},
		{"", "١٬٢٣٤٫٥٠ ج.م.", "1234.50 EGP"},
		{"", "１，２００円", "1200 JPY"},
		{"", "8.5万円", "85000 JPY"},
		{"", "12万800円", "120800 JPY"},
		{"zh", "¥99", "99 CNY?"},
		{"da", "199 kr.", "199 DKK?"},
		{"", "129,-€", "129 EUR"},
		{"", "49,–", "49"},
		{"", "12€99", "12.99 EUR"},
		{"", "$129⁹⁹", "129.99 USD?"},
		{"", "¤5", "5"},
		{"", "5 euros", "5 EUR"},
		{"", "$119. 95", "119.95 USD?"},
		{"", "$1,119. 95 each", "1119.95 USD?"},
		{"", "It is $119. 95 people bought it", "119 USD?"},
		{"", "$10, 20, 30", "10 USD?"},
		{"", "$80, 20% off", "80 USD?"},
		{"", "$9.50, 20", "9.50 USD?"},
		{"tr", "118, 99 TL", "118.99 TRY"},
		{"", "Size 42, 99 €", "99 EUR"},
		{"", "5, 10, 20 €", "20 EUR"},
		{"", "$.75", "0.75 USD?"},
		{"", "Rs.75", "75 INR?"},
		{"", "US$:12.99", "12.99 USD"},
		{"", "1 890 Р", "1890 RUB"},
		{"", "336 р.", "336 RUB"},
		{"ru", "2000 р.", "2000 RUB"},
		{"uk", "5 р.", ""},
		{"", "2024 р.", ""},
		{"ru", "Р 255", ""},
		{"", "2000 zl", "2000 PLN"},
		{"en", "85p", "0.85 GBP"},
		{"en-GB", "A paper bag now costs you 5p.", "0.05 GBP"},
		{"en-US", "85p", ""},

		{"de", "1.299 €", "1299 EUR"},
		{"de", "1,799 €", "1.799 EUR"},
		{"en", "€1,799", "1799 EUR"},
		{"en", "$3.499", "3.499 USD?"},
		{"es", "$1,299 o $1.299", "1299 USD?, 1299 USD?"},
		{"en", "Rp 25.000", "25000 IDR"},
		{"", "KWD 1.250", "1.250 KWD"},
		{"", "0,002 €", "0.002 EUR"},

		{"", "PHP 1,299", "1299 PHP"},
		{"tr", "TRY 499", "499 TRY"},
		{"hu", "990 Ft", "990 HUF"},
		{"", "R 199.00", "199.00 ZAR"},
	} {
		assert.Equal(t, c.want, describe(value.Prices(c.text, c.language)), "%q in %q", c.text, c.language)
	}
}

func TestWordsAndNamesAreNoPrices(t *testing.T) {
	for _, text := range []string{
		"TOP 10", "ALL 5 SIZES", "TRY 30 DAYS", "2 CUP", "PHP 8.2", "12 AWG", "6 Ft cable", "1,200 ft", "R2", "Euro 2024",
		"cad7e1", "rm 5 files", "1.-3. März", "1.- Scope", "all 1,000 of them", "price: 12", "1080p", "4K 60p", "7:30p", "5p.m.",
	} {
		assert.Empty(t, describe(value.Prices(text, "en")), text)
	}
}

func TestOffsetsCountFromTheStartOfTheRow(t *testing.T) {
	const row = "Crème\t2\twas 1 299,00 Kč!"
	prices := value.Prices(row, "")
	require.Len(t, prices, 1)
	assert.Equal(t, "1 299,00 Kč", row[prices[0].Start:prices[0].End])
}

func TestAKeyOfDataMayNameAPrice(t *testing.T) {
	for line, want := range map[string]string{
		`price: 12.5`:                   "12.5",
		`items[].salePrice: "1.250"`:    "1.250",
		`price.amount: 104`:             "104",
		`total_eur: 7`:                  "7 EUR",
		`bitcoin.usd: 64000.5`:          "64000.5 USD",
		`id: 7, unit_cost: 3, size: 4`:  "3",
		`price_id: 7`:                   "",
		`price.updated: 1772546340`:     "",
		`priceValidUntil: "2026-03-02"`: "",
		`current: 5`:                    "",
		`top: 5`:                        "",
	} {
		assert.Equal(t, want, describe(value.DataPrices(line, "de")), line)
	}
}

// The first release stored hashes of these spellings.
func TestKeysKeepTheirSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"$1,200": "1200. USD", "US$1200.00": "1200. USD", "12,50 €": "12.5 EUR", "¥980": "980. JPY", "CHF 20": "20. chf",
		"199 kr.": "199. kr", "Rs. 500": "500. INR", "฿90": "90. ฿", "₹1,23,456": "1,23,456 INR", "$12 CAD": "12. CAD",
	} {
		for _, language := range []string{"", "zh", "en-AU"} {
			prices := value.Prices(text, language)
			require.Len(t, prices, 1, text)
			assert.Equal(t, want, prices[0].AmountKey+" "+prices[0].CurrencyKey, "%q in %q", text, language)
		}
	}
}

func TestAmount(t *testing.T) {
	for _, c := range []struct{ language, number, want string }{
		{"", "1.299,00", "1299.00"}, {"", "49,–", "49"}, {"", "19.-", "19"}, {"", "64.5", "64.5"}, {"", ".99", "0.99"},
		{"", "1\u00a0299", "1299"}, {"", "1.299", "1299"}, {"en", "1.299", "1.299"}, {"de", "1.299", "1299"},
		{"de-CH", "1.299", "1.299"}, {"de", "1299.000", "1299.000"}, {"", "१२", "12"},
		{"", "", ""}, {"", "-5", ""}, {"", "1.2.3", ""}, {"", "12:30", ""}, {"", "free", ""}, {"", "1e3", ""},
	} {
		amount, ok := value.Amount(c.number, c.language)
		assert.Equal(t, c.want, amount, "%q in %q", c.number, c.language)
		assert.Equal(t, c.want != "", ok, c.number)
	}
}

func TestCurrency(t *testing.T) {
	for text, want := range map[string][2]string{"€": {"EUR", "EUR"}, "pln": {"PLN", "PLN"}, "kr": {"", "NOK"}, "€ 5": {}, "": {}} {
		code, likely := value.Currency(text, "nb")
		assert.Equal(t, want, [2]string{code, likely}, text)
	}
}

func TestAvailability(t *testing.T) {
	for want, texts := range map[value.Stock][]string{
		value.InStock:      {"In stock", "Only 3 left in stock", "Available", "Sofort lieferbar", "Skladem", "在庫あり", "No wait, in stock"},
		value.OutOfStock:   {"Sold out", "Not currently in stock", "0 in stock", "Nicht mehr auf Lager", "Není skladem", "Notify me when back in stock", "ไม่มีสินค้า", "غير متوفر"},
		value.Preorder:     {"Pre-order now", "Available for pre-order", "Jetzt vorbestellen"},
		value.UnknownStock: {"", "Add to cart", "Our staff are available by phone on all days of the week"},
	} {
		for _, text := range texts {
			assert.Equal(t, want, value.Availability(text), text)
		}
	}
}
