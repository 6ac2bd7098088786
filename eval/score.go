package eval

import (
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
	// Noisy counts the snapshots labelled same whose visible text changed, and Minor
	// those labelled minor.
	Noisy int `json:"noisy"`
	Minor int `json:"minor"`
	// FalseAlerts counts the alerts of either grade on noisy snapshots. It includes
	// MajorOnMinor and AlertsOnFirst, which are on snapshots with those labels.
	FalseAlerts   int `json:"false_alerts"`
	MajorOnMinor  int `json:"major_on_minor"`
	AlertsOnFirst int `json:"alerts_on_first"`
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
	// MajorNotShown is the part of MajorEdits whose diff lacks the edit, and
	// MajorOnEqualText the part of MajorFalseAlerts that is on equal text.
	MajorNotShown    int `json:"major_not_shown"`
	MajorOnEqualText int `json:"major_on_equal_text"`
	// Unlabelled counts the snapshots with no label, which are in no rate.
	Unlabelled int `json:"unlabelled"`

	// intervals are known only of a total over series.
	intervals [measures]interval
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
	case "":
		c.Unlabelled++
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
		if isMajor(r) {
			c.MajorNotShown++
		}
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
	c.Minor++
	switch {
	case isMajor(r):
		c.MajorOnMinor++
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
		if !noisy {
			c.MajorOnEqualText++
		}
	}
	switch {
	case r.Changed && noisy:
		if t.Label == LabelFirst {
			c.AlertsOnFirst++
		}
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
	c.Minor += other.Minor
	c.FalseAlerts += other.FalseAlerts
	c.AlertsOnFirst += other.AlertsOnFirst
	c.AlertsOnEqualText += other.AlertsOnEqualText
	c.Unusable += other.Unusable
	c.BrokenTaken += other.BrokenTaken
	c.GoodRefused += other.GoodRefused
	c.WrongDetail += other.WrongDetail
	c.MajorEdits += other.MajorEdits
	c.MajorNotShown += other.MajorNotShown
	c.MajorFalseAlerts += other.MajorFalseAlerts
	c.MajorOnEqualText += other.MajorOnEqualText
	c.MajorOnMinor += other.MajorOnMinor
	c.Unlabelled += other.Unlabelled
}

// otherFaults counts the faults that have no column in the table.
func (c Counts) otherFaults() int {
	return c.AlertsOnFirst + c.NoiseInDiff + c.WrongType + c.WrongDetail + c.BrokenTaken + c.GoodRefused
}
