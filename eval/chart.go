package eval

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
)

// Sizes, in the units of plot.tmpl.
const (
	chartWidth, chartHeight = 860, 400
	letterWidth, lineHeight = 7, 14 // of a label
	markRadius              = 6
)

// A chart draws one rate against another.
type chart struct {
	Title          string
	XTicks, YTicks []tick
	// Marks come from the highest recall down. There are none if a rate is of nothing.
	Marks []mark
}

type tick struct {
	At    int
	Label string
}

// A mark stands for all settings with the same result.
type mark struct {
	Name                string
	FalseAlerts, Recall Rate
	At                  image.Point
	// Interval spans those of both rates.
	Interval image.Rectangle
	// OnCurve says that no other mark is better on one rate and as good on the other.
	OnCurve, IsDefault, IsChosen bool
	// Label is where the name is written. It is empty if there is no room.
	Label image.Rectangle
}

func newChart(title string, points []Point, x, y measure) chart {
	c := chart{Title: title}
	if len(points) == 0 || points[0].rate(x).Total == 0 || points[0].rate(y).Total == 0 {
		return c
	}
	c.Marks = marksOf(points, x, y)
	c.findCurve()
	c.placeMarks()
	c.placeLabels()
	return c
}

func marksOf(points []Point, x, y measure) (marks []mark) {
	byResult := map[[2]ratio][]Point{}
	for _, p := range points {
		result := [2]ratio{p.ratio(x), p.ratio(y)}
		byResult[result] = append(byResult[result], p)
	}
	for _, here := range byResult {
		m := mark{Name: describe(here, points), FalseAlerts: here[0].rate(x), Recall: here[0].rate(y)}
		m.IsDefault = slices.ContainsFunc(here, func(p Point) bool { return p.Flags() == "" })
		m.IsChosen = slices.ContainsFunc(here, func(p Point) bool { return p.Chosen })
		if m.IsDefault {
			m.Name += " (default)"
		}
		if m.IsChosen {
			m.Name += " (chosen)"
		}
		marks = append(marks, m)
	}
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(b.Recall.Count-a.Recall.Count, a.FalseAlerts.Count-b.FalseAlerts.Count)
	})
	return marks
}

func (c *chart) findCurve() {
	fewest := math.MaxInt
	for i := range c.Marks {
		m := &c.Marks[i]
		m.OnCurve = m.FalseAlerts.Count < fewest
		fewest = min(fewest, m.FalseAlerts.Count)
	}
}

// IsNotable reports whether the mark is drawn with its intervals.
func (m mark) IsNotable() bool { return m.OnCurve || m.IsDefault || m.IsChosen }

// placeMarks fits the scales to what is drawn. The top left corner is a faultless detector.
func (c *chart) placeMarks() {
	var mostFalse, mostLost float64
	for _, m := range c.Marks {
		mostFalse, mostLost = max(mostFalse, m.FalseAlerts.Value), max(mostLost, 1-m.Recall.Value)
		if m.IsNotable() {
			mostFalse, mostLost = max(mostFalse, m.FalseAlerts.High), max(mostLost, 1-m.Recall.Low)
		}
	}
	falseTicks, lostTicks := evenTicks(mostFalse), rootTicks(mostLost)
	across := func(percent float64) int { return int(math.Round(chartWidth * percent / slices.Max(falseTicks))) }
	// Good settings differ by an edit or two, so the square root gives them room.
	down := func(percent float64) int {
		return int(math.Round(chartHeight * math.Sqrt(percent/slices.Max(lostTicks))))
	}
	for _, percent := range falseTicks {
		c.XTicks = append(c.XTicks, tick{across(percent), fmt.Sprint(percent, "%")})
	}
	for _, percent := range lostTicks {
		c.YTicks = append(c.YTicks, tick{down(percent), fmt.Sprint(100-percent, "%")})
	}
	at := func(falseAlerts, recall float64) image.Point {
		return image.Pt(across(100*falseAlerts), down(100*(1-recall)))
	}
	for i := range c.Marks {
		m := &c.Marks[i]
		m.At = at(m.FalseAlerts.Value, m.Recall.Value)
		m.Interval = image.Rectangle{Min: at(m.FalseAlerts.Low, m.Recall.High), Max: at(m.FalseAlerts.High, m.Recall.Low)}
	}
}

