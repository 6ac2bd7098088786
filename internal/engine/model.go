package engine

import (
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/sections"
)

// A Model is a way to learn what is noise. Both use the same slots to show a
// diff, and keep the same statistics of sections.
type Model interface {
	// switchesOff returns the rules that do not apply, given the caller's choice.
	switchesOff(chosen reason.Set) reason.Set
	summarize(s *document.Section, watched bool) sections.Summary
	// hides reports whether the model does not see a comparison's edits.
	hides(c *Comparison, p *sections.Params) bool
	// trained reports whether enough is known to vouch for "no change".
	trained(c *Comparison, p *sections.Params) bool
	// hash is the capture's stable hash under what was known before it.
	hash(c *Comparison, p *sections.Params) [32]byte
	// settle completes the table that has observed the capture, and returns the
	// capture's stable hash under it.
	settle(c *Comparison, next *sections.Table, accepted bool, p *sections.Params) [32]byte
}

// TokenModel mutes the smallest thing that explains the noise.
type TokenModel struct{}

func (TokenModel) switchesOff(chosen reason.Set) reason.Set { return chosen }

func (TokenModel) summarize(s *document.Section, watched bool) sections.Summary {
	return sections.Summarize(s, watched)
}

func (TokenModel) hides(*Comparison, *sections.Params) bool { return false }

func (TokenModel) trained(c *Comparison, _ *sections.Params) bool {
	return c.before.Sections.Observations() >= sections.TrainedAfter && c.visit.Anchored
}

func (TokenModel) hash(c *Comparison, _ *sections.Params) [32]byte { return c.hash }

func (TokenModel) settle(c *Comparison, _ *sections.Table, _ bool, _ *sections.Params) [32]byte {
	return c.hash
}

// SectionModel mutes whole sections by their entropy.
type SectionModel struct{}

func (SectionModel) switchesOff(reason.Set) reason.Set { return reason.Judgements }

func (SectionModel) summarize(s *document.Section, watched bool) sections.Summary {
	summary := sections.Summarize(s, watched)
	summary.AddOutline(s.Blocks)
	return summary
}

func (m SectionModel) hides(c *Comparison, p *sections.Params) bool {
	return m.hash(c, p) == c.before.Sections.AcceptedHash(&c.sections, p)
}

func (SectionModel) trained(c *Comparison, p *sections.Params) bool {
	return c.before.Sections.Trained(p)
}

func (SectionModel) hash(c *Comparison, p *sections.Params) [32]byte {
	return c.before.Sections.Hash(&c.sections, p)
}

func (SectionModel) settle(c *Comparison, next *sections.Table, accepted bool, p *sections.Params) [32]byte {
	if accepted {
		next.Accept()
	}
	m := next.Match(c.sections.Sections)
	return next.Hash(&m, p)
}
