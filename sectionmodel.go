package cif

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/layout"
)

const (
	// hashedSections is how many sections, the heaviest first, the hash covers.
	hashedSections = 30
	// chromeObservations is when menus and footers start to be known by their states.
	chromeObservations = 4
	// outlineBytes is how much of a cyclic section's text still counts.
	outlineBytes = 100
)

// trained reports whether there are two observations and a stable section.
func (g *ledger) trained(l *Learning) bool {
	return g.observations >= 2 && slices.ContainsFunc(g.records, func(r record) bool {
		class := l.classify(r.entropy(g.observations, l))
		return r.hash != 0 && r.watched && (class == ClassInvariant || class == ClassStable)
	})
}

// A ranked is what one section adds to the section model's hash.
type ranked struct {
	token  string
	weight float64
}

// sectionHash is the section model's hash of the given sections.
func (g *ledger) sectionHash(digests []digest, found []int, l *Learning) [32]byte {
	trained := g.trained(l)
	var tokens []ranked
	for j, d := range digests {
		r := &record{digest: d, weight: 1}
		if found[j] != align.None {
			r = &g.records[found[j]]
		}
		if token := g.token(r, d.content, trained, l); (d.watched || r.pinned) && token != "" {
			tokens = append(tokens, ranked{token, r.weight})
		}
	}
	slices.SortStableFunc(tokens, func(a, b ranked) int { return cmp.Compare(b.weight, a.weight) })
	var text []byte
	for _, t := range tokens[:min(len(tokens), hashedSections)] {
		text = append(append(text, t.token...), '\n')
	}
	return sha256.Sum256(text)
}

// acceptedHash is sectionHash of the accepted version, under the same learning.
// A light section that has gone is no loss, and is left out.
func (g *ledger) acceptedHash(found []int, l *Learning) [32]byte {
	present := make([]bool, len(g.records))
	for _, i := range found {
		if i != align.None {
			present[i] = true
		}
	}
	var digests []digest
	var places []int
	for i, r := range g.records {
		if r.accepted.hash != 0 && (present[i] || r.weight >= keepWeight) {
			digests, places = append(digests, digest{content: r.accepted, watched: r.watched}), append(places, i)
		}
	}
	return g.sectionHash(digests, places, l)
}

// token is as much of a section's state as its history lets count.
func (g *ledger) token(r *record, c content, trained bool, l *Learning) string {
	anchor, kind := r.id.String(), r.id.Type()
	whole := fmt.Sprintf("%s:%016x", anchor, c.hash)
	if !trained || r.pinned {
		return whole
	}
	if (kind == layout.Navigation || kind == layout.Footer) && r.observed >= chromeObservations {
		seen := 0
		r.each(g.observations, l.Window, func(hash uint64, from, end int) {
			if hash == c.hash {
				seen += end - from
			}
		})
		if seen >= 2 {
			return "chrome-cyclic:" + anchor
		}
		return whole
	}
	switch class := l.classify(r.entropy(g.observations, l)); {
	case class == ClassChaotic:
		return anchor + ":present"
	case class == ClassInvariant || class == ClassStable || kind.Strategic():
		return whole
	case class == ClassCyclic:
		return fmt.Sprintf("%s:outline:%08x", anchor, c.outline)
	}
	return ""
}
