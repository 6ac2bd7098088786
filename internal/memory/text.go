package memory

import (
	"iter"
	"time"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/page"
)

// blocks yields every block that the slot holds.
func (s *Slot) blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		if !yield(&s.Now) || s.Past == nil || !yield(&s.Past.accepted) || !yield(&s.Past.gone) {
			return
		}
		for i := range s.Past.currencies {
			if !yield(&s.Past.currencies[i]) {
				return
			}
		}
	}
}

// storesText reports whether a block's text is stored. An accepted block that
// the slot still holds is not stored twice.
func (s *Slot) storesText(b *Block) bool {
	return b.Present() && (b == &s.Now || b.Hash != s.Now.Hash)
}

// AppendText appends the text that Code leaves out, a line for each block.
func (k *Knowledge) AppendText(text []byte) []byte {
	for i := range k.Slots {
		for b := range k.Slots[i].blocks() {
			if k.Slots[i].storesText(b) {
				text = append(append(text, b.Text...), '\n')
			}
		}
	}
	return appendRecordText(text, k.Records)
}

// SetText gives knowledge that was just read the text of AppendText, and reports whether it fits.
func (k *Knowledge) SetText(text string) (fits bool) {
	for i := range k.Slots {
		s := &k.Slots[i]
		for b := range s.blocks() {
			if !s.storesText(b) {
				b.Text = s.Now.Text[:min(len(s.Now.Text), int(b.Size))]
			} else if text, fits = b.takeText(text); !fits {
				return false
			}
		}
	}
	if text, fits = setRecordText(k.Records, text); !fits {
		return false
	}
	for _, b := range k.hidden {
		if text, fits = b.takeText(text); !fits {
			return false
		}
		k.Slots = append(k.Slots, Slot{Now: b, Place: Place{Role: Hidden}})
	}
	k.hidden = nil
	return text == ""
}

// takeText gives the block the first line of text, if that is its own.
func (b *Block) takeText(text string) (rest string, fits bool) {
	if int(b.Size) >= len(text) || page.Hash(text[:b.Size]) != b.Hash {
		return text, false
	}
	b.Text = text[:b.Size]
	return text[b.Size+1:], true
}

// Reread applies the reader's rules to blocks that were read by others. text
// gives that of a block, or "" if it is not known. last is the time of the
// last visit.
func (s *Slot) Reread(reader *form.Reader, text func(*Block) string, last time.Time) {
	if s.Past != nil {
		s.Past = s.Past.clone()
	}
	for b := range s.blocks() {
		words := text(b)
		if words == "" || !b.IsRead() {
			continue
		}
		old := b.Get()
		reader.Visit = last
		if old.ReadAt != 0 {
			reader.Visit = old.Time()
		}
		b.Reading = reader.Read(words, s.Flags())
		keepKinds(b.Values, old)
	}
}

// keepKinds gives newly read values what the visits have shown of the old: a
// date that has stood still is no clock, whatever day it is read on.
func keepKinds(v, old *form.Values) {
	if v == nil || len(v.Numerals) != len(old.Numerals) {
		return
	}
	v.Ticking = old.Ticking
	for i, n := range old.Numerals {
		stoodStill := n.Kind == form.Figure || n.Kind == form.Dated
		if now := &v.Numerals[i]; stoodStill && now.Hash == n.Hash && now.Kind >= form.Today {
			now.Kind = n.Kind
		}
	}
}
