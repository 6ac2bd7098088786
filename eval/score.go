package eval

import (
	"math"
	"slices"

	"github.com/cif/cif"
)

// Counts tally a method's results against the labels.
type Counts struct {
	// Edits counts the snapshots labelled changed. Of those, Missed raised no
	// alert, and NotShown one whose diff lacks the edit. An alert whose diff has only
	// nil lists is a plain yes, and is taken at its word.
	Edits    int `json:"edits"`
	Missed   int `json:"missed"`
	NotShown int `json:"not_shown"`
	// NoiseInDiff and WrongType count edits that were caught with that flaw.
	NoiseInDiff int `json:"noise_in_diff"`
	WrongType   int `json:"wrong_type"`
	// Noisy counts the snapshots labelled same whose visible text changed, and
	// FalseAlerts those of them that alerted, with either grade. A major alert on a
	// snapshot labelled minor is a false alert too.
	Noisy       int `json:"noisy"`
	FalseAlerts int `json:"false_alerts"`
	// AlertsOnEqualText counts alerts on the other quiet snapshots.
	AlertsOnEqualText int `json:"alerts_on_equal_text"`
	// Unusable counts the snapshots so labelled, and BrokenTaken those not refused.
	Unusable    int `json:"unusable"`
	BrokenTaken int `json:"broken_taken"`
	GoodRefused int `json:"good_refused"`
	// WrongDetail counts the results with no other fault that belie a label's
	// Importance, New, Context, Headline, MostBytes or Offer.
	WrongDetail int `json:"wrong_detail"`
	// MajorEdits counts the major alerts on snapshots labelled changed, and
	// MajorFalseAlerts those on snapshots labelled same, noisy or not. An alert
	// that states no importance is major.
	MajorEdits       int `json:"major_edits"`
	MajorFalseAlerts int `json:"major_false_alerts"`
}

// Add tallies one result. It returns the name of its fault, or "".
func (c *Counts) Add(t Truth, r cif.Result) (fault string) {
	switch t.Label {
	case LabelChanged:
		fault = c.addEdit(t, r)
	case LabelMinor:
		fault = c.addMinor(r)
	case LabelUnusable:
		fault = c.addUnusable(r)
	case LabelSame, LabelFirst:
		fault = c.addQuiet(t, r)
	}
	if fault == "" && !t.detailsHold(r) {
		return count(&c.WrongDetail, "wrong detail")
	}
	return fault
}

func count(faults *int, name string) string {
	*faults++
	return name
}

func (c *Counts) addEdit(t Truth, r cif.Result) (fault string) {
	c.Edits++
	if !r.Changed {
		return count(&c.Missed, "missed")
	}
	if isMajor(r) {
		c.MajorEdits++
	}
	switch d := readDiff(r.Diff); {
	case d.given() && !d.shows(t):
		return count(&c.NotShown, "not shown")
	case d.padded() || slices.ContainsFunc(t.Noise, d.holds):
		return count(&c.NoiseInDiff, "noise in the diff")
	case t.Type != "" && t.Type != r.Type:
		return count(&c.WrongType, "wrong type")
	}
	return ""
}

func isMajor(r cif.Result) bool { return r.Changed && r.Importance != cif.Minor }

func (c *Counts) addMinor(r cif.Result) (fault string) {
	switch {
	case isMajor(r):
		return count(&c.FalseAlerts, "false alert")
	case r.Type == cif.TypeUnusable:
		return count(&c.GoodRefused, "refused a good page")
	}
	return ""
}

func (c *Counts) addUnusable(r cif.Result) (fault string) {
	c.Unusable++
	if r.Type != cif.TypeUnusable || r.Changed {
		return count(&c.BrokenTaken, "took a broken page")
	}
	return ""
}

func (c *Counts) addQuiet(t Truth, r cif.Result) (fault string) {
	noisy := t.TextChanged == nil || *t.TextChanged
	if noisy && t.Label == LabelSame {
		c.Noisy++
	}
	if isMajor(r) && t.Label == LabelSame {
		c.MajorFalseAlerts++
	}
	switch {
	case r.Changed && noisy:
		return count(&c.FalseAlerts, "false alert")
	case r.Changed:
		return count(&c.AlertsOnEqualText, "alert on equal text")
	case r.Type == cif.TypeUnusable:
		return count(&c.GoodRefused, "refused a good page")
	}
	return ""
}

func (c *Counts) merge(other Counts) {
	c.Edits += other.Edits
	c.Missed += other.Missed
	c.NotShown += other.NotShown
	c.NoiseInDiff += other.NoiseInDiff
	c.WrongType += other.WrongType
	c.Noisy += other.Noisy
	c.FalseAlerts += other.FalseAlerts
	c.AlertsOnEqualText += other.AlertsOnEqualText
	c.Unusable += other.Unusable
	c.BrokenTaken += other.BrokenTaken
	c.GoodRefused += other.GoodRefused
	c.WrongDetail += other.WrongDetail
	c.MajorEdits += other.MajorEdits
	c.MajorFalseAlerts += other.MajorFalseAlerts
}

// otherFaults counts the faults that are in none of the rates.
func (c Counts) otherFaults() int {
	return c.AlertsOnEqualText + c.NoiseInDiff + c.WrongType + c.WrongDetail + c.BrokenTaken + c.GoodRefused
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

// MajorEditRate is the share of the alerts on edits that were major.
func (c Counts) MajorEditRate() Rate { return newRate(c.MajorEdits, c.Edits-c.Missed) }

// MajorFalseAlertRate is the number of major false alerts for each noisy step.
func (c Counts) MajorFalseAlertRate() Rate { return newRate(c.MajorFalseAlerts, c.Noisy) }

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
	const z = 1.959964 // standard deviations that hold 95%
	n := float64(total)
	p := min(float64(count)/n, 1)
	centre, spread := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Rate{count, total, p, max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)}
}
