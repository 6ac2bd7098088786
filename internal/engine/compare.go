package engine

import (
	"time"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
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
	visit  memory.Visit
	// doc is what was judged, and successor what takes its place after an
	// upgrade. Either may be nil.
	doc, successor *document.Document
	blocks         []*page.Block // those of doc
	sections       sections.Match

	next  Knowledge // without its sections
	marks []mark    // for each of next.slots
	lists listFacts
	feed  feedFacts
	// isBaseline says that the visit is the first, and has no edits.
	isBaseline bool
	// atRest says that the visit leaves all slots as they are, so that there are no marks.
	atRest bool

	// size is the length of the watched text, and acceptedSize what it was.
	size, acceptedSize int
	hash               [32]byte // the same for all visits that have no edits
}

// A mark is what a comparison knows about a slot besides what is stored.
type mark struct {
	was *memory.Slot // on the last visit
	// from is the position of was, and block that of the block in the visit. Either
	// may be match.None.
	from, block int32
	guessed     bool
	edit        Kind
	// ignored is why the slot's difference from the last visit is no edit, and
	// muteKey names that mute if it is not the slot's own.
	ignored    reason.Reason
	muteKey    uint32
	motion     memory.Motion
	isStatus   bool // see markStatuses
	inRotation bool // in a list that is muted whole
}

// noSlot is what a new slot was. Nothing writes to it.
var noSlot memory.Slot

// Compare judges a visit. It leaves k as it is.
func (e *Engine) Compare(k *Knowledge, v Visit) *Comparison {
	c := &Comparison{engine: e, before: k, doc: v.Document, next: *k}
	if v.Former != nil {
		c.doc, c.successor = v.Former, v.Document
	}
	if !v.Repeat || k.visits == 0 {
		c.next.visits++
	}
	c.isBaseline = k.visits == 0 && !v.WasAbsent
	c.visit = memory.Visit{
		Config: &e.learning, Number: c.next.visits, At: v.At, Last: k.Sections.LastTime(),
		Repeat: v.Repeat, Review: v.Review, Learns: !v.Review && k.visits > 0,
	}
	c.matchSections()
	old := c.oldSlots()
	if c.doc == nil && c.restsOn(old) {
		c.hash = k.stable
		return c
	}
	c.place(old)
	c.decide()
	c.listEdits()
	c.gradeEdits()
	c.listIgnored()
	c.hash = c.stableHash()
	c.measure()
	return c
}

// restsOn reports whether seeing the last capture again changes nothing in its
// slots. Most visits end here.
func (c *Comparison) restsOn(slots []memory.Slot) bool {
	if len(c.before.lessons) > 0 {
		return false
	}
	for i := range slots {
		if !slots[i].Rests(&c.visit) {
			return false
		}
		c.visit.Anchored = c.visit.Anchored || slots[i].IsContent() && slots[i].Now.Present()
	}
	c.next.slots, c.atRest = slots, true
	return true
}

func (e *Engine) reader(at time.Time, language string) *form.Reader {
	return &form.Reader{Visit: at, Patterns: e.Patterns, Off: e.Off, Language: language}
}

func (c *Comparison) reader() *form.Reader { return c.engine.reader(c.visit.At, c.next.language) }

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
