package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Tune sweeps a grid on one side of a split, and chooses the setting whose faults cost
// least. A false alert costs 1, and an edit that is missed or not shown costs missCost.
// A minor alert counts as half an alert, whether on noise or on an edit. Of settings
// that cost the same, it takes the nearest to the defaults.
//
// It returns the points of the sweep, and after them those of the held-out sites: the
// chosen setting, and the defaults if they are another.
func Tune(ctx context.Context, split Split, g Grid, missCost float64, progress func()) ([]Point, error) {
	if isCost := 0 < missCost && missCost < math.Inf(1); !isCost {
		return nil, fmt.Errorf("the cost of a missed edit is %v, and must be a number above 0", missCost)
	}
	points, err := Sweep(ctx, split.Choosing.Paths, g, progress)
	if err != nil {
		return nil, err
	}
	if p := points[0]; p.Edits == 0 || p.Noisy+p.Minor == 0 {
		return nil, errors.New("the sites to choose on need both edits and noisy steps; add series, or hold out fewer sites")
	}
	chosen := slices.MinFunc(points, func(a, b Point) int {
		return cmp.Or(cmp.Compare(a.cost(missCost), b.cost(missCost)), len(a.departures())-len(b.departures()))
	})
	reported := []Point{chosen}
	if chosen.Flags() != "" {
		reported = append(reported, defaultPoint())
	}
	if err := scorePoints(ctx, split.HeldOut.Paths, g.Base, reported, progress); err != nil {
		return nil, err
	}
	for _, p := range reported {
		p.HeldOut = true
		points = append(points, p)
	}
	for i := range points {
		points[i].Chosen = points[i].values() == chosen.values()
	}
	return points, nil
}

// cost is the mean of what the faults cost one who reads all alerts, and one who
// reads the major ones only.
func (c Counts) cost(missCost float64) float64 {
	lost := c.Edits - c.Recall().Count
	lostOrLate := c.Edits - c.MajorRecall().Count
	needless := c.FalseAlerts + c.AlertsOnEqualText
	needlessMajor := c.MajorFalseAlerts + c.MajorOnMinor
	return (missCost*float64(lost+lostOrLate) + float64(needless+needlessMajor)) / 2
}
