package visual

import (
	"image"
	"math/bits"
	"slices"

	"github.com/cif/cif/internal/pack"
)

// A State is what the visual layer remembers.
type State struct {
	// PNG is the accepted screenshot.
	PNG   string
	areas []area
}

// An area is a part of the screenshot that has changed lately.
type area struct {
	image.Rectangle
	// changes has a bit for each recent visit, the last one lowest.
	changes uint8
}

// noisy reports whether the area changed on most of the last visits: the last
// two, or three of the last five.
func (a area) noisy() bool { return a.changes&3 == 3 || bits.OnesCount8(a.changes&31) >= 3 }

const maxAreas = 64

// Code writes or reads the state.
func (s *State) Code(c *pack.Codec) {
	c.String(&s.PNG)
	pack.Slice(c, &s.areas, func(a *area) {
		size := a.Size()
		for _, n := range [...]*int{&a.Min.X, &a.Min.Y, &size.X, &size.Y} {
			pack.Int(c, n)
		}
		if c.Reading() {
			a.Max = a.Min.Add(size)
		}
		pack.Int(c, &a.changes)
	})
}

// A Finding is how a screenshot differs from the accepted one.
type Finding struct {
	// Diff is without the Noise.
	Diff
	Noise []image.Rectangle

	areas []area
}

// Compare compares a screenshot with the accepted one, outside the masks.
func (s State) Compare(accepted, now image.Image, masks []image.Rectangle, repeat bool) Finding {
	pair := Align(accepted, now)
	areas := slices.Clone(s.areas)
	for i := range areas {
		areas[i].Rectangle = pair.rows.Follow(areas[i].Rectangle)
	}
	f := Finding{Diff: pair.Diff(DefaultTolerance, masks)}
	size := now.Bounds().Size()
	f.areas = age(areas, slices.DeleteFunc(slices.Clone(f.Regions), func(r image.Rectangle) bool {
		return 4*r.Dx()*r.Dy() > size.X*size.Y // that much is the page, not an advert on it
	}), repeat)
	if repeat {
		areas = f.areas
	}
	for _, region := range f.Regions {
		if slices.ContainsFunc(areas, func(a area) bool { return a.noisy() && a.explains(region) }) {
			f.Noise = append(f.Noise, region)
		}
	}
	if len(f.Noise) > 0 {
		f.Diff = pair.Diff(DefaultTolerance, slices.Concat(masks, f.Noise))
	}
	return f
}

// Accept returns the state in which the screenshot is the accepted one.
func (f *Finding) Accept(png string) State { return State{png, f.areas} }

// Skip returns the state after a visit that leaves the accepted screenshot.
func (s State) Skip(repeat bool) State { return State{s.PNG, age(s.areas, nil, repeat)} }

// explains reports whether a region is the area changing again: it lies in the
// area, or makes it at most twice as large.
func (a area) explains(r image.Rectangle) bool {
	both := a.Union(r)
	return a.Inset(-8).Overlaps(r) && both.Dx()*both.Dy() <= 2*(a.Dx()+8)*(a.Dy()+8)
}

// age returns the areas after a visit on which the given regions changed. A
// change between back-to-back captures makes its area noisy at once.
func age(areas []area, changed []image.Rectangle, repeat bool) []area {
	areas, mark := slices.Clone(areas), uint8(3)
	if !repeat {
		mark = 1
		for i := range areas {
			areas[i].changes <<= 1
		}
	}
	for _, r := range changed {
		i := slices.IndexFunc(areas, func(a area) bool { return a.explains(r) || !a.noisy() && a.Overlaps(r) })
		if i >= 0 {
			areas[i] = area{areas[i].Union(r), areas[i].changes | mark}
		} else if len(areas) < maxAreas {
			areas = append(areas, area{r, mark})
		}
	}
	return slices.DeleteFunc(areas, func(a area) bool { return a.changes == 0 })
}
