package survey

import "github.com/cif/cif/internal/memory"

// fieldOf returns the list and the field of slot k, with no behaviour.
func (s *Survey) fieldOf(k int) memory.Topic {
	return memory.Topic{Scope: memory.OfField, Place: s.listOf(k), Part: s.Slots[k].Field}
}

// FieldTopic returns the claim that the field of slot k does in all records what it did there.
func (s *Survey) FieldTopic(k int) (topic memory.Topic, has bool) {
	if s.behaviours[k] == 0 {
		return topic, false
	}
	topic = s.fieldOf(k)
	topic.Behaviour = s.behaviours[k]
	return topic, true
}

// surveyFields finds what each field of a lasting record did.
func (s *Survey) surveyFields() {
	changed := s.changedFields()
	if changed == nil {
		return
	}
	contents := s.recordContents()
	s.markStatuses(changed, contents)
	s.behaviours = make(map[int]memory.Behaviour, len(changed))
	for _, k := range changed {
		s.behaviours[k] = s.behaviourOf(k, contents[s.Slots[k].Record])
	}
	for _, k := range s.renewedIDs(changed) {
		s.behaviours[k] = memory.Renews
	}
}

// LearnFields counts the evidence on fields that behave alike in several records.
func (s *Survey) LearnFields() {
	tallies := map[memory.Topic]fieldTally{}
	for k := range s.behaviours {
		topic, has := s.FieldTopic(k)
		fell := !has && memory.CountFell(&s.Changes[k].Was.Now, &s.Slots[k].Now)
		if fell {
			topic = s.fieldOf(k)
			topic.Behaviour = memory.Grows
		}
		switch t := tallies[topic]; {
		case fell:
			tallies[topic] = fieldTally{t.moved, t.fell + 1}
		case has:
			tallies[topic] = fieldTally{t.moved + 1, t.fell}
		}
	}
	for topic, tally := range tallies {
		if tally.shows(topic.Behaviour) {
			s.visit.Observe(topic)
		}
	}
}

// A fieldTally counts the records in which a field showed one behaviour.
type fieldTally struct {
	moved int
	// fell counts those in which a count went down.
	fell int
}

// leastMoved is the fewest records that show a behaviour to be their list's.
const leastMoved = 3

// shows reports whether the tally is evidence for a behaviour of a field.
func (t fieldTally) shows(behaviour memory.Behaviour) bool {
	if behaviour == memory.Renews { // what a machine does to one record's id, it does to the next one's
		return t.moved > 0
	}
	return t.moved >= leastMoved && t.fell == 0
}

// changedFields returns the slots of lasting records that differ from the last capture.
func (s *Survey) changedFields() (changed []int) {
	for k := range s.Slots {
		slot := &s.Slots[k]
		if s.Changes[k].Was.Now.Hash != slot.Now.Hash && s.isLastingField(slot) {
			changed = append(changed, k)
		}
	}
	return changed
}

// isLastingField reports whether a slot is in a record that was there on the last
// visit too, and is not what names it.
func (s *Survey) isLastingField(slot *memory.Slot) bool {
	lasts := slot.Record != 0 && s.Presence[slot.Record].Lasts()
	return lasts && slot.IsContent() && !slot.Is(memory.Pinned|memory.Title)
}
