package memory

import (
	"slices"

	"github.com/cif/cif/internal/form"
)

// Locate returns a mark, which may be from another page, for each slot that has had its
// edit. Having one of the texts is not enough: another product may have the same price.
func (k *Knowledge) Locate(mark Mark, reader *form.Reader) (marks []Mark) {
	for i := range k.Slots {
		s := &k.Slots[i]
		if s.ID == 0 { // the caller has been shown nothing of it
			continue
		}
		if s.ID == mark.Key || s.hasHad(mark, reader) {
			here := mark
			here.Key = s.ID
			marks = append(marks, here)
		}
	}
	return marks
}

func (s *Slot) hasHad(mark Mark, reader *form.Reader) bool {
	if mark.IsMove {
		return s.Run != 0 && s.Now.Text == mark.After
	}
	return s.Past != nil && s.hasHeld(mark.Before, reader) && s.hasHeld(mark.After, reader)
}

// hasHeld is true of the empty side of an addition or a removal.
func (s *Slot) hasHeld(text string, reader *form.Reader) bool {
	if text == "" || text == s.Text() {
		return true
	}
	block := Block{Reading: reader.Read(text, s.Flags())}
	return slices.Contains(slices.Collect(s.Past.Known), block.Key())
}
