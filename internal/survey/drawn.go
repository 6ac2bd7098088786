package survey

import (
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/memory"
)

// A list that is replaced on every visit may be a row of suggestions, or today's menu.
// It may be muted whole only if it is beside the point of the page.

func (s *Survey) surveyTurnovers() {
	s.turnovers = s.measureTurnovers()
	drawnSize := 0
	for list, t := range s.turnovers {
		t.isDrawn = t.looksDrawn() || t.came+t.went > 0 && s.visit.Muted(memory.ListTopic(list))
		if t.isDrawn {
			drawnSize += t.size
		}
	}
	for list, t := range s.turnovers {
		topic := memory.ListTopic(list)
		if !s.visit.Anchored || !t.isDrawn && !s.visit.Seen(topic) {
			continue
		}
		// Repeats that differ prove more than a grade, unless the list is most of the page.
		isProven := s.visit.Repeat || s.visit.Proven(topic)
		t.isMinor = isProven && 2*max(drawnSize, t.size) <= s.Size || t.isTeasers() && s.isGradedMinor(list)
	}
}

// titleBits is the binary logarithm of the length of a usual title.
const titleBits = 5

// isGradedMinor reports whether a new entry of a list is a minor edit.
func (s *Survey) isGradedMinor(list uint32) bool {
	core := s.Core()
	signs := grade.Signs{grade.Always: 1, grade.Length: titleBits}
	signs[grade.Far] = uint8(core.listDistance(s, list))
	signs[grade.FarAround] = signs[grade.Far]
	return core.suggestions[list] || list != core.mainList && !s.grader(&signs)
}

// LearnLists counts the evidence on the turnover and the order of lists.
func (s *Survey) LearnLists() {
	for list, t := range s.turnovers {
		if topic := memory.ListTopic(list); t.isDrawn {
			s.visit.Observe(topic)
			if !t.isMinor {
				s.visit.KeepUnmuted(topic)
			}
		}
	}
	s.learnOrder()
}

// DrawnLists returns, for each slot, the key of the mute on a whole list that covers
// it, or zero. It returns nil if there is none.
func (s *Survey) DrawnLists() []uint32 {
	byRecord, anyIsMuted := make([]uint32, len(s.Records)+1), false
	for r := 0; r < len(s.Records) && len(s.visit.Evidence) > 0; r++ {
		record := &s.Records[r]
		topic, t := memory.ListTopic(record.List), s.turnovers[record.List]
		byRecord[r+1] = byRecord[record.Parent]
		if (t == nil || t.isMinor) && s.visit.Muted(topic) {
			byRecord[r+1], anyIsMuted = topic.Key(), true
		}
	}
	if !anyIsMuted {
		return nil
	}
	keys := make([]uint32, len(s.Slots))
	for k := range keys {
		keys[k] = byRecord[s.Slots[k].Record]
	}
	for k := range len(keys) - 1 {
		if keys[k] == 0 && keys[k+1] != 0 && s.isLabel(k, keys) {
			keys[k] = keys[k+1]
		}
	}
	return keys
}

// labelWords is the most words in the label of a list.
const labelWords = 3

// isLabel reports whether slot k holds a few plain words, such as "See more", that
// are there just when the muted list after them is.
func (s *Survey) isLabel(k int, keys []uint32) bool {
	words, now := s.Changes[k].Was.Accepted(), &s.Slots[k].Now
	if words.Present() == now.Present() {
		return false
	}
	if now.Present() {
		words = now
	}
	listIsThere := false
	for next := k + 1; next < len(keys) && keys[next] != 0; next++ {
		listIsThere = listIsThere || s.Slots[next].Now.Present()
	}
	return words.Values == nil && words.Words <= labelWords && listIsThere == now.Present()
}

// isThePoint reports whether a slot names an entry of a list that the page is for,
// most of whose entries have just been replaced. A run of headings is such a list.
func (s *Survey) isThePoint(slot *memory.Slot) bool {
	if slot.Record == 0 {
		return slot.Is(memory.Heading) && s.headingsTurn
	}
	t := s.turnovers[s.Records[slot.Record-1].List]
	return slot.Is(memory.Title) && t != nil && !t.isMinor && t.isReplaced()
}
