package eval

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"
)

//go:embed plot.tmpl
var plotSource string

var plotTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(plotSource))
})

type plotPage struct {
	Charts []chart
	// Varied names the options that differ between rows.
	Varied         []string
	Swept, HeldOut []plotRow
}

type plotRow struct {
	Point
	Values []string
}

// WriteSweepHTML writes a self-contained page that plots recall against false
// alerts, for all alerts and for the major ones, and lists the settings.
func WriteSweepHTML(w io.Writer, points []Point) error {
	varied := variedAxes(points)
	var page plotPage
	for _, i := range varied {
		page.Varied = append(page.Varied, axes[i].flag)
	}
	var swept []Point
	for _, p := range points {
		row, values := plotRow{Point: p}, p.values()
		for _, i := range varied {
			row.Values = append(row.Values, values[i])
		}
		if p.HeldOut {
			page.HeldOut = append(page.HeldOut, row)
		} else {
			page.Swept, swept = append(page.Swept, row), append(swept, p)
		}
	}
	page.Charts = []chart{
		newChart("Alerts of either grade", swept, falseAlerts, recall),
		newChart("Major alerts only", swept, majorFalseAlerts, majorRecall),
	}
	return plotTemplate().Execute(w, page)
}

// variedAxes returns the places of the axes on which the points have several values.
func variedAxes(points []Point) (varied []int) {
	for i := range axes {
		if len(valuesOn(i, points)) > 1 {
			varied = append(varied, i)
		}
	}
	return varied
}

func valuesOn(axis int, points []Point) (values []string) {
	for _, p := range points {
		if value := p.values()[axis]; value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// describe names the points that share a place on a chart, by what sets them apart from the rest.
func describe(here, all []Point) string {
	var parts []string
	for i, a := range axes {
		if values := valuesOn(i, here); len(values) > 0 && len(values) < len(valuesOn(i, all)) {
			parts = append(parts, strings.TrimSuffix(a.flag, "-from")+" "+strings.Join(values, "/"))
		}
	}
	fallback := "several settings"
	if len(here) == len(all) {
		fallback = "all settings"
	}
	return cmp.Or(strings.Join(parts, ", "), fallback)
}
