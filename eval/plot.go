package eval

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"sync"
)

//go:embed plot.tmpl
var plotSource string

var plotTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(plotSource))
})

// The plot's area, in the units of plot.tmpl.
const plotWidth, plotHeight = 560, 340

type plot struct {
	Dots           []dot
	XTicks, YTicks []tick
	Frontier       string // points of a polyline
}

type dot struct {
	Point
	X, Y float64
	// Best says that no other setting is better on one count and as good on the other.
	Best bool
}

type tick struct {
	At    float64
	Label string
}

// WriteSweepHTML writes a self-contained page that plots recall against false
// alerts, and lists the settings from the best down.
func WriteSweepHTML(w io.Writer, points []Point) error {
	points = slices.Clone(points)
	slices.SortStableFunc(points, func(a, b Point) int {
		return cmp.Or(cmp.Compare(b.Recall().Count, a.Recall().Count), cmp.Compare(a.FalseAlerts, b.FalseAlerts))
	})
	mostFalse, mostMissed := 0.0, 0.0
	for _, p := range points {
		mostFalse, mostMissed = max(mostFalse, p.FalseAlertRate().Value), max(mostMissed, 1-p.Recall().Value)
	}
	var pl plot
	xEnd, yEnd := axisEnd(mostFalse), axisEnd(mostMissed)
	for i := range 6 {
		f := float64(i) / 5
		pl.XTicks = append(pl.XTicks, tick{f * plotWidth, fmt.Sprintf("%.3g%%", 100*f*xEnd)})
		pl.YTicks = append(pl.YTicks, tick{f * plotHeight, fmt.Sprintf("%.3g%%", 100*(1-f*yEnd))})
	}
	var best *Point
	for i, p := range points {
		d := dot{Point: p, X: math.Round(p.FalseAlertRate().Value / xEnd * plotWidth), Y: math.Round((1 - p.Recall().Value) / yEnd * plotHeight)}
		if best == nil || p.FalseAlerts < best.FalseAlerts {
			best = &points[i]
			pl.Frontier += fmt.Sprintf("%g,%g ", d.X, d.Y)
		}
		d.Best = p.FalseAlerts == best.FalseAlerts && p.Recall() == best.Recall()
		pl.Dots = append(pl.Dots, d)
	}
	return plotTemplate().Execute(w, pl)
}

// axisEnd returns a round share, in fifths that are round too, that is at least most.
func axisEnd(most float64) float64 {
	ends := []float64{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 0.75, 1}
	at, _ := slices.BinarySearch(ends, min(most, 1))
	return ends[at]
}
