package report

import (
	"io"
	"math"
	"slices"

	"github.com/cif/cif"
)

// FieldSVG draws what a field has learned: sections down, visits across, and a
// colour for each state of a section, with its class and weight.
func FieldSVG(w io.Writer, f *cif.Field) error {
	return templates().ExecuteTemplate(w, "field.tmpl", newPicture(f))
}

type picture struct {
	Width, Height int
	ClassX, BarX  int
	First, Last   int // observations
	Rows          []pictureRow
}

type pictureRow struct {
	Name string
	cif.SectionStats
	Y, Bar int
	Cells  []pictureCell
}

type pictureCell struct {
	X      int
	Colour string
	cif.Sighting
}

const labelWidth, cellStep, rowStep, headHeight, barWidth = 116, 17, 20, 26, 48

// stateColours are for a section's states in the order of their coming. The
// first is quiet, so that change stands out.
var stateColours = []string{"#c9d6e3", "#e69f00", "#0072b2", "#cc79a7", "#009e73", "#d55e00", "#56b4e9", "#8e6bd1", "#b8a500"}

func newPicture(f *cif.Field) picture {
	p := picture{First: math.MaxInt}
	sections := slices.DeleteFunc(f.Sections(), func(s cif.SectionStats) bool { return len(s.ContentHistory) == 0 })
	for _, s := range sections {
		for _, seen := range s.ContentHistory {
			p.First, p.Last = min(p.First, seen.Observation), max(p.Last, seen.Observation)
		}
	}
	p.First = min(p.First, p.Last)
	for i, s := range sections {
		r := pictureRow{Name: sectionName(s.AnchorSelector), SectionStats: s, Y: headHeight + i*rowStep, Bar: int(s.InvarianceWeight * barWidth)}
		colours := map[string]string{}
		for _, seen := range s.ContentHistory {
			if n := len(colours); colours[seen.Hash] == "" {
				colours[seen.Hash] = stateColours[min(n, 1+(n+len(stateColours)-2)%(len(stateColours)-1))]
			}
			r.Cells = append(r.Cells, pictureCell{labelWidth + (seen.Observation-p.First)*cellStep, colours[seen.Hash], seen})
		}
		p.Rows = append(p.Rows, r)
	}
	p.ClassX = labelWidth + max(p.Last-p.First+1, 6)*cellStep + 12
	p.BarX = p.ClassX + 68
	p.Width, p.Height = p.BarX+barWidth+38, headHeight+len(sections)*rowStep+2
	return p
}
