package slot

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// A Step is a visit that has been judged, and not yet committed.
type Step struct {
	// Edits are the differences from the accepted version that nothing excuses.
	Edits []Edit
	// Ignored are the differences from the last visit that a rule excuses.
	Ignored []Ignored
	// Size is the length of the watched text, and AcceptedSize what it was.
	Size, AcceptedSize int
	// Anchored reports whether some watched block has kept still.
	Anchored bool
	// Hash is the same for all visits that have no edits.
	Hash [32]byte

	cfg    *Config
	visit  Visit
	count  int32 // the visit's number
	next   Model
	reader form.Reader
	marks  []mark // for each of next.slots

	ownsDropped bool // next.dropped is a copy
}

// A mark is what a step knows about a slot besides what the model keeps.
type mark struct {
	was     *slot // nil for a new slot
	block   int32 // position in the visit, or none
	guessed bool
	edit    Kind
}

// Step judges a visit. It leaves m as it is.
func (m *Model) Step(cfg *Config, v Visit) *Step {
	s := &Step{cfg: cfg, visit: v, count: m.visits, next: *m}
	s.reader = form.Reader{Visit: v.At, Patterns: cfg.Patterns, Off: cfg.Off}
	if !v.Repeat || m.visits == 0 {
		s.count++
	}
	s.next.visits, s.next.rules = s.count, cfg.Rules
	old := m.slots
	if m.rules != cfg.Rules {
		old = s.reread(old)
	}
	if v.Same {
		s.stay(old)
	} else {
		s.next.feed = v.Feed
		s.advance(old)
	}
	s.judge(m.visits == 0)
	s.Hash = s.stableHash(m)
	return s
}

// An Outcome is what the caller does with a step's edits.
type Outcome uint8

// The outcomes.
const (
	Accept Outcome = iota // they are reported, and become the accepted version
	Defer                 // they are too small: edits add up, and moves are let go
	Hold                  // the verdict waits for another fetch
)

// Commit returns the model after the step, which must not be used again.
func (s *Step) Commit(o Outcome) *Model {
	next := s.next
	kept := next.slots[:0]
	for k := range next.slots {
		sl := &next.slots[k]
		if edit := s.marks[k].edit; o == Accept && edit != 0 && edit != Moved {
			sl.past.accept(&sl.now)
		}
		sl.order.pending = sl.order.pending && o == Hold
		if sl.now.present() || sl.past != nil {
			kept = append(kept, *sl)
		}
	}
	if next.slots = limitEmpty(kept); o == Accept || len(s.Edits) == 0 {
		next.stable = s.Hash
	}
	return &next
}

// maxEmpty bounds the empty slots that wait for their block to return.
const maxEmpty = 64

// limitEmpty drops the empty slots past maxEmpty, the longest empty first.
func limitEmpty(slots []slot) []slot {
	spare := func(s *slot) bool { return !s.now.present() && !s.past.accepted.present() && !s.past.told.any() }
	var times []int32
	for i := range slots {
		if spare(&slots[i]) {
			times = append(times, slots[i].past.changedAt)
		}
	}
	if len(times) <= maxEmpty {
		return slots
	}
	slices.Sort(times)
	cutoff := times[len(times)-maxEmpty-1]
	return slices.DeleteFunc(slots, func(s slot) bool { return spare(&s) && s.past.changedAt <= cutoff })
}

// reread applies new rules to the blocks that were read by the old.
func (s *Step) reread(old []slot) []slot {
	old = slices.Clone(old)
	for i := range old {
		sl := &old[i]
		if sl.past != nil {
			sl.past = sl.past.clone()
		}
		for v := range sl.values() {
			if v.text != "" && v.Skeleton != 0 {
				s.reader.Visit = v.Get().Time()
				v.Reading = s.reader.Read(v.text, sl.Role.flags())
			}
		}
	}
	s.reader.Visit = s.visit.At
	return old
}

// stay fills the slots with what they held.
func (s *Step) stay(old []slot) {
	s.next.slots, s.marks = slices.Clone(old), make([]mark, len(old))
	for k := range old {
		s.marks[k] = mark{was: &old[k], block: none}
		s.next.slots[k].order.calm(s.count, s.cfg.CalmAfter)
	}
}

