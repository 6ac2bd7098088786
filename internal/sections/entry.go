package sections

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/page"
)

// A Summary is what a Table needs of one section of one capture.
type Summary struct {
	ID      document.SectionID
	Watched bool
	heading uint32 // a hash, or zero for none
	state
}

// A state is what a section holds. The zero state is its absence.
type state struct {
	hash uint64
	// outline covers its structure and how it begins. Only the section model sets it.
	outline uint32
}

// Summarize sums a section up.
func Summarize(s *document.Section, watched bool) Summary {
	summary := Summary{ID: s.ID, Watched: watched}
	summary.hash = max(binary.BigEndian.Uint64(s.Sum[:]), 1)
	if s.Heading != "" {
		summary.heading = uint32(page.Hash(s.Heading))
	}
	return summary
}

// outlineBytes is how much of a cyclic section's text still counts.
const outlineBytes = 100

// AddOutline adds what only the section model needs of the section's blocks.
func (s *Summary) AddOutline(blocks []page.Block) {
	var start []byte
	for i := 0; i < len(blocks) && len(start) < outlineBytes; i++ {
		text := blocks[i].Text
		start = append(start, text[:min(len(text), outlineBytes-len(start))]...)
	}
	s.outline = uint32(xxhash.Sum64(start)) + uint32(len(blocks))
}

// An entry is the history of one section.
type entry struct {
	Summary        // of the last capture
	accepted state // for the section model
	observed int
	weight   float64
	runs     []run // shared between tables, and never changed in place
	pinned   bool
}

// A run is a state and the observation from which it held.
type run struct {
	hash uint64
	from int
}

// A span is a run and the observation before which it ended.
type span struct {
	run
	end int
}

// spans yields the states of the last so many observations, absence left out.
func (e *entry) spans(observations, window int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for i, r := range e.runs {
			s := span{r, observations}
			if i+1 < len(e.runs) {
				s.end = e.runs[i+1].from
			}
			s.from = max(s.from, observations-window)
			if s.hash != 0 && s.from < s.end && !yield(s) {
				return
			}
		}
	}
}

// usualStates is the most states in the default window. Room for so many stays
// on the stack.
const usualStates = 20

// counts appends how often each state occurs in the window.
func (e *entry) counts(counts []int, observations, window int) []int {
	hashes := make([]uint64, 0, usualStates)
	for s := range e.spans(observations, window) {
		i := slices.Index(hashes, s.hash)
		if i < 0 {
			i = len(hashes)
			hashes = append(hashes, s.hash)
			counts = append(counts, 0)
		}
		counts[i] += s.end - s.from
	}
	return counts
}

func (e *entry) entropy(observations int, p *Params) float64 {
	return entropy(e.counts(make([]int, 0, usualStates), observations, p.Window))
}

// enter makes s the entry's state from the given observation on.
func (e *entry) enter(s Summary, observation, window int) {
	for len(e.runs) > 1 && e.runs[1].from <= observation+1-window {
		e.runs = e.runs[1:]
	}
	if len(e.runs) == 0 || e.hash != s.hash {
		e.runs = append(slices.Clip(e.runs), run{s.hash, observation})
	}
	e.Summary = s
}
