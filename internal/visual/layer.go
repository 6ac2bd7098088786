package visual

import (
	"image"
	"slices"

	"github.com/cif/cif/internal/memory"
)

// A State is what the visual layer remembers.
type State struct {
	// PNG is the accepted screenshot. All rectangles are in its coordinates.
	PNG   string
	boxes Boxes
	areas []area
	// masks are those of the screenshots that were held since. The text under them
	// is excused once, but differs from the accepted screenshot until the next.
	masks []image.Rectangle
	// lastID is that of the newest area.
	lastID int32
	// lacksBoxes marks a screenshot from a release that kept none.
	lacksBoxes bool
	// evidence is on the areas. It is a table of its own, since a screenshot may come apart from its page.
	evidence memory.Table
}

// A Shot is a decoded screenshot.
type Shot struct {
	PNG   string
	Image image.Image
	Boxes Boxes
}

// Baseline returns the state that has accepted a shot, and learned nothing.
func Baseline(shot *Shot) State { return State{PNG: shot.PNG, boxes: shot.Boxes} }

// A Mute is an area that is muted, or a region of one.
type Mute struct {
	ID   int32
	Area image.Rectangle
}

// Muted lists the areas in which a change may be ignored on a visit, from the top down.
func (s State) Muted(v *memory.Visit) (mutes []Mute) {
	v = with(v, s.evidence)
	for _, a := range s.areas {
		if a.isMuted(v) {
			mutes = append(mutes, Mute{a.id, a.Rectangle})
		}
	}
	slices.SortStableFunc(mutes, func(a, b Mute) int { return a.Area.Min.Y - b.Area.Min.Y })
	return mutes
}

// with returns the visit with the evidence on areas.
func with(v *memory.Visit, evidence memory.Table) *memory.Visit {
	own := *v
	own.Evidence = evidence
	return &own
}

// Unmute returns the state in which an area is never muted.
func (s State) Unmute(id int32) State {
	s.areas = slices.Clone(s.areas)
	for i, a := range s.areas {
		if a.id == id {
			s.areas[i] = area{Rectangle: a.Rectangle, id: id, unmuted: true}
			s.evidence = s.evidence.Clone()
			delete(s.evidence, a.topic(memory.Flips))
			delete(s.evidence, a.topic(memory.Renews))
		}
	}
	return s
}

// News ranks what a screenshot has to report.
type News int

// The ranks, from the least.
const (
	NoNews News = iota
	Return      // only looks that have been accepted before
	Novel
)

// A Finding is how a screenshot differs from the accepted one.
type Finding struct {
	// Diff is without the Noise.
	Diff
	Noise []Mute
	News  News

	before State
	pair   *Pair
	masks  []image.Rectangle
	// next has learned from the shot, and is in its coordinates.
	next State
}

// Compare compares a screenshot with the accepted one, outside the masks.
func (s State) Compare(accepted image.Image, shot *Shot, masks []image.Rectangle, v *memory.Visit) *Finding {
	boxesBefore, boxesNow := s.pairBoxes(shot.Boxes)
	pair := alignParts(accepted, shot.Image, boxesBefore, boxesNow)
	f := &Finding{before: s, pair: pair, masks: slices.Clone(masks)}
	for _, mask := range s.masks {
		mask = pair.follow(mask)
		if !slices.Contains(masks, mask) {
			f.masks = append(f.masks, mask)
		}
	}
	f.Diff = pair.Diff(DefaultTolerance, f.masks)
	f.next = State{PNG: shot.PNG, boxes: boxesNow, lastID: s.lastID, evidence: s.evidence.Remembered(v).Clone()}
	v = with(v, f.next.evidence)
	for _, a := range s.areas {
		isForgotten := !a.unmuted && v.Number-a.changedAt > v.Memory
		if !isForgotten {
			a.Rectangle = pair.follow(a.Rectangle)
			f.next.areas = append(f.next.areas, a)
		}
	}
	f.learn(v)
	f.setNoiseAside(v)
	return f
}

func (f *Finding) setNoiseAside(v *memory.Visit) {
	masks := slices.Clone(f.masks)
	for _, region := range f.Regions {
		a := f.areaOf(region)
		switch {
		case a != nil && a.mutesLatest(v):
			f.Noise = append(f.Noise, Mute{a.id, region})
			masks = append(masks, region)
		case a != nil && a.latest().accepted:
			f.News = max(f.News, Return)
		default:
			f.News = Novel
		}
	}
	if len(f.Noise) > 0 {
		f.Diff = f.pair.Diff(DefaultTolerance, masks)
	}
}

// pairBoxes returns the boxes by which to compare. If only one screenshot has
// watched areas, the element is not drawn in the other, which is judged in its place.
func (s State) pairBoxes(now Boxes) (Boxes, Boxes) {
	before := s.boxes
	switch {
	case s.lacksBoxes:
		before = now
	case len(before.Watched) == 0:
		before.Watched = now.Watched
	case len(now.Watched) == 0:
		now.Watched = before.Watched
	}
	return before, now
}

// areaOf returns the area that holds a region, or nil. One that was unmuted comes first.
func (f *Finding) areaOf(region image.Rectangle) *area {
	var found *area
	for i := range f.next.areas {
		a := &f.next.areas[i]
		if a.unmuted && a.Overlaps(region) {
			return a
		}
		if found == nil && region.In(a.Rectangle) {
			found = a
		}
	}
	return found
}

// Accept returns the state in which the screenshot is the accepted one.
func (f *Finding) Accept() State {
	next := f.next
	next.areas = slices.Clone(next.areas)
	for i := range next.areas {
		a := &next.areas[i]
		a.see(look{hash: a.latest().hash, accepted: true})
	}
	return next
}

// Hold returns the state that has learned from the screenshot, and still has the
// accepted one.
func (f *Finding) Hold() State {
	next := f.before
	next.areas, next.lastID = slices.Clone(f.next.areas), f.next.lastID
	for i := range next.areas {
		next.areas[i].Rectangle = f.pair.followBack(next.areas[i].Rectangle)
	}
	next.evidence, next.masks = f.next.evidence, nil
	for _, mask := range f.masks[:min(len(f.masks), mostExcused)] {
		next.masks = append(next.masks, f.pair.followBack(mask))
	}
	return next
}
