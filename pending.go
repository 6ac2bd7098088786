package cif

import (
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/health"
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
}

func (d *Detector) compare(s State, doc *Document) *pending {
	p := &pending{settings: d.settings, state: s, doc: doc}
	sameAgain := engine.Visit{At: doc.capture.Time, Repeat: doc.capture.Repeat}
	if s.saw(doc) {
		p.comparison = d.engine.Compare(s.known, sameAgain)
		return p
	}
	known := s.known
	if known == nil {
		known = &engine.Knowledge{}
	}
	var comparison *engine.Comparison
	switch {
	case p.renews():
		comparison = d.engine.Compare(known, doc.visit(&engine.Knowledge{}))
	case s.digest == doc.content.Digest && !doc.content.Feed && !s.outdated(): // only markup differs
		comparison = d.engine.Compare(known, sameAgain)
	default:
		comparison = d.engine.Compare(known, doc.visit(known))
	}
	p.fault = Fault(doc.content.Check(p.healthHistory(comparison), doc.capture.Rendered))
	if p.fault == "" {
		p.comparison = comparison
	}
	return p
}

// renews reports whether the document was read from another source, or under
// another selection, than the baseline.
func (p *pending) renews() bool {
	return p.state.hasBaseline() && p.state.fingerprint != p.doc.fingerprint
}

// healthHistory says how the document compares with the last usable one.
func (p *pending) healthHistory(c *engine.Comparison) health.History {
	s, content := &p.state, p.doc.content
	h := health.History{Size: s.size, Lost: c.Turnover().Lost, WasComplete: s.complete, Collapses: s.collapses}
	editsAreOfAnotherPart := content.Selected || s.fingerprint != p.doc.fingerprint
	if content.Health != nil && editsAreOfAnotherPart {
		h.Lost = max(s.size-content.Health.Size, 0)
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
	r := p.result(p.comparison, outcome == engine.Accept)
	switch {
	case !s.hasBaseline():
		r.Type = TypeInitial
	case p.renews() && s.body == p.doc.body:
		r = newResult(TypeUnchanged)
	case p.renews():
		r.Changed, r.Type = false, TypeRebaselined
	}
	next := s
	next.visual = p.comparePictures(&r, how)
	next.known, next.stableHash = p.comparison.Learn(outcome)
	next.opts, next.unusable, next.collapses = &p.opts, 0, 0
	if !s.saw(p.doc) {
		next.remember(p.doc)
	}
	r.setHashes(next.contentHash, next.stableHash)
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
	r.Fault, r.Detail = p.fault, p.doc.content.Detail
	next := p.state
	next.unusable++
	if p.fault == FaultCollapsed {
		next.collapses++
	}
	return r, next
}
