package cif

import (
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/stored"
	"github.com/cif/cif/internal/visual"
)

// A State is all that a [Detector] knows of one URL: its field and the accepted
// text. It is opaque and immutable, and so safe to share. The zero State is a
// new URL. It marshals to JSON that every later version of cif opens.
type State struct {
	// known is nil until there is a baseline.
	known *engine.Knowledge
	opts  *Options // of the detector that made it

	// The last usable capture.
	body, digest, fingerprint, look uint64
	sum                             uint64 // its document.Document.Sum
	contentHash, stableHash         [32]byte
	size                            int // of its main content
	rendered, complete              bool

	// unusable counts the captures since then, and collapses those that had only shrunk.
	unusable, collapses int
	// absent says that there is no baseline since the page was not there.
	absent bool
	health health.Memory

	visual visual.State
	offers offerState
}

// Field returns a copy of what has been learned.
func (s State) Field() *Field {
	if !s.hasBaseline() {
		return &Field{}
	}
	compiled, err := compile(*s.opts, false)
	if err != nil { // a stored pattern that no longer compiles
		return &Field{}
	}
	return &Field{compiled, compiled.engine.ReadAll(s.known)}
}

// Unusable returns how many captures in a row have been unusable.
func (s State) Unusable() int { return s.unusable }

// hasBaseline reports whether the state has seen a usable capture.
func (s State) hasBaseline() bool { return s.known != nil }

// outdated reports whether an earlier release read the baseline, and in another way.
func (s State) outdated() bool { return s.hasBaseline() && s.known.Edition != page.Reading }

// saw reports whether the document is the last usable one over again.
func (s *State) saw(doc *Document) bool {
	if !s.hasBaseline() || s.fingerprint != doc.fingerprint {
		return false
	}
	isSame := s.body == doc.body || s.sum != 0 && s.sum == doc.content.Sum
	return isSame && doc.content.Fault == "" && !s.outdated() || doc.capture.Status == statusNotModified
}

// sumFor returns the sum with which a document that is yet to be read would be
// one that s saw, or zero.
func (s *State) sumFor(doc *Document) uint64 {
	if !s.hasBaseline() || s.fingerprint != doc.fingerprint || s.outdated() {
		return 0
	}
	return s.sum
}

// readsAs reports whether the document differs from the last usable one in its markup alone.
func (s *State) readsAs(doc *Document) bool {
	content := doc.content
	return s.digest == content.Digest && !content.Feed && !s.outdated()
}

// remember makes doc the last usable capture.
func (s *State) remember(doc *Document) {
	content := doc.content
	s.sum = content.Sum
	if s.digest != content.Digest {
		s.digest, s.contentHash = content.Digest, content.ContentHash()
	}
	s.body, s.fingerprint, s.rendered = doc.body, doc.fingerprint, doc.capture.Rendered
	s.look, s.size, s.complete = content.Page.Look, 0, false
	if content.Health != nil {
		s.size, s.complete = content.Health.Size, content.Health.Ending == markup.Complete
	}
}

func (s *State) code(c *pack.Codec) {
	started := s.hasBaseline()
	c.Flags(&started, &s.rendered, &s.complete, &s.absent)
	pack.Int(c, &s.unusable)
	pack.Int(c, &s.collapses)
	if c.Version() > pack.FirstVersion {
		s.health.Code(c)
	}
	known := pack.Optional(c, &s.known, started)
	if known == nil {
		return
	}
	pack.Hash(c, &s.body, 8)
	pack.Hash(c, &s.digest, 8)
	pack.Hash(c, &s.fingerprint, 8)
	pack.Int(c, &s.look)
	c.Array(s.contentHash[:])
	c.Array(s.stableHash[:])
	pack.Int(c, &s.size)
	known.Code(c)
	s.visual.Code(c, int32(known.Visits()))
	if c.Version() > pack.FirstVersion {
		s.offers.code(c)
		pack.Hash(c, &s.sum, 8)
	}
}

// MarshalJSON implements json.Marshaler.
func (s State) MarshalJSON() ([]byte, error) {
	var opts Options
	var text []byte
	size := 0
	if s.hasBaseline() {
		opts, size = *s.opts, s.known.StoredSize()
		text = s.known.AppendText(make([]byte, 0, s.size+s.size/4))
	}
	c := pack.NewWriter(size)
	s.code(c)
	return stored.Seal(stored.State, opts, c.Bytes(), text)
}

// UnmarshalJSON implements json.Unmarshaler. It fails with [ErrDamagedState] or
// [ErrNewerState], and then leaves s as it was.
//
// Call it directly on stored bytes: json.Unmarshal would answer bytes that are
// not JSON at all with an error of its own.
func (s *State) UnmarshalJSON(data []byte) error {
	e, err := stored.Open[Options](stored.State, data)
	if err != nil {
		return err
	}
	loaded := State{opts: &e.Options}
	c := pack.NewReader(e.Data, e.Version)
	loaded.code(c)
	if !c.Whole() || e.Options.validate() != nil {
		return stored.ErrMalformed
	}
	if loaded.hasBaseline() && !loaded.known.SetText(e.Text) {
		return stored.ErrMalformed
	}
	*s = loaded
	return nil
}
