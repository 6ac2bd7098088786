package eval

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/cif/cif"
)

// Counts tally a method's results against the labels.
type Counts struct {
	// Edits counts the snapshots labelled changed. Of those, Missed raised no
	// alert, and NotShown one whose diff lacks the edit.
	Edits    int `json:"edits"`
	Missed   int `json:"missed"`
	NotShown int `json:"not_shown"`
	// NoiseInDiff and WrongType count edits that were caught with that flaw.
	NoiseInDiff int `json:"noise_in_diff"`
	WrongType   int `json:"wrong_type"`
	// Noisy counts the snapshots labelled same whose visible text changed, and
	// FalseAlerts those of them that alerted.
	Noisy       int `json:"noisy"`
	FalseAlerts int `json:"false_alerts"`
	// AlertsOnEqualText counts alerts on the other quiet snapshots.
	AlertsOnEqualText int `json:"alerts_on_equal_text"`
	// Unusable counts the snapshots so labelled, and BrokenTaken those not refused.
	Unusable    int `json:"unusable"`
	BrokenTaken int `json:"broken_taken"`
	GoodRefused int `json:"good_refused"`
}

// Add tallies one result. It returns the name of its fault, or "".
func (c *Counts) Add(t Truth, r cif.Result) (fault string) {
	count := func(n *int, name string) string { *n++; return name }
	switch refused := r.Type == cif.TypeUnusable; t.Label {
	case LabelChanged:
		c.Edits++
		if !r.Changed {
			return count(&c.Missed, "missed")
		}
		switch d := readDiff(r.Diff); {
		case !d.shows(t):
			return count(&c.NotShown, "not shown")
		case d.padded() || slices.ContainsFunc(t.Noise, d.holds):
			return count(&c.NoiseInDiff, "noise in the diff")
		case t.Type != "" && t.Type != r.Type:
			return count(&c.WrongType, "wrong type")
		}
	case LabelUnusable:
		if c.Unusable++; !refused || r.Changed {
			return count(&c.BrokenTaken, "took a broken page")
		}
	case LabelSame, LabelFirst:
		noisy := t.TextChanged == nil || *t.TextChanged
		if noisy && t.Label == LabelSame {
			c.Noisy++
		}
		switch {
		case r.Changed && noisy:
			return count(&c.FalseAlerts, "false alert")
		case r.Changed:
			return count(&c.AlertsOnEqualText, "alert on equal text")
		case refused:
			return count(&c.GoodRefused, "refused a good page")
		}
	}
	return ""
}

func (c *Counts) fields() []*int {
	return []*int{
		&c.Edits, &c.Missed, &c.NotShown, &c.NoiseInDiff, &c.WrongType, &c.Noisy, &c.FalseAlerts,
		&c.AlertsOnEqualText, &c.Unusable, &c.BrokenTaken, &c.GoodRefused,
	}
}

func (c *Counts) merge(other Counts) {
	for i, n := range other.fields() {
		*c.fields()[i] += *n
	}
}

// Recall is the share of edits that were caught and shown.
func (c Counts) Recall() Rate { return newRate(c.Edits-c.Missed-c.NotShown, c.Edits) }

// Precision is the share of alerts, on snapshots labelled changed or same, that
// were on an edit.
func (c Counts) Precision() Rate {
	return newRate(c.Edits-c.Missed, c.Edits-c.Missed+c.FalseAlerts+c.AlertsOnEqualText)
}

// FalseAlertRate is the share of noisy steps that alerted.
func (c Counts) FalseAlertRate() Rate { return newRate(c.FalseAlerts, c.Noisy) }

// A Rate is Count out of Total, with its 95% Wilson interval. The interval takes
// steps to be independent; those of one series are not, so it is on the narrow
// side. Of nothing, the value is 0 and the interval 0 to 1.
type Rate struct {
	Count int     `json:"count"`
	Total int     `json:"total"`
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func newRate(count, total int) Rate {
	if total == 0 {
		return Rate{High: 1}
	}
	const z = 1.959964
	n := float64(total)
	p := min(float64(count)/n, 1)
	centre, spread := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Rate{count, total, p, max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)}
}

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