// advance fills the slots with the visit's blocks.
func (s *Step) advance(old []slot) {
	m := s.read(old)
	if s.visit.Feed {
		m.matchFeed()
	} else {
		m.matchPage(!s.cfg.Off.Has(reason.Reflow))
	}
	for j, i := range m.oldOf {
		if i != none {
			sl := &m.next[j]
			sl.past, sl.id, sl.order = old[i].past, old[i].id, old[i].order
			sl.order.calm(s.count, s.cfg.CalmAfter)
			if was := &old[i].now; was.hash == sl.now.hash && was.Skeleton != 0 {
				sl.now.Reading = was.Reading // its own, and not that of a twin
			}
		}
	}
	if !s.visit.Feed {
		s.judgeOrder(m)
	}
	s.merge(m)
}

// read makes a slot for each block. Only watched text that is new gets read:
// the rest has its reading from the last visit.
func (s *Step) read(old []slot) *matcher {
	blocks := s.visit.Blocks
	hashes := make([]uint64, 2*len(old)+len(blocks))
	oldID, newID := hashes[len(old):2*len(old)], hashes[2*len(old):]
	for i := range old {
		hashes[i] = old[i].now.identity(old[i].is(Watched))
		oldID[i] = old[i].now.id()
	}
	index := align.NewIndex(hashes[:len(old)])
	next := make([]slot, len(blocks))
	for j := range blocks {
		b, sl := &blocks[j], &next[j]
		sl.Place, sl.item = b.Place, b.Item
		sl.now = value{hash: b.Hash, size: int32(len(b.Text)), target: b.TargetHash}
		if s.cfg.KeepText {
			sl.now.text = b.Text
		}
		watched := sl.is(Watched)
		i := index.Find(sl.now.identity(watched))
		if i == none {
			i = index.Find(sl.now.identity(!watched))
		}
		if i != none {
			sl.now.Reading = old[i].now.Reading
		}
		if newID[j] = sl.now.id(); watched && sl.now.Skeleton == 0 {
			if sl.now.Reading = s.reader.Read(b.Text, b.Flags); i == none {
				newID[j] = sl.now.id()
			}
		}
	}
	return newMatcher(old, next, blocks, oldID, newID)
}

// identity tells a block in the content from its twin in a menu.
func (v *value) identity(watched bool) uint64 {
	if watched {
		return v.hash | 1<<63
	}
	return v.hash
}

// id is the hash by which blocks are aligned. Only a block with noise in it
// goes by its key, so that the id of the others holds whether read or not.
func (v *value) id() uint64 {
	if v.Values != nil && v.Noise != (form.Values{}).Noise {
		return v.key()
	}
	return v.hash
}

// merge puts the filled slots in page order, each followed by the slots that
// followed it and are now empty.
func (s *Step) merge(m *matcher) {
	size := len(m.next)
	for i := range m.old {
		if m.freeOld(i) {
			size++
		}
	}
	slots := m.next[:0]
	if size > len(m.next) {
		slots = make([]slot, 0, size)
	}
	s.marks = make([]mark, 0, size)
	emptyAfter := func(i int) {
		for i++; i < len(m.old) && m.newOf[i] == none; i++ {
			if was := &m.old[i]; m.freeOld(i) {
				slots = append(slots, slot{Place: was.Place, past: was.past, id: was.id})
				s.marks = append(s.marks, mark{was: was, block: none})
			}
		}
	}
	emptyAfter(-1)
	for j, i := range m.oldOf {
		slots = append(slots, m.next[j])
		s.marks = append(s.marks, mark{block: int32(j), guessed: m.ties[j] == guessed})
		switch mk := &s.marks[len(s.marks)-1]; {
		case i != none:
			mk.was = &m.old[i]
			emptyAfter(i)
		case m.ties[j] == reflow:
			mk.was = &m.next[j]
			s.ignore(reason.Reflow, &value{}, &mk.was.now)
		}
	}
	s.next.slots = slots
}
