package engine

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/reason"
)

// A Mute is one thing that learning or feedback keeps from alerting: the text of
// a slot, the order of a run, a field of a list, or a whole list.
type Mute struct {
	Key     uint32
	Reason  reason.Reason
	Text    string
	Section document.SectionID
}

// nextVisit is the occasion on which a mute would next apply.
func (k *Knowledge) nextVisit() *history.Visit { return &history.Visit{Number: k.visits + 1} }

// Muted lists all that is muted, in the page's order.
func (k *Knowledge) Muted() (mutes []Mute) {
	v := k.nextVisit()
	topics := k.mutedTopics(v)
	listed := map[uint32]bool{}
	list := func(key uint32, why reason.Reason, slot *history.Slot) {
		if why != reason.None && !listed[key] && (slot.Now.Present() || slot.Accepted().Present()) {
			listed[key] = true
			mutes = append(mutes, Mute{key, why, slot.Text(), document.SectionID(slot.Section)})
		}
	}
	for i := range k.slots {
		slot := &k.slots[i]
		inRotation := false
		if slot.Record != 0 && topics != nil {
			for _, t := range topics[k.records[slot.Record-1].List] {
				inRotation = inRotation || t.Motion == history.NoMotion
				if t.Motion == history.NoMotion || t.Field == slot.Field {
					list(t.Key(), t.Reason(), slot)
				}
			}
		}
		if slot.Past != nil && !inRotation {
			if why := slot.Muted(v); why != reason.None && !k.returnsTooRarely(slot, v) {
				mutes = append(mutes, Mute{slot.ID, why, slot.Text(), document.SectionID(slot.Section)})
			}
		}
		if slot.Order.Key != 0 && !inRotation {
			list(slot.Order.Key, slot.Order.Reason(v), slot)
		}
	}
	return mutes
}

// returnsTooRarely reports whether a slot has come and gone with an entry of a
// listing, and not yet so often that this is muted.
func (k *Knowledge) returnsTooRarely(slot *history.Slot, v *history.Visit) bool {
	if slot.Record == 0 || !k.records[slot.Record-1].IsEntry() {
		return false
	}
	return slot.Muted(v) == reason.Cyclic && slot.HasBeenEmpty() && !slot.LongCyclic(v)
}

// mutedTopics returns the muted topics of each list, or nil.
func (k *Knowledge) mutedTopics(v *history.Visit) (topics map[uint32][]history.Topic) {
	for i := range k.lessons {
		if l := &k.lessons[i]; l.Muted(v) {
			if topics == nil {
				topics = map[uint32][]history.Topic{}
			}
			topics[l.List] = append(topics[l.List], l.Topic)
		}
	}
	return topics
}

// MutedSince lists what is muted, and was not in earlier knowledge.
func (k *Knowledge) MutedSince(earlier *Knowledge) []Mute {
	mutes := k.Muted()
	if len(mutes) == 0 {
		return nil
	}
	had := map[uint32]bool{}
	for _, m := range earlier.Muted() {
		had[m.Key] = true
	}
	return slices.DeleteFunc(mutes, func(m Mute) bool { return had[m.Key] })
}

// Unmute returns knowledge without the mute that has the key, and in which that
// is not learned again. It returns false if there is no such mute.
func (k *Knowledge) Unmute(key uint32) (*Knowledge, bool) {
	if !slices.ContainsFunc(k.Muted(), func(m Mute) bool { return m.Key == key }) {
		return nil, false
	}
	next := new(*k)
	next.slots, next.lessons = slices.Clone(k.slots), slices.Clone(k.lessons)
	inList := make([]bool, len(k.records)+1)
	for i := range next.lessons {
		if l := &next.lessons[i]; l.Key() == key {
			l.Unmute()
			for r, record := range k.records {
				inList[r+1] = l.Motion == history.NoMotion && record.List == l.List || inList[record.Parent]
			}
		}
	}
	v := &history.Visit{Number: k.visits}
	for i := range next.slots {
		slot := &next.slots[i]
		if slot.Past != nil && (slot.ID == key || inList[slot.Record]) {
			slot.Unmute(v)
		}
		if slot.Order.Key == key || inList[slot.Record] {
			slot.Order.Unmute()
		}
	}
	return next, true
}

// nameLearners gives a name to each slot and run that has learned something, so
// that it can be listed. It changes the slots in place.
func (k *Knowledge) nameLearners() {
	var run uint32
	for i := range k.slots {
		slot := &k.slots[i]
		if slot.Past != nil && slot.ID == 0 {
			slot.ID = newID(slot, k.visits, i)
		}
		switch order := &slot.Order; {
		case !slot.Now.Present() || order.Key != 0:
		case order.Seen() || order.Told:
			run = cmp.Or(run, ^newID(slot, k.visits, i))
			order.Key = run
		default:
			run = 0
		}
	}
}
