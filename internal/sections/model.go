package sections

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/cif/cif/internal/layout"
)

// The section model, as published.
const (
	// hashedSections is how many sections, the heaviest first, the hash covers.
	hashedSections = 30
	// chromeObservations is when menus and footers start to be known by their states.
	chromeObservations = 4
	// knownAfter is how often such a state must have been seen to be a known one.
	knownAfter = 2
	// TrainedAfter is the least observations that show what varies.
	TrainedAfter = 2
)

// Trained reports whether there are enough observations and a stable section.
func (t *Table) Trained(p *Params) bool {
	return t.observations >= TrainedAfter && slices.ContainsFunc(t.entries, func(e entry) bool {
		class := p.classify(e.entropy(t.observations, p))
		return e.hash != 0 && e.Watched && (class == Invariant || class == Stable)
	})
}

// Accept makes the last capture the accepted version. It is for a table that
// Observe has just made.
func (t *Table) Accept() {
	for i := range t.entries {
		t.entries[i].accepted = t.entries[i].state
	}
}

// Hash is the section model's hash of a capture.
func (t *Table) Hash(m *Match, p *Params) [32]byte {
	type ranked struct {
		token  string
		weight float64
	}
	trained := t.Trained(p)
	var tokens []ranked
	for j, s := range m.Sections {
		e := &entry{Summary: s, weight: 1}
		if i := m.entryOf[j]; i != none {
			e = &t.entries[i]
		}
		watched := s.Watched || e.pinned
		if token := t.token(e, s.state, trained, p); watched && token != "" {
			tokens = append(tokens, ranked{token, e.weight})
		}
	}
	slices.SortStableFunc(tokens, func(a, b ranked) int { return cmp.Compare(b.weight, a.weight) })
	var text []byte
	for _, r := range tokens[:min(len(tokens), hashedSections)] {
		text = append(append(text, r.token...), '\n')
	}
	return sha256.Sum256(text)
}

// AcceptedHash is Hash of the accepted version, under the same learning. A light
// section that the capture lacks is no loss, and is left out.
func (t *Table) AcceptedHash(capture *Match, p *Params) [32]byte {
	present := make([]bool, len(t.entries))
	for _, i := range capture.entryOf {
		if i != none {
			present[i] = true
		}
	}
	var accepted Match
	for i, e := range t.entries {
		if e.accepted.hash != 0 && (present[i] || e.weight >= keepWeight) {
			accepted.Sections = append(accepted.Sections, Summary{state: e.accepted, Watched: e.Watched})
			accepted.entryOf = append(accepted.entryOf, i)
		}
	}
	return t.Hash(&accepted, p)
}

// token is as much of a section's state as its history lets count.
func (t *Table) token(e *entry, s state, trained bool, p *Params) string {
	anchor, kind := e.ID.String(), e.ID.Type()
	whole := fmt.Sprintf("%s:%016x", anchor, s.hash)
	if !trained || e.pinned {
		return whole
	}
	isMenu := kind == layout.Navigation || kind == layout.Footer
	if isMenu && e.observed >= chromeObservations {
		if t.timesSeen(e, s, p) >= knownAfter {
			return "chrome-cyclic:" + anchor
		}
		return whole
	}
	switch class := p.classify(e.entropy(t.observations, p)); {
	case class == Chaotic:
		return anchor + ":present"
	case class == Invariant || class == Stable || kind.Strategic():
		return whole
	case class == Cyclic:
		return fmt.Sprintf("%s:outline:%08x", anchor, s.outline)
	}
	return ""
}

func (t *Table) timesSeen(e *entry, s state, p *Params) (times int) {
	for held := range e.spans(t.observations, p.Window) {
		if held.hash == s.hash {
			times += held.end - held.from
		}
	}
	return times
}
