package memory

import (
	"iter"
	"maps"
	"slices"

	"github.com/cif/cif/internal/form"
)

// A wish is the caller's word that a place matters. It is watched and major from then
// on, and the rule that last silenced it does so no more.

// Unmute returns knowledge without the mute that has the key, and in which that
// is not learned again. It returns false if there is no such mute.
func (k *Knowledge) Unmute(key uint32) (*Knowledge, bool) {
	if !slices.ContainsFunc(k.Muted(), func(m Mute) bool { return m.Key == key }) {
		return nil, false
	}
	next := k.clone()
	v := next.lastVisit()
	for i := range next.Slots {
		slot := &next.Slots[i]
		isNamed := slot.ID == key
		for topic := range k.listTopics(slot) {
			if topic.Key() != key {
				continue
			}
			next.Evidence[topic] = Evidence{wish: matters}
			isNamed = slot.Now.Present() || slot.Accepted().Present() // it may have learned the same on its own
			if topic.Scope == OfList {
				delete(next.Evidence, RunTopic(slot.Run))
			}
		}
		if isNamed && slot.Past != nil {
			slot.unmute(v)
		}
		if slot.Run == key {
			next.Evidence[RunTopic(key)] = Evidence{wish: matters}
		}
	}
	return next, true
}

// unmute forgets what the slot has learned or was told of its text, and keeps it
// from learning more. What it holds now becomes the accepted block, so that the
// next change alerts, and not the call itself.
func (s *Slot) unmute(v *Visit) {
	h := s.Past
	s.Past = &History{changedAt: v.Number, unmuted: true, gone: h.gone, known: slices.Clone(h.known)}
	s.Past.accept(&s.Now)
	for topic := range s.ownTopics() {
		delete(v.Evidence, topic)
	}
}

// ownTopics yields those on the slot, and on its tokens.
func (s *Slot) ownTopics() iter.Seq[Topic] {
	topics := []Topic{s.topic(Flips), s.topic(Renews), s.topic(Reorders)}
	for i := range s.Now.Get().Numerals {
		topics = append(topics, s.token(i, Renews), s.token(i, TracksTime))
	}
	return slices.Values(topics)
}

// Wish returns knowledge with a wish for what has the key: a mute, or the place of
// an edit or of something ignored. It returns false if nothing has. k must hold text.
func (k *Knowledge) Wish(key uint32, reader *form.Reader) (*Knowledge, bool) {
	next, found := k.Unmute(key)
	if !found {
		next, found = k.clone(), slices.ContainsFunc(k.Wishes(), func(m Mute) bool { return m.Key == key })
	}
	for i := range next.Slots {
		if slot := &next.Slots[i]; key != 0 && slot.ID == key {
			found = true
			slot.wish(reader, next.lastVisit())
		}
	}
	return next, found
}

func (s *Slot) wish(reader *form.Reader, v *Visit) {
	h := s.ownHistory(&s.Now, v)
	if !s.IsContent() {
		if s.Now.Present() {
			s.Now.Reading = reader.Read(s.Now.Text, s.Flags())
		}
		h.accept(&s.Now) // the call itself raises no alert
	}
	h.unmuted = true
	s.Role |= Mattered
	if s.Is(Masked) {
		s.Role |= Pinned
	}
}

// Withdraw returns knowledge without the wish that has the key, or false if there is none.
func (k *Knowledge) Withdraw(key uint32) (*Knowledge, bool) {
	if !slices.ContainsFunc(k.Wishes(), func(m Mute) bool { return m.Key == key }) {
		return nil, false
	}
	next := k.clone()
	maps.DeleteFunc(next.Evidence, func(t Topic, e Evidence) bool { return e.wish == matters && t.Key() == key })
	for i := range next.Slots {
		if slot := &next.Slots[i]; slot.ID == key {
			slot.withdraw(next.lastVisit())
		}
	}
	return next, true
}

func (s *Slot) withdraw(v *Visit) {
	if s.Is(Mattered) {
		s.Role &^= Mattered | Pinned
		s.ownHistory(&s.Now, v).unmuted = false
	}
}

// Pin returns knowledge in which the blocks of the named section are watched
// and never muted, or false if the last capture had no such section.
func (k *Knowledge) Pin(section string) (*Knowledge, bool) {
	table, id, found := k.Sections.Pin(section)
	if !found {
		return nil, false
	}
	next := k.clone()
	next.Sections = table
	for i := range next.Slots {
		if s := &next.Slots[i]; s.Section == uint32(id) && !s.Is(Excluded) {
			if !s.Is(Watched) && s.Now.Present() {
				s.Past = nil // the call itself raises no alert
			}
			s.Role = s.Role&^Rotates | Watched | Pinned
		}
	}
	return next, true
}
