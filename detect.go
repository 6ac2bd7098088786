package cif

import (
	"context"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/slot"
)

// A Detector judges captures under one set of options. It is immutable and safe
// for concurrent use; what it learns of each URL is in that URL's [State].
type Detector struct {
	judge      *judge
	normalizer *normalizer
}

// NewDetector checks and compiles the options. Give it the [Engine] of any
// selector but CSS. It fails with [ErrOption].
func NewDetector(opts Options, engines ...Engine) (*Detector, error) {
	j, err := newJudge(opts, true)
	if err != nil {
		return nil, err
	}
	n, err := newNormalizer(&j.opts, engines)
	if err != nil {
		return nil, err
	}
	return &Detector{j, n}, nil
}

// Detect judges a capture against the state of its URL, and returns the state
// to use next. The same state and capture always give the same result.
//
// It fails with [ErrBinary], [ErrLimit] or the context's error, and next is
// then s. A capture that is no version of the page is no error: its result has
// [TypeUnusable], and neither the baseline nor the field learns from it.
func (d *Detector) Detect(ctx context.Context, s State, c Capture) (r Result, next State, err error) {
	doc, err := d.read(ctx, s, &c)
	if err != nil {
		return Result{}, s, err
	}
	r, next = d.Judge(s, doc)
	return r, next, nil
}

// Normalize is the first half of Detect, which needs no state. See [Normalize].
func (d *Detector) Normalize(ctx context.Context, c Capture) (*Document, error) {
	return d.read(ctx, State{}, &c)
}

// read normalizes a capture, unless it is the one that s last saw.
func (d *Detector) read(ctx context.Context, s State, c *Capture) (*Document, error) {
	n := d.normalizer
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(c.Body) > n.limits.MaxBodyBytes {
		return nil, limitError("MaxBodyBytes", n.limits.MaxBodyBytes)
	}
	doc := &Document{
		content: &document.Document{}, judge: d.judge, time: c.Time, repeat: c.Repeat, rendered: c.Rendered,
		fingerprint: n.fingerprint(c.Rendered), notModified: c.Status == statusNotModified,
	}
	if c.failed() {
		doc.content.Fault, doc.content.Detail = health.Fault(FaultStatus), "status "+strconv.Itoa(c.Status)
	} else if doc.body = xxhash.Sum64(c.Body); !s.saw(doc) || d.judge.opts.Visual != "" && s.opts.Visual == "" {
		content, err := n.normalize(ctx, c, page.CurrentEdition)
		if err != nil {
			return nil, err
		}
		doc.content = content
	}
	return doc, d.attach(doc, c.Screenshot)
}

// saw reports whether the document is the last usable one over again.
func (s *State) saw(doc *Document) bool {
	return s.known != nil && s.fingerprint == doc.fingerprint && (doc.notModified || doc.content.Fault == "" && s.body == doc.body)
}

// Judge is the second half of Detect. The document may come from another
// detector with the same selector, scope, ignore selectors and Targets, so a
// sweep over the other options parses each page once.
func (d *Detector) Judge(s State, doc *Document) (r Result, next State) {
	return d.weigh(s, doc).conclude(decide)
}

// A hearing is a document that has been weighed against a state.
type hearing struct {
	*verdict // nil if the document is unusable
	state    State
	doc      *Document
	fault    Fault
}

func (d *Detector) weigh(s State, doc *Document) *hearing {
	h := &hearing{state: s, doc: doc}
	if s.saw(doc) {
		h.verdict = d.judge.weigh(s.known, visit{same: true, at: doc.time, repeat: doc.repeat})
		return h
	}
	known := s.known
	if known == nil {
		known = &knowledge{}
	}
	in := visit{same: true, at: doc.time, repeat: doc.repeat}
	if s.fingerprint != doc.fingerprint || s.text != doc.content.Digest || doc.content.Feed { // more than markup differs
		in = doc.visit()
	}
	v := d.judge.weigh(known, in)
	history := health.History{Size: s.size, WasComplete: s.complete, Collapses: s.collapses}
	if history.Lost, _, _ = v.turnover(); doc.content.Health != nil && (doc.content.Selected || s.fingerprint != doc.fingerprint) {
		history.Lost = max(s.size-doc.content.Health.Size, 0) // the edits cover another part of the page
	}
	if h.fault = Fault(doc.content.Check(history, doc.rendered)); h.fault == "" {
		h.verdict = v
	}
	return h
}

// A course is how a hearing ends.
type course uint8

const (
	decide course = iota // report the edits if they are enough
	adopt                // take the document as the baseline, edits and all
	wait                 // learn, and leave the edits for the next capture
)

func (h *hearing) conclude(c course) (Result, State) {
	s, doc, next := h.state, h.doc, h.state
	if h.verdict == nil {
		r := newResult(TypeUnusable)
		r.Fault, r.Detail = h.fault, doc.content.Detail
		if next.unusable++; h.fault == FaultCollapsed {
			next.collapses++
		}
		return r, next
	}
	renewed := s.known != nil && s.fingerprint != doc.fingerprint
	outcome := h.outcome()
	if c == adopt || renewed {
		outcome = slot.Accept
	} else if c == wait {
		outcome = slot.Hold
	}
	r := h.result(outcome == slot.Accept)
	switch {
	case s.known == nil:
		r.Type = TypeInitial
	case renewed && s.body == doc.body:
		r = newResult(TypeUnchanged)
	case renewed:
		r.Changed, r.Type = false, TypeRebaselined
	}
	next.sight = h.look(&r, c, renewed)
	next.known, next.stableHash = h.learn(outcome)
	next.opts, next.unusable, next.collapses = &h.judge.opts, 0, 0
	if !s.saw(doc) {
		next.remember(doc)
	}
	r.setHashes(next.contentHash, next.stableHash)
	return r, next
}

// remember makes doc the last usable capture.
func (s *State) remember(doc *Document) {
	if s.text != doc.content.Digest {
		s.text, s.contentHash = doc.content.Digest, doc.content.ContentHash()
	}
	s.body, s.fingerprint, s.rendered = doc.body, doc.fingerprint, doc.rendered
	s.look, s.size, s.complete = doc.content.Page.Look, 0, false
	if doc.content.Health != nil {
		s.size, s.complete = doc.content.Health.Size, doc.content.Health.Ending == markup.Complete
	}
}

// readsAlike reports whether d reads a fetched page as the baseline of s was read.
func (d *Detector) readsAlike(s State) bool { return s.fingerprint == d.normalizer.fingerprint(false) }

// selectsAlike reports whether two detectors watch the same part of a page.
func (d *Detector) selectsAlike(other *Detector) bool {
	return d.normalizer.selection == other.normalizer.selection
}
