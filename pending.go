package cif

import (
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/visual"
)

// A pending is a document that has been compared with a state. Its result
// depends on how it is finished.
type pending struct {
	*settings
	state State
	doc   *Document
	// comparison is nil if the document is unusable, and fault then says why.
	comparison *engine.Comparison
	fault      Fault
	// finding is set by pictureFinding.
	finding *visual.Finding
	// isNewVersion is set by finish if it accepts a change, whether or not that
	// meets the conditions.
	isNewVersion bool
}

// compare compares a document with a state, and asks whether it is usable.
func (d *Detector) compare(s State, doc *Document) *pending {
	p := d.compareText(s, doc)
	if s.saw(doc) {
		return p
	}
	p.fault = Fault(doc.content.Check(p.healthHistory(), doc.capture.Rendered))
	if p.fault != "" {
		p.comparison = nil
	}
	return p
}

func (d *Detector) compareText(s State, doc *Document) *pending {
	if s.hasBaseline() {
		doc = doc.inDialectOf(s.known)
	}
	p := &pending{settings: d.settings, state: s, doc: doc}
	nothing := &engine.Knowledge{}
	switch {
	case !s.hasBaseline():
		first := doc.visit()
		first.WasAbsent = p.appears()
		p.comparison = d.engine.Compare(nothing, first)
	case p.renews():
		p.comparison = d.engine.Compare(s.known, doc.visit())
	case s.saw(doc) || s.readsAs(doc):
		p.comparison = d.engine.Compare(s.known, doc.occasion())
	default:
		p.comparison = d.engine.Compare(s.known, doc.visit())
	}
	return p
}

// appears reports whether the document is of a page that was known not to be there.
// So is one that was refused for what it said, until someone edited it.
func (p *pending) appears() bool {
	s := &p.state
	return !s.hasBaseline() && (s.absent || s.health.Refused() && s.health.Edited(p.doc.content.Health))
}

// renews reports whether the document was read from another source, or under
// another selection, than the baseline.
func (p *pending) renews() bool {
	return p.state.hasBaseline() && p.state.fingerprint != p.doc.fingerprint
}

// healthHistory says how the document compares with the last usable one.
func (p *pending) healthHistory() health.History {
	s, content := &p.state, p.doc.content
	turnover := p.comparison.Turnover()
	h := health.History{
		Size: s.size, Lost: turnover.Lost, Gained: turnover.Gained,
		WasComplete: s.complete, Collapses: s.collapses, Memory: s.health,
	}
	editsAreOfAnotherPart := content.Selected || s.fingerprint != p.doc.fingerprint
	if content.Health != nil && editsAreOfAnotherPart {
		h.Lost, h.Gained = max(s.size-content.Health.Size, 0), 0
	}
	return h
}

// An ending is what becomes of a pending document's edits.
type ending uint8

const (
	decide ending = iota // report the edits if they are enough
	adopt                // take the document as the baseline, edits and all
	wait                 // learn, and leave the edits for the next capture
)

// finish returns the result and the next state. Call it once.
func (p *pending) finish(how ending) (Result, State) {
	if p.comparison == nil {
		return p.refuse()
	}
	s, outcome := p.state, p.outcome(how)
	next := s
	r, edits := p.result(p.comparison, outcome == engine.Accept)
	next.visual = p.comparePictures(&r, how)
	p.isNewVersion = r.Changed
	failing, offers := p.applyOffers(&r, edits, how != wait)
	p.listEdits(&r, p.comparison, edits, failing)
	switch {
	case p.appears():
	case !s.hasBaseline():
		r.Type = TypeInitial
	case p.renews() && s.body == p.doc.body:
		offer := r.Offer
		r = newResult(TypeUnchanged)
		r.Offer = offer
	case p.renews():
		r.Changed, r.Type, r.Importance = false, TypeRebaselined, ""
	}
	r.Time, next.offers = p.doc.capture.Time, offers
	next.known, next.stableHash = p.comparison.Learn(outcome)
	next.opts, next.unusable, next.collapses = &p.opts, 0, 0
	next.health = s.health.After(p.doc.content.Health, "")
	if !s.saw(p.doc) {
		next.remember(p.doc)
	} else if p.doc.capture.Status != statusNotModified {
		next.body = p.doc.body // it may differ in what nobody reads
	}
	next.absent = false
	r.setHashes(next.contentHash, next.stableHash)
	if p.comparison.SawChange() || p.doc.picture != nil {
		r.Muted = next.mutedSince(s)
	}
	return r, next
}

func (p *pending) outcome(how ending) engine.Outcome {
	switch {
	case how == adopt || p.renews():
		return engine.Accept
	case how == wait:
		return engine.Hold
	}
	return p.comparison.Outcome()
}

// refuse finishes an unusable document.
func (p *pending) refuse() (Result, State) {
	r := newResult(TypeUnusable)
	r.Fault, r.Detail, r.Time = p.fault, p.doc.content.Detail, p.doc.capture.Time
	next := p.state
	next.unusable++
	if !next.hasBaseline() && (p.fault == FaultNoMatch || p.doc.capture.absent()) {
		next.absent = true
	}
	next.health = next.health.After(p.doc.content.Health, health.Fault(p.fault))
	if p.fault == FaultCollapsed {
		next.collapses++
	}
	return r, next
}
