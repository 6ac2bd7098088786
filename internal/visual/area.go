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
	// flips is the evidence that it goes between known looks by request, and
	// novelty that it has a new look on every request.
	flips, novelty memory.Evidence
	// looks are those it has had since it last grew. The last is the latest.
	looks     []look
	changedAt int32
	// returned says that it has come back to a known look, and proven that
	// back-to-back captures have differed since its score last ran out.
	returned, proven bool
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
	a.proven = v.Repeat || a.proven && a.flips.Score(&memory.Flips, v) > 0
	a.returned = a.returned || v.Repeat || !isNew
	a.flips.Change(&memory.Flips, v)
	if isNew {
		a.novelty.Change(&memory.Novelty, v)
	} else {
		a.novelty.Add(0, &memory.Novelty, v) // a large pool repeats itself, and that is no still visit
	}
}

// provenAgreed is what a capture that agrees counts against variants that repeats
// have proven. Those agree by chance half of the time.
const provenAgreed = -2

// confirm counts a repeat that agrees on a change of this visit.
func (a *area) confirm(v *memory.Visit) {
	flips := memory.Flips
	if a.proven {
		flips.Agreed = provenAgreed
	}
	a.flips.Confirm(&flips, v)
	a.novelty.Confirm(&memory.Novelty, v)
}

func (a *area) mutesReturns(v *memory.Visit) bool {
	return a.returned && a.flips.Muted(&memory.Flips, v)
}

func (a *area) mutesAll(v *memory.Visit) bool { return a.novelty.Muted(&memory.Novelty, v) }

func (a *area) isMuted(v *memory.Visit) bool { return a.mutesReturns(v) || a.mutesAll(v) }

// mutesLatest reports whether the latest look is noise.
func (a *area) mutesLatest(v *memory.Visit) bool {
	return a.mutesAll(v) || a.mutesReturns(v) && a.latest().accepted
}
