package detect

import (
	"strings"

	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/visual"
)

// A Pending is a document that has been compared with a state. Its result
// depends on how it is finished.
type Pending struct {
	*Settings
	State State
	Doc   *Document
	// Comparison is nil if the document is unusable, and fault then says why.
	Comparison *engine.Comparison
	fault      health.Fault
	// finding is set by pictureFinding.
	finding *visual.Finding
	// IsNewVersion is set by Finish if it accepts a change, whether or not that
	// meets the conditions.
	IsNewVersion bool
}

// Compare compares a document with a state, and asks whether it is usable.
func (d *Detector) Compare(s State, doc *Document) *Pending {
	p := d.compareText(s, doc)
	if s.saw(doc) {
		return p
	}
	p.fault = doc.Content.Check(p.healthHistory(), doc.Capture.Rendered)
	if p.fault != "" {
		p.Comparison = nil
	}
	return p
}

func (d *Detector) compareText(s State, doc *Document) *Pending {
	if s.HasBaseline() {
		doc = doc.inDialectOf(s.Known)
	}
	p := &Pending{Settings: d.Settings, State: s, Doc: doc}
	nothing := &memory.Knowledge{}
	switch {
	case !s.HasBaseline():
		first := doc.visit()
		first.WasAbsent = p.appears()
		p.Comparison = d.Engine.Compare(nothing, first)
	case p.Renews():
		p.Comparison = d.Engine.Compare(s.Known, doc.visit())
	case s.saw(doc) || s.readsAs(doc):
		p.Comparison = d.Engine.Compare(s.Known, doc.occasion())
	default:
		next := doc.visit()
		next.HasSameBytes = s.body == doc.body
		p.Comparison = d.Engine.Compare(s.Known, next)
	}
	return p
}

// appears reports whether the document is of a page that was known not to be there.
// So is one that was refused for what it said, until someone edited it.
func (p *Pending) appears() bool {
	s := &p.State
	return !s.HasBaseline() && (s.absent || s.health.Refused() && s.health.Edited(p.Doc.Content.Health))
}

// Renews reports whether the document was read from another source, or under
// another selection, than the baseline.
func (p *Pending) Renews() bool {
	return p.State.HasBaseline() && p.State.fingerprint != p.Doc.fingerprint
}

// healthHistory says how the document compares with the last usable one.
func (p *Pending) healthHistory() health.History {
	s, content := &p.State, p.Doc.Content
	turnover := p.Comparison.Turnover()
	h := health.History{
		Size: s.size, Lost: turnover.Lost, Gained: turnover.Gained,
		WasComplete: s.complete, Collapses: s.collapses, Memory: s.health,
	}
	editsAreOfAnotherPart := content.Selected || s.fingerprint != p.Doc.fingerprint
	if content.Health != nil && editsAreOfAnotherPart {
		h.Lost, h.Gained = max(s.size-content.Health.Size, 0), 0
	}
	return h
}

// An Ending is what becomes of a pending document's edits.
type Ending uint8

// The endings.
const (
	Decide Ending = iota // report the edits if they are enough
	Adopt                // take the document as the baseline, edits and all
	Wait                 // learn, and leave the edits for the next capture
)

// Finish returns the result and the next state. Call it once.
func (p *Pending) Finish(how Ending) (Result, State) {
	if p.Comparison == nil {
		return p.refuse()
	}
	s, outcome := p.State, p.outcome(how)
	next := s
	r, edits := resultOf(p.Comparison, outcome == engine.Accept)
	next.visual = p.comparePictures(&r, how)
	p.IsNewVersion = r.Changed
	failing, offers := p.applyOffers(&r, edits, how != Wait)
	r.keepPassing(edits, failing)
	announce(r.Edits, &p.Doc.Content.Page, offers.reader)
	if detail := p.Comparison.Detail(); detail != "" && r.Changed {
		r.Detail = strings.TrimSuffix(detail+"; "+r.Detail, "; ")
	}
	switch {
	case p.appears():
	case !s.HasBaseline():
		r.Type = TypeInitial
	case p.Renews() && s.body == p.Doc.body:
		offer := r.Offer
		r = Result{Type: TypeUnchanged}
		r.Offer = offer
	case p.Renews():
		r.Changed, r.Type = false, TypeRebaselined
	}
	r.Time, next.offers = p.Doc.Capture.Time, offers
	next.Known, next.stableHash = p.Comparison.Learn(outcome)
	next.Recipe, next.Unusable, next.collapses = p.Recipe, 0, 0
	next.health = s.health.After(p.Doc.Content.Health, "")
	if !s.saw(p.Doc) {
		next.remember(p.Doc)
	} else if p.Doc.Capture.Status != StatusNotModified {
		next.body = p.Doc.body // it may differ in what nobody reads
	}
	next.absent = false
	r.SetHashes(next)
	if p.Comparison.SawChange() || p.Doc.picture != nil {
		r.Muted = next.MutedSince(s)
	}
	return r, next
}

func (p *Pending) outcome(how Ending) engine.Outcome {
	switch {
	case how == Adopt || p.Renews():
		return engine.Accept
	case how == Wait:
		return engine.Hold
	}
	return p.Comparison.Outcome()
}

// refuse finishes an unusable document.
func (p *Pending) refuse() (Result, State) {
	r := Result{Type: TypeUnusable}
	r.Fault, r.Detail, r.Time = p.fault, p.Doc.Content.Detail, p.Doc.Capture.Time
	next := p.State
	next.Unusable++
	if !next.HasBaseline() && (p.fault == FaultNoMatch || p.Doc.Capture.absent()) {
		next.absent = true
	}
	next.health = next.health.After(p.Doc.Content.Health, p.fault)
	if p.fault == FaultCollapsed {
		next.collapses++
	}
	return r, next
}

// Review compares a capture of a check again, with what all of them have taught.
func (d *Detector) Review(learned State, doc *Document) *Pending {
	again := *doc
	again.review = true
	return d.compareText(learned, &again)
}

// NeedsReading reports whether the document was passed over as one that its state
// had seen, and the learned state has seen another since.
func (p *Pending) NeedsReading(learned State) bool {
	return p.State.saw(p.Doc) && p.State.body != learned.body
}
