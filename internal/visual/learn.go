package visual

import (
	"cmp"
	"image"
	"slices"

	"github.com/cif/cif/internal/memory"
)

// maxAreas bounds the state, and the work for each region.
const maxAreas = 64

// learn gives the regions of the diff their areas, and each area its latest look.
func (f *Finding) learn(v *memory.Visit) {
	if !v.Review {
		for _, region := range f.Regions {
			f.enclose(region, v)
		}
	}
	for i := range f.next.areas {
		a := &f.next.areas[i]
		before, now := f.pair.looks(a.Rectangle)
		if len(a.looks) == 0 {
			a.see(look{hash: before, accepted: true})
		}
		// Pixels also move by less than the tolerance, and under masks.
		differs := slices.ContainsFunc(f.Regions, a.Overlaps)
		if !differs {
			now = a.acceptedHash(before)
		}
		wasLatest := now == a.latest().hash
		isNew := a.see(look{hash: now, accepted: !differs})
		if !v.Review && !wasLatest {
			a.change(isNew, v)
		}
	}
	if v.Repeat && !v.Review {
		v.Confirm()
	}
}

// acceptedHash returns the hash under which the area knows its look in the
// accepted screenshot, whose pixels have the given hash.
func (a *area) acceptedHash(pixels uint32) uint32 {
	if a.find(pixels) >= 0 {
		return pixels
	}
	for _, l := range slices.Backward(a.looks) {
		if l.accepted {
			return l.hash
		}
	}
	return pixels
}

// enclose makes an area hold a region, by growing one or adding one.
func (f *Finding) enclose(region image.Rectangle, v *memory.Visit) {
	if f.areaOf(region) != nil || f.isMostOfThePicture(region) {
		return
	}
	areas := f.next.areas
	for i := range areas {
		a := &areas[i]
		grown := a.Union(region)
		mayGrow := a.explains(region) || !a.isMuted(v) && a.Overlaps(region)
		if mayGrow && !a.unmuted && !f.isMostOfThePicture(grown) {
			a.Rectangle, a.looks = grown, nil
			return
		}
	}
	if len(areas) >= maxAreas && !f.dropStalest(v) {
		return
	}
	f.next.lastID++
	f.next.areas = append(f.next.areas, area{Rectangle: region, id: f.next.lastID, changedAt: v.Number})
}

// isMostOfThePicture reports whether an area is too large to be an advert on the
// page. That much is what is watched, and is never muted.
func (f *Finding) isMostOfThePicture(r image.Rectangle) bool {
	const parts = 4
	return parts*r.Dx()*r.Dy() > f.pair.b.Width*f.pair.b.Height
}

// dropStalest forgets the area that has kept still the longest, if any has.
func (f *Finding) dropStalest(v *memory.Visit) bool {
	changedAt := func(a area) int32 {
		if a.unmuted || a.isMuted(v) {
			return v.Number
		}
		return a.changedAt
	}
	stalest := slices.MinFunc(f.next.areas, func(a, b area) int { return cmp.Compare(changedAt(a), changedAt(b)) })
	if changedAt(stalest) >= v.Number-1 {
		return false
	}
	f.next.areas = slices.DeleteFunc(f.next.areas, func(a area) bool { return a.id == stalest.id })
	return true
}
