package pixel

import (
	"image"
	"slices"

	"github.com/cif/cif/internal/align"
)

// blank is the pixel of what is left out of a part. No screenshot has it, as it
// is transparent.
const blank = 0

// Part returns the watched areas of a picture, without the ignored ones, and
// where in the picture the part starts. With no watched area, all is watched.
// What lies between the watched areas is blank, and what is ignored matches anything.
func (p *Picture) Part(watched, ignored []image.Rectangle) (part Picture, origin image.Point) {
	if len(watched)+len(ignored) == 0 {
		return *p, image.Point{}
	}
	whole := image.Rect(0, 0, p.Width, p.Height)
	var bounds image.Rectangle
	for _, area := range watched {
		bounds = bounds.Union(area.Intersect(whole))
	}
	if bounds.Empty() {
		bounds, watched = whole, []image.Rectangle{whole}
	}
	part = from(image.NewRGBA(bounds))
	for _, area := range ignored {
		part.ignored = append(part.ignored, area.Sub(bounds.Min))
	}
	watchedCover, ignoredCover := newCover(p.Width, watched), newCover(p.Width, ignored)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		isWatched, isIgnored := watchedCover.row(y), ignoredCover.row(y)
		source, row := p.row(y), part.row(y-bounds.Min.Y)
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if isWatched[x] && !isIgnored[x] {
				copy(row[4*(x-bounds.Min.X):], source[4*x:4*x+4])
			}
		}
	}
	return part, bounds.Min
}

// ExcuseSpacing makes no difference of the rows that came or went with what is
// left out of two parts. Those are the blank rows and, if an ignored area has
// changed its size, the rows that only stretch the background beside and around it.
func (r *Rows) ExcuseSpacing(a, b *Picture) {
	sameSize := func(x, y image.Rectangle) bool { return x.Size() == y.Size() }
	stretches := !slices.EqualFunc(a.ignored, b.ignored, sameSize)
	for i := range r.Removed {
		gone := &r.Removed[i]
		first, end := gone.first, gone.first+gone.Count
		for y := first; y < end; y++ {
			if a.isSpacing(y, first-1, end, stretches) {
				gone.Count--
			}
		}
	}
	r.Removed = slices.DeleteFunc(r.Removed, func(gone Removal) bool { return gone.Count == 0 })

	for first := 0; first < len(r.Source); {
		end := first
		for end < len(r.Source) && r.Source[end] == align.None {
			end++
		}
		for y := first; y < end; y++ {
			r.Equal[y] = b.isSpacing(y, first-1, end, stretches)
		}
		first = end + 1
	}
}

// isSpacing reports whether a row is blank or, if it may stretch, shows only what
// one of two other rows does.
func (p *Picture) isSpacing(y, above, below int, stretches bool) bool {
	row := p.row(y)
	if !slices.ContainsFunc(row, func(b byte) bool { return b != blank }) {
		return true
	}
	repeats := func(other int) bool {
		return other >= 0 && other < p.Height && agree(row, p.row(other))
	}
	return stretches && (repeats(above) || repeats(below))
}

// agree reports whether two rows are equal wherever neither is blank.
func agree(a, b []byte) bool {
	for x := range len(a) / 4 {
		p, q := at(a, x), at(b, x)
		if p != q && p != blank && q != blank {
			return false
		}
	}
	return true
}
