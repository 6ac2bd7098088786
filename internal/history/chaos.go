package history

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/words"
)

// smallSlot is the largest block, in bytes, whose words can be chaotic.
const smallSlot = 400

// A run counts changes on visits that follow each other.
type run struct {
	streak uint8
	at     int32 // the last visit that counted
}

func (r *run) muted() bool { return r.streak >= chaoticAfter }

// lapsed reports whether the run broke off before it was muted, or has been
// still for long enough since.
func (r *run) lapsed(visit int32, muted bool, cfg *Config) bool {
	still := visit - r.at
	return still > cfg.CalmAfter/2 || still > 1 && !muted
}

// calm ends a run that has lapsed, and reports whether there is no run.
func (r *run) calm(visit int32, cfg *Config) bool {
	if r.lapsed(visit, r.muted(), cfg) {
		*r = run{}
	}
	return r.streak == 0
}

// count adds a change. One between back-to-back fetches counts double.
func (r *run) count(c change) {
	if r.streak, r.at = min(r.streak+1, 200), c.visit; c.repeat {
		r.streak++
	}
}

// chaos learns that the words of a slot are replaced visit after visit: all of
// them, or those inside a frame that stays, as in "Now playing: …".
type chaos struct {
	run
	frame  frame
	framed bool // the frame has been measured
	// Hashes of the tokens of the slot's block and of its accepted block.
	tokens, acceptedTokens []uint32
}

// A frame is a number of tokens at the start of a block and at its end.
type frame struct{ head, tail int }

// tokenize hashes the tokens of a block. The low bit marks a word.
func tokenize(text string) []uint32 {
	tokens := make([]uint32, 0, len(text)/4)
	for t := range words.All(text) {
		hash := uint32(xxhash.Sum64String(text[t.Start:t.End])) &^ 1
		if t.Kind == words.Word {
			hash |= 1
		}
		tokens = append(tokens, hash)
	}
	return tokens
}

// frameOf returns what two blocks have in common at their ends.
func frameOf(a, b []uint32) (f frame) {
	n := min(len(a), len(b))
	for f.head < n && a[f.head] == b[f.head] {
		f.head++
	}
	for f.head+f.tail < n && a[len(a)-1-f.tail] == b[len(b)-1-f.tail] {
		f.tail++
	}
	return f
}

func (f frame) min(g frame) frame { return frame{min(f.head, g.head), min(f.tail, g.tail)} }

// holds reports whether two blocks differ only inside the frame.
func (f frame) holds(a, b []uint32) bool {
	return a != nil && b != nil && f.head+f.tail <= min(len(a), len(b)) &&
		slices.Equal(a[:f.head], b[:f.head]) && slices.Equal(a[len(a)-f.tail:], b[len(b)-f.tail:])
}

// words returns the words of a block inside the frame.
func (f frame) words(tokens []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(tokens[f.head:len(tokens)-f.tail]), func(t uint32) bool { return t&1 == 0 })
}

// replaced reports whether under half of the words inside the frame stayed.
func (f frame) replaced(a, b []uint32) bool {
	a, b = f.words(a), f.words(b)
	shared := 0
	for _, word := range b {
		if slices.Contains(a, word) {
			shared++
		}
	}
	return 2*shared < min(len(a), len(b))
}

func (h *chaos) learn(c change, novel bool, cfg *Config) {
	switch {
	case h.tokens == nil || !c.was.Present() || c.guessed && !h.muted() || c.was.Skeleton == c.now.Skeleton:
		if !h.muted() {
			h.run, h.framed = run{}, false
		}
		return
	case c.wasTokens == nil: // the first change: the old words are gone
		h.run, h.framed = run{}, false
		if c.repeat && form.Likeness(&c.was.Reading, &c.now.Reading) >= Alike {
			c.repeat = false
		}
		h.count(c)
		return
	}
	f := frameOf(c.wasTokens, h.tokens)
	if h.framed {
		// Words at the edge may agree by chance; more than that is another place.
		const chance = 3
		if g := f.min(h.frame); h.frame.head-g.head > chance || h.frame.tail-g.tail > chance || !g.replaced(c.wasTokens, h.tokens) {
			if h.muted() && h.frame.holds(c.wasTokens, h.tokens) {
				return
			}
			h.streak = 0
		} else {
			f = g
		}
	}
	if h.frame, h.framed = f, f.replaced(c.wasTokens, h.tokens); !h.framed {
		h.run = run{}
	} else if novel {
		h.count(c)
	}
}

// covers reports whether the slot's block differs from another only where the
// slot is chaotic. Figures that differ must be a small part of new words.
func (h *chaos) covers(other []uint32, figuresDiffer bool, cfg *Config) bool {
	if !h.muted() || !h.framed || h.tokens == nil {
		return false
	}
	if h.frame.head > 0 || h.frame.tail > 0 {
		if other == nil && h.frame.head == 0 && h.frame.tail == 1 {
			other = h.tokens // only the full stop is in doubt
		}
		if !h.frame.holds(other, h.tokens) {
			return false
		}
	}
	return !figuresDiffer || len(h.frame.words(h.tokens)) >= 3
}

// numeralChaos learns that one numeral of a block is noise: an identifier that
// is new on every visit, or a figure that differs between back-to-back fetches.
type numeralChaos struct {
	run
	repeats uint8
	id      bool
}

func (n *numeralChaos) muted() bool {
	return n.id && (n.run.muted() || n.repeats > 0) || n.repeats > 1
}

// calm reports whether the numeral has no history left.
func (n *numeralChaos) calm(visit int32, cfg *Config) bool {
	if n.lapsed(visit, n.muted(), cfg) {
		*n = numeralChaos{}
	}
	return n.streak == 0
}

func (h *History) mutedNumerals() (mask uint32) {
	for i := range h.numerals {
		if h.numerals[i].muted() {
			mask |= 1 << i
		}
	}
	return mask
}

func (h *History) learnNumerals(c change, cfg *Config) {
	was, now := c.was.Get().Numerals, c.now.Get().Numerals
	if len(was) != len(now) {
		h.shiftNumerals(was, now, cfg)
		return
	}
	if c.was.Skeleton != c.now.Skeleton && form.Likeness(&c.was.Reading, &c.now.Reading) < Alike && h.mutedNumerals() == 0 {
		return
	}
	for i := range now {
		if was[i].Follows(now[i]) {
			continue
		}
		if len(h.numerals) != len(now) {
			h.numerals = make([]numeralChaos, len(now))
		}
		n := &h.numerals[i]
		n.count(c)
		n.id = n.id || was[i].Kind == form.ID || now[i].Kind == form.ID
		if c.repeat {
			n.repeats = min(n.repeats+1, 2)
		}
	}
}

// shiftNumerals keeps what was learned when an edit adds or drops numerals. It
// goes by the kinds from the end, since the noisy ones never stay the same.
func (h *History) shiftNumerals(was, now []form.Numeral, cfg *Config) {
	old := h.numerals
	h.numerals, h.told.numerals = nil, 0
	j := len(now) - 1
	for i := len(old) - 1; i >= 0 && len(old) == len(was); i-- {
		if !old[i].id || !old[i].muted() {
			continue
		}
		for j >= 0 && now[j].Kind != form.ID {
			j--
		}
		if j < 0 {
			return
		}
		if h.numerals == nil {
			h.numerals = make([]numeralChaos, len(now))
		}
		h.numerals[j], j = old[i], j-1
	}
}

// chaoticAfter is the number of changes running that make a slot chaotic.
const chaoticAfter = 3