// evenTicks returns round percentages, evenly spaced, that reach a share.
func evenTicks(most float64) []float64 {
	const mostSteps = 10
	steps := []float64{1, 2, 5, 10}
	at, _ := slices.BinarySearch(steps, 100*most/mostSteps)
	ticks := []float64{0, steps[at]}
	for slices.Max(ticks) < 100*most {
		ticks = append(ticks, slices.Max(ticks)+steps[at])
	}
	return ticks
}

// rootTicks returns round percentages, ever farther apart, that reach a share.
func rootTicks(most float64) []float64 {
	ticks := []float64{0.5, 1, 2, 4, 6, 10, 15, 20, 30, 40, 60, 80, 100}
	last, _ := slices.BinarySearch(ticks, 100*most)
	crowded := ticks[last] / 50
	return append([]float64{0}, slices.DeleteFunc(ticks[:last+1], func(t float64) bool { return t < crowded })...)
}

const (
	// farthestLabel is how many lines a notable mark's label may stand off from it.
	farthestLabel = 12
	// Other marks get a label only if no labelled one is nearer than this, so that it is clear whose it is.
	clearance = 3 * markRadius
)

// placeLabels writes each name where it covers no mark, level bar or other name.
func (c *chart) placeLabels() {
	var taken []image.Rectangle
	for _, m := range c.Marks {
		taken = append(taken, m.surroundings(markRadius))
		if m.IsNotable() {
			taken = append(taken, image.Rect(m.Interval.Min.X, m.At.Y-1, m.Interval.Max.X, m.At.Y+1))
		}
	}
	for i := range c.Marks {
		if m := &c.Marks[i]; m.IsNotable() {
			m.Label = m.findRoom(taken, farthestLabel)
			taken = append(taken, m.Label)
		}
	}
	for i := range c.Marks {
		m := &c.Marks[i]
		isNear := func(other mark) bool { return !other.Label.Empty() && other.At.In(m.surroundings(clearance)) }
		if !m.IsNotable() && !slices.ContainsFunc(c.Marks, isNear) {
			m.Label = m.findRoom(taken, 1)
			taken = append(taken, m.Label)
		}
	}
}

func (m mark) surroundings(reach int) image.Rectangle {
	return image.Rect(-reach, -reach, reach, reach).Add(m.At)
}

// findRoom tries the four corners around the mark, a line farther out each time.
func (m mark) findRoom(taken []image.Rectangle, lines int) image.Rectangle {
	size := image.Pt(letterWidth*len(m.Name), lineHeight)
	area := image.Rect(0, -lineHeight-markRadius, chartWidth, chartHeight)
	for line := range lines {
		gap := markRadius + line*lineHeight
		for _, corner := range []image.Point{{-gap - size.X, -gap - size.Y}, {gap, gap}, {gap, -gap - size.Y}, {-gap - size.X, gap}} {
			box := image.Rectangle{Max: size}.Add(m.At).Add(corner)
			if box.In(area) && !slices.ContainsFunc(taken, box.Overlaps) {
				return box
			}
		}
	}
	return image.Rectangle{}
}

// LabelCorner is the corner of the label that is nearest to the mark.
func (m mark) LabelCorner() image.Point {
	return image.Pt(min(max(m.At.X, m.Label.Min.X), m.Label.Max.X), min(max(m.At.Y, m.Label.Min.Y), m.Label.Max.Y))
}

// LabelIsLeft reports whether the label ends at the mark, and does not start there.
func (m mark) LabelIsLeft() bool { return m.Label.Min.X < m.At.X }
