package eval

import (
	"math/big"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/cif/cif"
)

// A readableDiff is a diff with its sides squashed for searching.
type readableDiff struct {
	cif.Diff
	before, after, moved string
}

func readDiff(d cif.Diff) readableDiff {
	before, after := slices.Clone(d.Removed), slices.Clone(d.Added)
	for _, c := range d.Changed {
		before, after = append(before, c.Before), append(after, c.After)
	}
	return readableDiff{d, squash(before...), squash(after...), squash(d.Moved...)}
}

var straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

// squash drops what two honest extractors may disagree on: spaces, invisible
// marks, letter case and the shape of quotes.
func squash(texts ...string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, straightQuotes.Replace(cases.Fold().String(norm.NFKC.String(strings.Join(texts, "")))))
}

// given is false for a detector that only says yes or no. An empty diff is given.
func (d readableDiff) given() bool {
	return d.Added != nil || d.Removed != nil || d.Changed != nil || d.Moved != nil
}

// fullDiff is the size from which a truncated diff need not hold the edit.
const fullDiff = 24_000

func (d readableDiff) shows(t Truth) bool {
	found := 0
	for _, s := range t.Added {
		found += min(strings.Count(d.after+d.moved, squash(s)), 1)
	}
	for _, s := range t.Removed {
		found += min(strings.Count(d.before+d.moved, squash(s)), 1)
	}
	return found == len(t.Added)+len(t.Removed) || found > 0 && t.Show != "all" ||
		d.Truncated && len(d.before)+len(d.after) >= fullDiff
}

func (d readableDiff) holds(s string) bool {
	return strings.Contains(d.before, squash(s)) || strings.Contains(d.after, squash(s))
}

// padded reports whether the diff passes off an unchanged block as an edit.
func (d readableDiff) padded() bool {
	return slices.ContainsFunc(d.Added, func(s string) bool { return slices.Contains(d.Removed, s) }) ||
		slices.ContainsFunc(d.Changed, func(c cif.Change) bool { return c.Before == c.After })
}

// detailsHold reports whether a result bears out Importance, New, Context, Headline, MostBytes and Offer.
func (t Truth) detailsHold(r cif.Result) bool {
	if t.Importance != "" && t.Importance != r.Importance {
		return false
	}
	if !holdsAll([]string{r.Headline}, t.Headline) {
		return false
	}
	if t.MostBytes != nil {
		d := readDiff(r.Diff)
		if len(d.before)+len(d.after) > *t.MostBytes {
			return false
		}
	}
	return holdsAll(r.Diff.Added, t.New) && holdsAll(contexts(r.DiffEdits), t.Context) && offerHolds(r.Offer, t.Offer)
}

// holdsAll reports whether each wanted text is somewhere in the texts.
func holdsAll(texts, wanted []string) bool {
	if len(wanted) == 0 {
		return true
	}
	all := squash(texts...)
	return !slices.ContainsFunc(wanted, func(s string) bool { return !strings.Contains(all, squash(s)) })
}

func contexts(edits []cif.Edit) (texts []string) {
	for _, e := range edits {
		texts = append(texts, e.Heading)
		if e.Record != nil {
			texts = append(texts, e.Record.Title, e.Record.Link)
		}
	}
	return texts
}

func offerHolds(got *cif.Offer, want cif.Offer) bool {
	if got == nil {
		return want == cif.Offer{}
	}
	if want.Price != "" && !sameAmount(got.Price, want.Price) {
		return false
	}
	return meets(got.Name, want.Name) && meets(got.Currency, want.Currency) &&
		meets(got.Availability, want.Availability) && meets(got.Source, want.Source)
}

func meets[T ~string](got, want T) bool { return want == "" || got == want }

// sameAmount compares decimals by their value, so that "49" is "49.00".
func sameAmount(a, b string) bool {
	x, xIsNumber := new(big.Rat).SetString(a)
	y, yIsNumber := new(big.Rat).SetString(b)
	return xIsNumber && yIsNumber && x.Cmp(y) == 0
}
