package engine

import (
	"strings"
	"time"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/judge"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/sections"
	"github.com/cif/cif/internal/survey"
	"github.com/cif/cif/internal/upgrade"
)

// A Visit is one usable capture.
type Visit struct {
	// Document is nil if the capture is the last one over again.
	Document *document.Document
	At       time.Time
	// Repeat marks a fetch made right after the last one.
	Repeat bool
	// Review marks a repeat that has been learned from, and is judged once more in
	// the light of those that followed it.
	Review bool
	// WasAbsent says that the page was known not to be there, so that a first
	// capture is news.
	WasAbsent bool
	// HasSameBytes says that the body is the last one's, however it is read today.
	HasSameBytes bool
}

// A Comparison is a visit that has been judged. Its edits are not yet accepted.
type Comparison struct {
	// Edits are the differences from the accepted version that nothing excuses.
	Edits []edit.Edit
	// Ignored are the differences from the last visit that a rule excuses.
	Ignored []Ignored
	Measures
	// Doubted counts the edits that an upgrade may have caused.
	Doubted int

	engine   *Engine
	before   *memory.Knowledge
	next     memory.Knowledge // without its sections
	visit    memory.Visit
	sections sections.Match
	hash     [32]byte // the same for all visits that have no edits

	// ownsDropped says that next has its own set of dropped items.
	ownsDropped bool
	// rewrite is nil unless the capture changes too many blocks to learn from.
	rewrite memory.Rewrite

	// These are nil if the visit leaves all slots as they are.
	page     *match.Page
	verdicts []judge.Verdict
	list     *edit.List
}

// Compare judges a visit. It leaves k as it is.
func (e *Engine) Compare(k *memory.Knowledge, v Visit) *Comparison {
	c := e.open(k, v)
	old := c.oldSlots(v.Document)
	if v.Document == nil && c.restsOn(old) {
		return c
	}
	c.match(old, v)
	around := survey.New(c.page, &k.Dropped, &c.visit, e.isMajor)
	cases := c.enter(around)

	// What differs between back-to-back fetches is evidence for this very verdict.
	// A change between visits is evidence only for the next.
	if v.Repeat {
		c.learn(around, cases)
	}
	c.verdicts = judge.Page(around, cases, &c.visit)
	if !v.Repeat {
		c.learn(around, cases)
	}

	c.settle(cases)
	c.list = edit.Describe(around, c.verdicts, &c.visit, c.reader(), &e.Edits)
	c.Edits = c.list.Edits
	if c.isUpgrade(v) {
		c.doubt()
	}
	c.listIgnored()
	c.hash = c.stableHash()
	c.measure()
	return c
}

func (e *Engine) open(k *memory.Knowledge, v Visit) *Comparison {
	c := &Comparison{engine: e, before: k, next: *k, hash: k.Stable}
	c.next.Scoring = e.Scoring
	if !v.Repeat || k.Visits == 0 {
		c.next.Visits++
	}
	if doc := v.Document; doc != nil {
		c.next.Reading, c.next.Language = page.Reading, strings.Clone(doc.Page.Language)
		c.next.Feed, c.next.Dialect = doc.Feed, doc.Page.Dialect
	}
	c.visit = memory.Visit{
		Config: &e.learning, Scoring: e.Scoring, Number: c.next.Visits, At: v.At, Last: k.Sections.LastTime(),
		Repeat: v.Repeat, Review: v.Review, Learns: !v.Review && k.Visits > 0 && !c.next.Feed,
	}
	if v.HasSameBytes && c.isUpgrade(v) {
		c.visit.Rereads, c.visit.Learns = true, false
	}
	c.next.Evidence = k.Evidence.Remembered(&c.visit)
	c.visit.Evidence = c.next.Evidence
	c.matchSections(v.Document)
	return c
}

func (c *Comparison) reader() *form.Reader { return c.engine.reader(c.visit.At, c.next.Language) }

func (c *Comparison) matchSections(doc *document.Document) {
	if doc == nil {
		c.sections = c.before.Sections.Match(c.before.Sections.Last())
		return
	}
	summaries := make([]sections.Summary, len(doc.Sections))
	for i := range summaries {
		s := &doc.Sections[i]
		summaries[i] = c.engine.Model.summarize(s, c.engine.watches(s))
	}
	c.sections = c.before.Sections.Match(summaries)
}

// restsOn reports whether seeing the last capture again changes nothing in its
// slots. Most visits end here.
func (c *Comparison) restsOn(slots []memory.Slot) bool {
	if c.visit.Repeat && len(c.visit.Evidence) > 0 {
		return false // it may confirm a change
	}
	for i := range slots {
		if !slots[i].Rests(&c.visit) {
			return false
		}
		c.visit.Anchored = c.visit.Anchored || slots[i].IsContent() && slots[i].Now.Present()
	}
	c.next.Slots = slots
	return true
}

func (c *Comparison) match(old []memory.Slot, v Visit) {
	c.next.Evidence = c.next.Evidence.Clone()
	c.visit.Evidence = c.next.Evidence
	if v.Document == nil {
		c.page = match.Again(old, c.before)
		return
	}
	capture := match.Capture{
		Doc: v.Document, Roles: c.sectionRoles(v.Document), Reader: c.reader(), LastReader: c.engine.LastReader(c.before),
		KeepText: c.engine.KeepText, IsBaseline: c.before.Visits == 0 && !v.WasAbsent, IsUpgrade: c.isUpgrade(v),
	}
	if capture.IsUpgrade {
		old = upgrade.Respell(old, c.before.Reading, match.Compare(nil, nil, capture))
	}
	c.page = match.Compare(old, c.before.Records, capture)
}

func (c *Comparison) sectionRoles(doc *document.Document) []memory.Role {
	roles := make([]memory.Role, len(doc.Sections))
	for i := range roles {
		switch {
		case doc.Hashed, c.before.Sections.Pinned(&c.sections, i):
			roles[i] = memory.Watched | memory.Pinned
		case c.sections.Sections[i].Watched:
			roles[i] = memory.Watched
		}
	}
	return roles
}
