package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cif/cif"
)

// A Grid lists the values to try for each option. An empty list means the value in Base.
type Grid struct {
	// Base holds the options that all settings share.
	Base cif.Options

	Models                   []cif.Model
	Sensitivities, MajorFrom []float64
	Windows                  []int
	// MuteFrom bears on the token model only.
	MuteFrom []int
	// These bear on the section model only.
	StableBelow, CyclicBelow, Alphas []float64
}

// A Point is one setting of a grid, and how it did on the series.
type Point struct {
	Model       cif.Model
	Sensitivity float64
	MajorFrom   float64
	MuteFrom    int
	Learning    cif.Learning
	Counts
	// Chosen marks the setting that [Tune] chose, and HeldOut counts from the sites
	// that had no say in that.
	Chosen, HeldOut bool
}

// Options returns base with the point's setting.
func (p Point) Options(base cif.Options) cif.Options {
	base.Model, base.Sensitivity, base.Learning = p.Model, p.Sensitivity, &p.Learning
	base.MajorFrom, base.MuteFrom = p.MajorFrom, p.MuteFrom
	return base
}

func pointOf(o cif.Options) Point {
	return Point{
		Model: cmp.Or(o.Model, cif.ModelToken), Sensitivity: o.Sensitivity, Learning: *cmp.Or(o.Learning, cif.DefaultLearning()),
		MajorFrom: cmp.Or(o.MajorFrom, cif.DefaultMajorFrom), MuteFrom: cmp.Or(o.MuteFrom, cif.DefaultMuteFrom),
	}
}

func defaultPoint() Point { return pointOf(cif.Options{}) }

// An axis is an option that a grid can vary.
type axis struct {
	flag string
	// only is the one model that depends on it, or empty if both do.
	only  cif.Model
	value func(*Point) string
}

var axes = [...]axis{
	{"model", "", func(p *Point) string { return string(p.Model) }},
	{"sensitivity", "", func(p *Point) string { return fmt.Sprint(p.Sensitivity) }},
	{"window", "", func(p *Point) string { return fmt.Sprint(p.Learning.Window) }},
	{"alpha", cif.ModelSection, func(p *Point) string { return fmt.Sprint(p.Learning.Alpha) }},
	{"stable-below", cif.ModelSection, func(p *Point) string { return fmt.Sprint(p.Learning.StableBelow) }},
	{"cyclic-below", cif.ModelSection, func(p *Point) string { return fmt.Sprint(p.Learning.CyclicBelow) }},
	{"mute-from", cif.ModelToken, func(p *Point) string { return fmt.Sprint(p.MuteFrom) }},
	{"major-from", "", func(p *Point) string { return fmt.Sprint(p.MajorFrom) }},
}

// A setting holds a value for each axis, or "" where the model does not depend on it.
type setting [len(axes)]string

func (p Point) values() (values setting) {
	for i, a := range axes {
		if a.only == "" || a.only == p.Model {
			values[i] = a.value(&p)
		}
	}
	return values
}

// Flags returns the flags that give the command this setting, or "" for the defaults.
func (p Point) Flags() string { return strings.Join(p.departures(), " ") }

// departures returns a flag with its value for each option that is not at its default.
func (p Point) departures() (flags []string) {
	usual := defaultPoint()
	for i, value := range p.values() {
		if value != "" && value != axes[i].value(&usual) {
			flags = append(flags, "--"+axes[i].flag+" "+value)
		}
	}
	return flags
}

// points returns each setting once, but for those whose entropies are in the wrong order.
func (g Grid) points() ([]Point, error) {
	all := []Point{pointOf(g.Base)}
	all = cross(all, g.Models, func(p *Point) *cif.Model { return &p.Model })
	all = cross(all, g.Windows, func(p *Point) *int { return &p.Learning.Window })
	all = cross(all, g.Alphas, func(p *Point) *float64 { return &p.Learning.Alpha })
	all = cross(all, g.StableBelow, func(p *Point) *float64 { return &p.Learning.StableBelow })
	all = cross(all, g.CyclicBelow, func(p *Point) *float64 { return &p.Learning.CyclicBelow })
	all = cross(all, g.Sensitivities, func(p *Point) *float64 { return &p.Sensitivity })
	all = cross(all, g.MuteFrom, func(p *Point) *int { return &p.MuteFrom })
	all = cross(all, g.MajorFrom, func(p *Point) *float64 { return &p.MajorFrom })
	all = slices.DeleteFunc(all, func(p Point) bool { return p.Learning.StableBelow > p.Learning.CyclicBelow })
	if len(all) == 0 {
		return nil, fmt.Errorf("%w: every StableBelow is above every CyclicBelow", cif.ErrOption)
	}
	var points []Point
	listed := map[setting]bool{}
	for _, p := range all {
		p = pointOf(p.Options(cif.Options{})) // spells out a zero that means the default
		if _, err := cif.NewField(p.Options(cif.Options{})); err != nil {
			return nil, err
		}
		if values := p.values(); !listed[values] {
			points, listed[values] = append(points, p), true
		}
	}
	return points, nil
}

func cross[T any](points []Point, values []T, option func(*Point) *T) (crossed []Point) {
	if len(values) == 0 {
		return points
	}
	for _, p := range points {
		for _, value := range values {
			*option(&p) = value
			crossed = append(crossed, p)
		}
	}
	return crossed
}
