package value

import (
	"slices"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"github.com/cif/cif/internal/lexicon"
)

// A locale is what a page's language tag tells of its way of writing.
// The zero locale is that of a page with no tag.
type locale struct {
	tag       string
	languages lexicon.Languages

	currency      string
	knowsCurrency bool // currency has been looked up
}

func newLocale(tag string) locale { return locale{tag: tag, languages: lexicon.Language(tag)} }

// homeCurrency returns the code of the money in the tag's region, or in the
// likeliest region of its language. It is empty if there is no such.
func (l *locale) homeCurrency() string {
	if !l.knowsCurrency && l.tag != "" {
		unit, confidence := currency.FromTag(language.Make(l.tag))
		if confidence != language.No {
			l.currency = unit.String()
		}
		l.knowsCurrency = true
	}
	return l.currency
}

// pointRegions write a decimal point, though their languages mostly do not.
var pointRegions = []string{"CH", "LI", "MX", "US", "419", "PE", "DO", "GT", "HN", "NI", "PA", "PR", "SV"}

// decimalMark returns ',' or '.', or 0 if the language is not known.
func (l *locale) decimalMark() byte {
	if l.languages == 0 {
		return 0
	}
	region := strings.ToUpper(l.tag[strings.LastIndexAny(l.tag, "-_")+1:])
	if l.languages.Has(lexicon.DecimalComma) && !slices.Contains(pointRegions, region) {
		return ','
	}
	return '.'
}
