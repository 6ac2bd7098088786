package pixel_test

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/pixel"
)

// drawn returns an image whose rows are the words of text. A digit is a grey from
// black to white, in steps of 25.
func drawn(text string) image.Image {
	rows := strings.Fields(text)
	img := image.NewGray(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x := range len(row) {
			img.SetGray(x, y, color.Gray{Y: (row[x] - '0') * 25})
		}
	}
	return img
}

func TestAlign(t *testing.T) {
	for _, c := range []struct {
		why, before, after string
		source             []int
		removed            [][2]int // at, count
	}{
		{"a new row pushes the others down", "1 2 3", "1 9 2 3", []int{0, align.None, 1, 2}, nil},
		{"rows are removed", "1 2 3 4", "1 4", []int{0, 3}, [][2]int{{1, 2}}},
		{"an edited row keeps its place", "1 2 3", "1 9 3", []int{0, 1, 2}, nil},
		{"a shift that explains little is none", "1 2 3 4", "2 3 4 5", []int{0, 1, 2, 3}, nil},
		{"one that explains much is taken", "0 1 2 3 4 5 6 7 8", "1 2 3 4 5 6 7 8 9", []int{1, 2, 3, 4, 5, 6, 7, 8, align.None}, [][2]int{{0, 1}}},
	} {
		a, b := pixel.From(drawn(c.before), drawn(c.after))
		rows := pixel.Align(&a, &b)
		var removed [][2]int
		for _, gone := range rows.Removed {
			removed = append(removed, [2]int{gone.At, gone.Count})
		}
		assert.Equal(t, c.source, rows.Source, c.why)
		assert.Equal(t, c.removed, removed, c.why)
	}
}

func TestAnAreaFollowsItsRows(t *testing.T) {
	a, b := pixel.From(drawn("1 2 3"), drawn("1 8 9 2 3"))
	rows := pixel.Align(&a, &b)
	above, below, pushed := image.Rect(0, 0, 1, 1), image.Rect(0, 1, 1, 3), image.Rect(0, 3, 1, 5)
	assert.Equal(t, above, rows.Follow(above))
	assert.Equal(t, pushed, rows.Follow(below))
	assert.Equal(t, below, rows.FollowBack(pushed))
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		why, before, after string
		tolerance          int
		mask               image.Rectangle
		want               []pixel.Run
	}{
		{why: "neighbours are one run", before: "99999", after: "90090", want: []pixel.Run{{Y: 0, X0: 1, X1: 3}, {Y: 0, X0: 4, X1: 5}}},
		{why: "at the tolerance", before: "999", after: "989", tolerance: 25},
		{why: "past it", before: "999", after: "989", tolerance: 24, want: []pixel.Run{{Y: 0, X0: 1, X1: 2}}},
		{why: "an edge is smoothed another way", before: "00399", after: "00699"},
		{why: "an edge moves", before: "00099", after: "00999", want: []pixel.Run{{Y: 0, X0: 2, X1: 3}}},
		{why: "a mask parts a run", before: "999", after: "000", mask: image.Rect(1, 0, 2, 1), want: []pixel.Run{{Y: 0, X0: 0, X1: 1}, {Y: 0, X0: 2, X1: 3}}},
		{why: "only one is so wide", before: "999", after: "9", want: []pixel.Run{{Y: 0, X0: 1, X1: 3}}},
	} {
		a, b := pixel.From(drawn(c.before), drawn(c.after))
		rows := pixel.Align(&a, &b)
		assert.Equal(t, c.want, pixel.Compare(&a, &b, &rows, c.tolerance, []image.Rectangle{c.mask}), c.why)
	}
}

func TestRunsInSquaresThatTouchAreOneRegion(t *testing.T) {
	runs := []pixel.Run{{Y: 0, X0: 2, X1: 4}, {Y: 20, X0: 30, X1: 31}, {Y: 20, X0: 64, X1: 70}}
	assert.Equal(t, []image.Rectangle{image.Rect(2, 0, 31, 21), image.Rect(64, 20, 70, 21)}, pixel.Regions(runs))
}

func TestAPartHoldsOnlyWhatIsWatched(t *testing.T) {
	watched, ignored := []image.Rectangle{image.Rect(1, 1, 9, 2)}, []image.Rectangle{image.Rect(2, 1, 3, 2)}
	hash := func(text string) uint64 {
		whole, _ := pixel.From(drawn(text), drawn(text))
		part, origin := whole.Part(watched, ignored)
		assert.Equal(t, image.Rect(1, 1, 4, 2), image.Rect(0, 0, part.Width, part.Height).Add(origin))
		return part.Hash(image.Rect(0, 0, 9, 9))
	}
	assert.Equal(t, hash("0000 0123"), hash("9999 9193"))
	assert.NotEqual(t, hash("0000 0123"), hash("0000 0129"))
}
