package memory

import (
	"iter"
	"slices"

	"github.com/cif/cif/internal/document"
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

// Muted lists all that is muted, in the page's order. What a list mutes as a whole
// is not listed again for each of its slots.
func (k *Knowledge) Muted() []Mute { return k.listMutes().mutes }

func (k *Knowledge) listMutes() muteList {
	v := k.nextVisit()
	var list muteList
	for i := range k.Slots {
		slot := &k.Slots[i]
		covered := false
		for topic := range k.listTopics(slot) {
			if v.Muted(topic) {
				covered = true
				list.add(topic.Key(), topic.Reason(), slot)
			}
		}
		if why := slot.Muted(v); !k.returnsTooRarely(slot, v) && (!covered || why == reason.Feedback) {
			list.add(slot.ID, why, slot)
		}
		switch run := RunTopic(slot.Run); {
		case slot.Run == 0 || !slot.Now.Present() || covered:
		case v.IsNoise(run):
			list.add(run.Key(), reason.Feedback, slot)
		case v.Muted(run):
			list.add(run.Key(), run.Reason(), slot)
		}
	}
	return list
}

// Wishes lists what the caller has said to matter, as mutes with the reason Mattered.
func (k *Knowledge) Wishes() []Mute {
	v := k.nextVisit()
	var list muteList
	for i := range k.Slots {
		slot := &k.Slots[i]
		if slot.Is(Mattered) {
			list.add(slot.ID, reason.Mattered, slot)
		}
		for topic := range k.listTopics(slot) {
			if v.Matters(topic) {
				list.add(topic.Key(), reason.Mattered, slot)
			}
		}
		if slot.Run != 0 && v.Matters(RunTopic(slot.Run)) {
			list.add(slot.Run, reason.Mattered, slot)
		}
	}
	return list.mutes
}

// A muteList has each key once, with the first slot that has text to name it by.
type muteList struct {
	mutes  []Mute
	listed map[uint32]bool
}

func (l *muteList) add(key uint32, why reason.Reason, slot *Slot) {
	if why == reason.None || l.listed[key] || slot.Text() == "" && key != slot.ID {
		return
	}
	if l.listed == nil {
		l.listed = map[uint32]bool{}
	}
	l.listed[key] = true
	l.mutes = append(l.mutes, Mute{key, why, slot.Text(), document.SectionID(slot.Section)})
}

// listTopics yields those on a slot's list, and on its field in that.
func (k *Knowledge) listTopics(slot *Slot) iter.Seq[Topic] {
	return func(yield func(Topic) bool) {
		if slot.Record == 0 || len(k.Evidence) == 0 {
			return
		}
		list := k.Records[slot.Record-1].List
		if !yield(ListTopic(list)) {
			return
		}
		for _, b := range [...]Behaviour{TracksTime, Renews, Grows} {
			if !yield(Topic{OfField, b, list, slot.Field}) {
				return
			}
		}
	}
}

// Muted returns the foremost reason for which a change of the slot's text may be
// ignored on a visit, through learning or feedback, or None.
func (s *Slot) Muted(v *Visit) reason.Reason {
	h := s.Past
	switch {
	case h == nil || s.Is(Pinned):
		return reason.None
	case h.told.any():
		return reason.Feedback
	case s.numeralsThat(Renews, &s.Now, v) != 0 || s.renewsWords(v):
		return reason.Chaotic
	case v.Muted(s.topic(Reorders)):
		return reason.Order
	case s.Cyclic(v):
		return reason.Cyclic
	case s.numeralsThat(TracksTime, &s.Now, v) != 0:
		return reason.Clock
	case slices.ContainsFunc(h.currencies, func(b Block) bool { return b.Skeleton == s.Now.Skeleton }):
		return reason.Currency
	}
	return reason.None
}

// returnsTooRarely reports whether a slot has come and gone with an entry of a
// listing, and not yet so often that this is muted.
func (k *Knowledge) returnsTooRarely(slot *Slot, v *Visit) bool {
	if slot.Record == 0 || slot.Past == nil || !k.Records[slot.Record-1].IsListed(slot) {
		return false
	}
	hasBeenEmpty := slot.Past.find(0) >= 0
	return slot.Muted(v) == reason.Cyclic && hasBeenEmpty && !slot.LongCyclic(v)
}

// MutedSince lists what is muted, and was not in earlier knowledge.
func (k *Knowledge) MutedSince(earlier *Knowledge) []Mute {
	mutes := k.Muted()
	if len(mutes) == 0 {
		return nil
	}
	had := earlier.listMutes().listed
	return slices.DeleteFunc(mutes, func(m Mute) bool { return had[m.Key] })
}

// MutesUnprovenWords reports whether the slot with a key is muted for new words which
// back-to-back fetches have never shown.
func (k *Knowledge) MutesUnprovenWords(key uint32) bool {
	v, topic := k.lastVisit(), Topic{Scope: OfSlot, Behaviour: Renews, Place: key}
	return v.Muted(topic) && !v.Proven(topic)
}
