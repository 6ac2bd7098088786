package visual

import (
	"image"
	"slices"

	"github.com/cif/cif/internal/memory"
)

// An area is a part of the screenshot that has changed lately. It is muted on the
// same evidence as a block of text, with its looks in the place of the block's words.
type area struct {
	image.Rectangle
	id int32
	// looks are those it has had since it last grew. The last is the latest.
	looks     []look
	changedAt int32
	// returned says that it has come back to a known look.
	returned bool
	// unmuted says that the caller wants every change.
	unmuted bool
}

// A look is what an area has shown.
type look struct {
	hash uint32
	// accepted says that it has been in an accepted screenshot. Until then it is
	// news, however often it is seen.
	accepted bool
}

// maxLooks is enough for the slides of a carousel or a small pool of adverts.
const maxLooks = 32

// explains reports whether a region is the area changing again: it lies in the
// area, or makes it at most twice as large.
func (a *area) explains(r image.Rectangle) bool {
	const slack = 8 // pixels, by which a small area may be off
	both := a.Union(r)
	return a.Inset(-slack).Overlaps(r) && both.Dx()*both.Dy() <= 2*(a.Dx()+slack)*(a.Dy()+slack)
}

func (a *area) find(hash uint32) int {
	return slices.IndexFunc(a.looks, func(l look) bool { return l.hash == hash })
}

// see makes a look the latest, and reports whether it is new.
func (a *area) see(now look) (isNew bool) {
	i := a.find(now.hash)
	a.looks = slices.Clone(a.looks)
	if i >= 0 {
		now.accepted = now.accepted || a.looks[i].accepted
		a.looks = slices.Delete(a.looks, i, i+1)
	}
	oldest := max(len(a.looks)+1-maxLooks, 0)
	a.looks = append(a.looks[oldest:], now)
	return i < 0
}

func (a *area) latest() look { return a.looks[len(a.looks)-1] }

// change counts a change of look.
func (a *area) change(isNew bool, v *memory.Visit) {
	a.changedAt = v.Number
	if a.unmuted {
		return
	}
	a.returned = a.returned || v.Repeat || !isNew
	v.Observe(a.topic(memory.Flips))
	if isNew {
		v.Observe(a.topic(memory.Renews))
	} else {
		v.Add(a.topic(memory.Renews), 0) // a large pool repeats itself, and that is no still visit
	}
}

func (a *area) topic(b memory.Behaviour) memory.Topic {
	return memory.Topic{Scope: memory.OfArea, Behaviour: b, Place: uint32(a.id)}
}

func (a *area) mutesReturns(v *memory.Visit) bool {
	return a.returned && v.Muted(a.topic(memory.Flips))
}

func (a *area) mutesAll(v *memory.Visit) bool { return v.Muted(a.topic(memory.Renews)) }

func (a *area) isMuted(v *memory.Visit) bool { return a.mutesReturns(v) || a.mutesAll(v) }

// mutesLatest reports whether the latest look is noise.
func (a *area) mutesLatest(v *memory.Visit) bool {
	return a.mutesAll(v) || a.mutesReturns(v) && a.latest().accepted
}
