package eval

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Rate is Count out of Total. Of nothing, the value is 0.
//
// Low and High are its 95% interval, from resampling whole series. Only a total over
// several series has one: otherwise they are 0 and 1.
type Rate struct {
	Count int     `json:"count"`
	Total int     `json:"total"`
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// String gives the counts, the percentage and its interval.
func (r Rate) String() string {
	if r.Total == 0 {
		return "-"
	}
	return fmt.Sprintf("%s (%.1f-%.1f)", r.withoutInterval(), 100*r.Low, 100*r.High)
}

func (r Rate) withoutInterval() string {
	if r.Total == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d %.1f%%", r.Count, r.Total, 100*r.Value)
}

// Recall is the share of edits that were caught and shown.
func (c Counts) Recall() Rate { return c.rate(recall) }

// MajorRecall is the share of edits that were caught and shown by a major alert.
func (c Counts) MajorRecall() Rate { return c.rate(majorRecall) }

// FalseAlertRate is the share of noisy and minor steps that raised a false alert.
func (c Counts) FalseAlertRate() Rate { return c.rate(falseAlerts) }

// MajorFalseAlertRate is the share of noisy and minor steps that raised a major alert.
func (c Counts) MajorFalseAlertRate() Rate { return c.rate(majorFalseAlerts) }

// Precision is the share of alerts on edits, among those and the false ones.
func (c Counts) Precision() Rate { return c.rate(precision) }

// MajorEditRate is the share of the alerts on edits that were major.
func (c Counts) MajorEditRate() Rate { return c.rate(majorEdits) }

// A measure is a kind of rate.
type measure int

const (
	recall measure = iota
	majorRecall
	falseAlerts
	majorFalseAlerts
	precision
	majorEdits
	measures
)

// A ratio counts some of the steps in its total.
type ratio struct{ count, total int }

func (c Counts) ratio(m measure) ratio {
	caught := c.Edits - c.Missed
	return [measures]ratio{
		recall:           {caught - c.NotShown, c.Edits},
		majorRecall:      {c.MajorEdits - c.MajorNotShown, c.Edits},
		falseAlerts:      {c.FalseAlerts - c.AlertsOnFirst, c.Noisy + c.Minor},
		majorFalseAlerts: {c.MajorFalseAlerts - c.MajorOnEqualText + c.MajorOnMinor, c.Noisy + c.Minor},
		precision:        {caught, caught + c.FalseAlerts + c.AlertsOnEqualText},
		majorEdits:       {c.MajorEdits, caught},
	}[m]
}

func (c Counts) rate(m measure) Rate {
	r, bounds := c.ratio(m), c.intervals[m]
	return Rate{r.count, r.total, float64(r.count) / float64(max(r.total, 1)), bounds.low, cmp.Or(bounds.high, 1)}
}

// total adds up the counts of series, and works out the intervals of their rates.
func total(bySeries []Counts) (sum Counts) {
	for _, c := range bySeries {
		sum.merge(c)
	}
	for m := range measures {
		var ratios []ratio
		for _, c := range bySeries {
			if r := c.ratio(m); r.total > 0 {
				ratios = append(ratios, r)
			}
		}
		if len(ratios) > 1 {
			sum.intervals[m] = resample(ratios, float64(sum.ratio(m).total)/float64(len(ratios)))
		}
	}
	return sum
}

// An interval bounds a rate. The zero interval is an unknown one.
type interval struct{ low, high float64 }

const (
	draws = 2000
	// tail is the number of draws that a 95% interval leaves out on each side.
	tail = draws / 40
)

// resample returns a bootstrap's interval. It draws whole series, since the steps of
// one series tend to fail together.
//
// A plain bootstrap is sure of a rate on which all series agree, however few they are.
// So it also draws from one unseen series of the mean size, in which no step counts for
// the lower bound, and every step for the upper. With no fault in n series, that
// gives about 3/n: the rule of three.
func resample(series []ratio, meanSize float64) interval {
	// The order of the paths must not move the interval.
	slices.SortFunc(series, func(a, b ratio) int { return cmp.Or(a.total-b.total, a.count-b.count) })
	random := rand.New(rand.NewPCG(1, 1))
	lows, highs := make([]float64, draws), make([]float64, draws)
	for d := range draws {
		var count, seen, unseen float64
		for range len(series) + 1 {
			if i := random.IntN(len(series) + 1); i < len(series) {
				count += float64(series[i].count)
				seen += float64(series[i].total)
			} else {
				unseen += meanSize
			}
		}
		lows[d], highs[d] = count/(seen+unseen), (count+unseen)/(seen+unseen)
	}
	slices.Sort(lows)
	slices.Sort(highs)
	return interval{lows[tail], highs[draws-1-tail]}
}
