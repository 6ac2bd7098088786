package report

import (
	"io"
	"math"
	"slices"
	"strings"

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

// The sizes in the picture, in pixels. The template has some of them too.
const (
	labelWidth, classWidth, barWidth, weightWidth = 116, 68, 48, 38
	cellStep, rowStep, headHeight, gap            = 17, 20, 26, 12
	// leastCells leaves room for the heading above them.
	leastCells = 6
)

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
			if colours[seen.Hash] == "" {
				colours[seen.Hash] = stateColour(len(colours))
			}
			r.Cells = append(r.Cells, pictureCell{labelWidth + (seen.Observation-p.First)*cellStep, colours[seen.Hash], seen})
		}
		p.Rows = append(p.Rows, r)
	}
	p.ClassX = labelWidth + max(p.Last-p.First+1, leastCells)*cellStep + gap
	p.BarX = p.ClassX + classWidth
	p.Width, p.Height = p.BarX+barWidth+weightWidth, headHeight+len(sections)*rowStep+2
	return p
}

// stateColour returns the colour of a section's nth state. All but the first are
// used again when they run out.
func stateColour(n int) string {
	if n == 0 {
		return stateColours[0]
	}
	loud := stateColours[1:]
	return loud[(n-1)%len(loud)]
}

// sectionName writes "pricing:nth-of-type(2)" as "pricing 2".
func sectionName(id string) string {
	return strings.NewReplacer(":nth-of-type(", " ", ")", "").Replace(clean(id))
}
