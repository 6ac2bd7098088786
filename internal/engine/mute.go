package engine

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/memory"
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
func (k *Knowledge) nextVisit() *memory.Visit { return &memory.Visit{Number: k.visits + 1} }

// Muted lists all that is muted, in the page's order. What a list mutes as a whole
// is not listed again for each of its slots.
func (k *Knowledge) Muted() (mutes []Mute) {
	v := k.nextVisit()
	topics := k.mutedTopics(v)
	listed := map[uint32]bool{}
	list := func(key uint32, why reason.Reason, slot *memory.Slot) {
		if why != reason.None && !listed[key] {
			listed[key] = true
			mutes = append(mutes, Mute{key, why, slot.Text(), document.SectionID(slot.Section)})
		}
	}
	for i := range k.slots {
		slot := &k.slots[i]
		covered := false
		if slot.Record != 0 && topics != nil {
			key := k.records[slot.Record-1].List
			for _, t := range slices.Concat(topics[listField{key, wholeList}], topics[listField{key, int64(slot.Field)}]) {
				if !t.Covers(slot) {
					continue
				}
				covered = true
				if slot.Text() != "" {
					list(t.Key(), t.Reason(), slot)
				}
			}
		}
		if slot.Past != nil && !k.returnsTooRarely(slot, v) {
			if why := slot.Muted(v); !covered || why == reason.Feedback {
				list(slot.ID, why, slot)
			}
		}
		if slot.Order.Key != 0 && slot.Now.Present() && !covered {
			list(slot.Order.Key, slot.Order.Reason(v), slot)
		}
	}
	return mutes
}

// returnsTooRarely reports whether a slot has come and gone with an entry of a
// listing, and not yet so often that this is muted.
func (k *Knowledge) returnsTooRarely(slot *memory.Slot, v *memory.Visit) bool {
	if slot.Record == 0 || !isListed(&k.records[slot.Record-1], slot) {
		return false
	}
	return slot.Muted(v) == reason.Cyclic && slot.HasBeenEmpty() && !slot.LongCyclic(v)
}

// A listField is a field of a list, or the whole list.
type listField struct {
	list  uint32
	field int64
}

const wholeList = -1

// mutedTopics returns the muted topics by what they cover, or nil.
func (k *Knowledge) mutedTopics(v *memory.Visit) (topics map[listField][]memory.Topic) {
	for i := range k.lessons {
		l := &k.lessons[i]
		if !l.Muted(v) {
			continue
		}
		covered := listField{l.List, int64(l.Field)}
		if l.Motion == memory.NoMotion {
			covered.field = wholeList
		}
		if topics == nil {
			topics = map[listField][]memory.Topic{}
		}
		topics[covered] = append(topics[covered], l.Topic)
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
	v := &memory.Visit{Number: k.visits}
	for i := range next.lessons {
		if l := &next.lessons[i]; l.Key() == key {
			l.Unmute()
			next.unmuteSlots(l.Topic, v)
		}
	}
	for i := range next.slots {
		slot := &next.slots[i]
		if slot.Past != nil && slot.ID == key {
			slot.Unmute(v)
		}
		if slot.Order.Key == key {
			slot.Order.Unmute()
		}
	}
	return next, true
}

// unmuteSlots undoes what the slots under a topic have learned on their own.
func (k *Knowledge) unmuteSlots(t memory.Topic, v *memory.Visit) {
	for i := range k.slots {
		slot := &k.slots[i]
		if slot.Record == 0 || k.records[slot.Record-1].List != t.List || !t.Covers(slot) {
			continue
		}
		if slot.Past != nil && (slot.Now.Present() || slot.Accepted().Present()) {
			slot.Unmute(v)
		}
		if t.Motion == memory.NoMotion {
			slot.Order.Unmute()
		}
	}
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
