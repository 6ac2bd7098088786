package detect

import (
	"encoding/json"

	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/stored"
	"github.com/cif/cif/internal/visual"
)

// A State is all that is known of one URL. It is immutable.
type State struct {
	// Known is nil until there is a baseline.
	Known  *memory.Knowledge
	Recipe Recipe // of the detector that made it

	// The last usable capture.
	body, digest, fingerprint, look uint64
	sum                             uint64 // its document.Document.Sum
	contentHash, stableHash         [32]byte
	size                            int // of its main content
	Rendered, complete              bool

	// Unusable counts the captures since then, and collapses those that had only shrunk.
	Unusable, collapses int
	// absent says that there is no baseline since the page was not there.
	absent bool
	health health.Memory

	visual visual.State
	offers offerState
}

// HasBaseline reports whether the state has seen a usable capture.
func (s State) HasBaseline() bool { return s.Known != nil }

// Outdated reports whether an earlier release read the baseline, and in another way.
func (s State) Outdated() bool { return s.HasBaseline() && s.Known.Reading != page.Reading }

// saw reports whether the document is the last usable one over again.
func (s *State) saw(doc *Document) bool {
	if !s.HasBaseline() || s.fingerprint != doc.fingerprint {
		return false
	}
	isSame := s.body == doc.body || s.sum != 0 && s.sum == doc.Content.Sum
	return isSame && doc.Content.Fault == "" && !s.Outdated() || doc.Capture.Status == StatusNotModified
}

// sumFor returns the sum with which a document that is yet to be read would be
// one that s saw, or zero.
func (s *State) sumFor(doc *Document) uint64 {
	if !s.HasBaseline() || s.fingerprint != doc.fingerprint || s.Outdated() {
		return 0
	}
	return s.sum
}

// readsAs reports whether the document differs from the last usable one in its markup alone.
func (s *State) readsAs(doc *Document) bool {
	content := doc.Content
	return s.digest == content.Digest && !content.Feed && !s.Outdated()
}

// remember makes doc the last usable capture.
func (s *State) remember(doc *Document) {
	content := doc.Content
	s.sum = content.Sum
	if s.digest != content.Digest {
		s.digest, s.contentHash = content.Digest, content.ContentHash()
	}
	s.body, s.fingerprint, s.Rendered = doc.body, doc.fingerprint, doc.Capture.Rendered
	s.look, s.size, s.complete = content.Page.Look, 0, false
	if content.Health != nil {
		s.size, s.complete = content.Health.Size, content.Health.Ending == markup.Complete
	}
}

func (s *State) code(c *pack.Codec) {
	started := s.HasBaseline()
	c.Flags(&started, &s.Rendered, &s.complete, &s.absent)
	pack.Int(c, &s.Unusable)
	pack.Int(c, &s.collapses)
	if c.Version() > pack.FirstVersion {
		s.health.Code(c)
	}
	known := pack.Optional(c, &s.Known, started)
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
	s.visual.Code(c, known.Visits)
	if c.Version() > pack.FirstVersion {
		s.offers.code(c)
		pack.Hash(c, &s.sum, 8)
	}
}

// MarshalJSON implements json.Marshaler.
func (s State) MarshalJSON() ([]byte, error) {
	var opts json.RawMessage
	var text []byte
	size := 0
	if s.HasBaseline() {
		opts, size = s.Recipe.Options, s.Known.StoredSize()
		text = s.Known.AppendText(make([]byte, 0, s.size+s.size/4))
	}
	c := pack.NewWriter(size)
	s.code(c)
	return stored.Seal(stored.State, opts, c.Bytes(), text)
}

// Open reads a stored state. It gives the stored options to recipeOf, which checks them.
func Open(data []byte, recipeOf func(options []byte) (Recipe, error)) (State, error) {
	e, err := stored.Open[json.RawMessage](stored.State, data)
	if err != nil {
		return State{}, err
	}
	var s State
	c := pack.NewReader(e.Data, e.Version)
	s.code(c)
	s.Recipe, err = recipeOf(e.Options)
	if err != nil || !c.Whole() || s.HasBaseline() && !s.Known.SetText(e.Text) {
		return State{}, stored.ErrMalformed
	}
	if s.HasBaseline() {
		s.Known.Scoring = s.Recipe.Scoring
	}
	return s, nil
}

// A Recipe is what a state keeps of the options that made it.
type Recipe struct {
	// Options is their JSON, and nil for the defaults.
	Options json.RawMessage
	// IsVisual says that they compare screenshots.
	IsVisual bool
	// Scoring is how they weigh evidence.
	Scoring memory.Scoring
}
