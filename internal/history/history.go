package history

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// A History is what a slot remembers once it has changed.
type History struct {
	accepted  Block
	changedAt int32

	cycle
	chaos    chaos
	numerals []numeralChaos // by position in the block
	// currencies holds the last accepted block in each other currency.
	currencies []Block
	told       feedback
}

func (h *History) clone() *History {
	c := *h
	c.known, c.numerals, c.currencies = slices.Clone(h.known), slices.Clone(h.numerals), slices.Clone(h.currencies)
	return &c
}

// accept makes v the accepted block. It copies the text, which would otherwise
// keep its whole page in memory.
func (h *History) accept(v *Block) {
	h.accepted, h.chaos.acceptedTokens = *v, h.chaos.tokens
	h.accepted.Text = strings.Clone(v.Text)
}

// resting reports whether a visit that leaves the slot at now changes nothing.
func (h *History) resting(now *Block) bool {
	return h.accepted.Hash == now.Hash && !h.cyclic && h.chaos.streak == 0 && h.numerals == nil
}

// forgettable reports whether a resting history has nothing more to say. It
// lasts twice as long as a cycle, and longer for a slot that keeps returning.
func (h *History) forgettable(visit, calmAfter int32) bool {
	return visit-h.changedAt > 2*calmAfter*int32(1+min(h.returns, 2)) && h.currencies == nil && !h.told.any()
}

// key is v's key without the numerals that are known to be noise.
func (h *History) key(v *Block) uint64 {
	if v.Skeleton == 0 || h.numerals == nil && h.told.numerals == 0 {
		return v.Key()
	}
	muted := h.mutedNumerals() | h.told.numerals
	return v.Reading.Key(func(i int, n form.Numeral) bool { return tracksVisit(i, n) || muted>>i&1 != 0 })
}

// calm unmutes what has been still for long enough.
func (h *History) calm(visit int32, cfg *Config) {
	if h.cyclic && visit-h.changedAt > cfg.CalmAfter {
		h.endCycle()
	}
	if h.chaos.calm(visit, cfg) && !h.told.words {
		h.chaos = chaos{}
	}
	active := false
	for i := range h.numerals {
		active = !h.numerals[i].calm(visit, cfg) || active
	}
	if !active {
		h.numerals = nil
	}
}

// A change is one slot going from one block to another between two captures.
type change struct {
	was, now  *Block
	wasTokens []uint32
	visit     int32
	repeat    bool
	guessed   bool
}

// learn records a change that is more than a form of noise.
func (h *History) learn(c change, cfg *Config) {
	if !cfg.Off.Has(reason.Chaotic) {
		h.learnNumerals(c, cfg)
	}
	was, now := h.key(c.was), h.key(c.now)
	if was == now {
		return
	}
	novel := h.cycle.learn(was, now, c, cfg)
	if !cfg.Off.Has(reason.Chaotic) {
		h.chaos.learn(c, novel, cfg)
	}
	h.changedAt = c.visit
}

// excuse returns the rule by which the slot may hold b in place of a, or None.
// aTokens are a's, and b's are the history's latest.
func (h *History) excuse(a, b *Block, aTokens []uint32, allow Permits, cfg *Config) reason.Reason {
	if h.told.covers(a, b, aTokens, h.chaos.tokens) {
		return reason.Feedback
	}
	x, y := a.Get(), b.Get()
	if offerDiffers(x, y) {
		return reason.None
	}
	muted := h.mutedNumerals() | h.told.numerals
	if a.Skeleton == b.Skeleton && len(x.Numerals) == len(y.Numerals) {
		if changed := changedNumerals(x, y); changed != 0 && changed&^muted == 0 {
			return reason.Chaotic
		}
	}
	figuresDiffer := a.Present() && b.Present() && figures(x, muted) != figures(y, muted) || x.Quota != y.Quota
	aboutFigures := figuresDiffer && (form.Likeness(&a.Reading, &b.Reading) > Alike || max(a.Words, b.Words) <= 3)
	switch {
	case allow.Cyclic && !aboutFigures && h.isVariant(h.key(a)) && h.isVariant(h.key(b)):
		return reason.Cyclic
	case allow.Chaotic && a.Skeleton != b.Skeleton && h.chaos.covers(aTokens, figuresDiffer, cfg):
		return reason.Chaotic
	}
	return reason.None
}

// figures is a hash of the numerals that mean something as numbers or dates.
func figures(v *form.Values, muted uint32) (hash uint64) {
	for i, n := range v.Numerals {
		if (n.Kind == form.Figure || n.Kind == form.Dated) && muted>>i&1 == 0 {
			hash = form.Mix(hash, uint64(n.Hash))
		}
	}
	return hash
}

// maxCurrencies bounds the currencies that one slot remembers.
const maxCurrencies = 12

// switchCurrency handles a block that is the accepted one in another currency.
// If the slot has shown that currency before, the block it showed then becomes
// the accepted one, and switchCurrency reports whether the prices still agree.
func (h *History) switchCurrency(now *Block) bool {
	x, y := h.accepted.Get(), now.Get()
	if x.Currency == y.Currency || x.Currency == 0 || y.Currency == 0 {
		return false
	}
	in := func(currency uint32) func(Block) bool {
		return func(v Block) bool { return v.Get().Currency == currency }
	}
	h.currencies = append(slices.DeleteFunc(h.currencies, in(x.Currency)), h.accepted)
	h.currencies = h.currencies[max(len(h.currencies)-maxCurrencies, 0):]
	seen := slices.IndexFunc(h.currencies, in(y.Currency))
	if seen < 0 || h.accepted.Skeleton != now.Skeleton || !sameNumerals(x, y) {
		return false
	}
	h.accepted = h.currencies[seen]
	return h.accepted.Get().Prices == y.Prices
}
