package engine

import (
	"slices"
	"time"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/sections"
)

// A Comparison is a visit that has been judged, and not yet learned from.
type Comparison struct {
	// Edits are the differences from the accepted version that nothing excuses.
	Edits []Edit
	// Ignored are the differences from the last visit that a rule excuses.
	Ignored []Ignored
	Measures

	engine *Engine
	before *Knowledge
	visit  history.Visit
	// doc is what was judged, and successor what takes its place after an
	// upgrade. Either may be nil.
	doc, successor *document.Document
	blocks         []*page.Block    // those of doc
	items          []*document.Item // for each of them, in a feed
	sections       sections.Match

	next  Knowledge // without its sections
	marks []mark    // for each of next.slots

	// size is the length of the watched text, and acceptedSize what it was.
	size, acceptedSize int
	anchored           bool     // some watched block has kept still
	hash               [32]byte // the same for all visits that have no edits
	ownsDropped        bool     // next.dropped is a copy
}

// A mark is what a comparison knows about a slot besides what is stored.
type mark struct {
	was     *history.Slot // on the last visit
	block   int32         // position in the visit, or match.None
	guessed bool
	edit    Kind
}

// noSlot is what a new slot was. Nothing writes to it.
var noSlot history.Slot

// Compare judges a visit. It leaves k as it is.
func (e *Engine) Compare(k *Knowledge, v Visit) *Comparison {
	c := &Comparison{engine: e, before: k, doc: v.Document, next: *k}
	if v.Former != nil {
		c.doc, c.successor = v.Former, v.Document
	}
	if !v.Repeat || k.visits == 0 {
		c.next.visits++
	}
	c.visit = history.Visit{Config: &e.history, Number: c.next.visits, At: v.At, Repeat: v.Repeat}
	c.matchSections()
	c.place(c.oldSlots())
	c.visit.Learns = !c.next.Feed
	c.decide()
	c.listEdits()
	c.hash = c.stableHash()
	c.measure()
	return c
}

func (e *Engine) reader(at time.Time) *form.Reader {
	return &form.Reader{Visit: at, Patterns: e.Patterns, Off: e.Off}
}

func (c *Comparison) matchSections() {
	if c.doc == nil {
		c.sections = c.before.Sections.Match(c.before.Sections.Last())
		return
	}
	summaries := make([]sections.Summary, len(c.doc.Sections))
	for i := range summaries {
		s := &c.doc.Sections[i]
		summaries[i] = c.engine.Model.summarize(s, c.engine.watches(s))
	}
	c.sections = c.before.Sections.Match(summaries)
}

// place puts the visit's blocks in the old slots, or in new ones.
func (c *Comparison) place(old []history.Slot) {
	if c.doc == nil {
		c.keepBlocks(old)
		return
	}
	c.next.Feed, c.next.Edition = c.doc.Feed, page.CurrentEdition
	in := c.fill()
	in.Old, in.Reflows = old, !c.engine.Off.Has(reason.Reflow)
	c.read(in)
	if c.doc.Feed {
		pairs := match.Feed(in)
		c.passOn(in, &pairs)
		c.merge(in, &pairs)
		return
	}
	pairs := match.Page(in)
	c.passOn(in, &pairs)
	c.decideOrder(in, &pairs)
	c.merge(in, &pairs)
}

// keepBlocks fills the slots with what they held.
func (c *Comparison) keepBlocks(old []history.Slot) {
	c.next.slots, c.marks = slices.Clone(old), make([]mark, len(old))
	for k := range old {
		c.marks[k] = mark{was: &old[k], block: match.None}
		c.next.slots[k].Order.Calm(&c.visit)
	}
}

// passOn gives each block's slot what its partner had learned.
func (c *Comparison) passOn(in *match.Input, pairs *match.Pairs) {
	for j, i := range pairs.OldOf {
		if i == match.None {
			continue
		}
		was, slot := &in.Old[i], &in.New[j]
		slot.Past, slot.ID, slot.Order = was.Past, was.ID, was.Order
		slot.Order.Calm(&c.visit)
		if was.Now.Hash == slot.Now.Hash && was.Now.IsRead() {
			slot.Now.Reading = was.Now.Reading // its own, and not that of a twin
		}
	}
}

// merge puts the filled slots in page order, each followed by the slots that
// followed it and are now empty.
func (c *Comparison) merge(in *match.Input, pairs *match.Pairs) {
	count := len(in.New)
	for i := range in.Old {
		if pairs.Emptied(i) {
			count++
		}
	}
	slots := in.New[:0]
	if count > len(in.New) {
		slots = make([]history.Slot, 0, count)
	}
	c.marks = make([]mark, 0, count)
	addEmptyAfter := func(i int) {
		for i++; i < len(in.Old) && pairs.NewOf[i] == match.None; i++ {
			if was := &in.Old[i]; pairs.Emptied(i) {
				slots = append(slots, history.Slot{Place: was.Place, Past: was.Past, ID: was.ID})
				c.marks = append(c.marks, mark{was: was, block: match.None})
			}
		}
	}
	addEmptyAfter(-1)
	for j, i := range pairs.OldOf {
		m := mark{was: &noSlot, block: int32(j), guessed: pairs.Ties[j] == match.Guessed}
		switch {
		case i != match.None:
			m.was = &in.Old[i]
		case pairs.Ties[j] == match.Reflow:
			m.was = &in.New[j]
			c.ignore(reason.Reflow, &history.Block{}, &in.New[j].Now)
		case c.before.visits == 0: // the first visit has no edits
			m.was = &in.New[j]
		}
		slots, c.marks = append(slots, in.New[j]), append(c.marks, m)
		if i != match.None {
			addEmptyAfter(i)
		}
	}
	c.next.slots = slots
}
