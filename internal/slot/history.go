package slot

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// history is what a slot remembers once it has changed.
type history struct {
	accepted  value
	changedAt int32

	cycle
	chaos    chaos
	numerals []numeralChaos // by position in the block
	// currencies holds the last accepted block in each other currency.
	currencies []value
	told       feedback
}

func (h *history) clone() *history {
	c := *h
	c.known, c.numerals, c.currencies = slices.Clone(h.known), slices.Clone(h.numerals), slices.Clone(h.currencies)
	return &c
}

// accept makes v the accepted block. It copies the text, which would otherwise
// keep its whole page in memory.
func (h *history) accept(v *value) {
	h.accepted, h.chaos.acceptedTokens = *v, h.chaos.tokens
	h.accepted.text = strings.Clone(v.text)
}

// resting reports whether a visit that leaves the slot at now changes nothing.
func (h *history) resting(now *value) bool {
	return h.accepted.hash == now.hash && !h.cyclic && h.chaos.streak == 0 && h.numerals == nil
}

// forgettable reports whether a resting history has nothing more to say. It
// lasts twice as long as a cycle, and longer for a slot that keeps returning.
func (h *history) forgettable(visit, calmAfter int32) bool {
	return visit-h.changedAt > 2*calmAfter*int32(1+min(h.returns, 2)) && h.currencies == nil && !h.told.any()
}

// key is v's key without the numerals that are known to be noise.
func (h *history) key(v *value, cfg *Config) uint64 {
	if v.Skeleton == 0 || h.numerals == nil && h.told.numerals == 0 {
		return v.key()
	}
	muted := h.mutedNumerals(cfg) | h.told.numerals
	return v.Key(func(i int, n form.Numeral) bool { return tracking(i, n) || muted>>i&1 != 0 })
}

// calm unmutes what has been still for long enough.
func (h *history) calm(visit int32, cfg *Config) {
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
	was, now  *value
	wasTokens []uint32
	visit     int32
	repeat    bool
	guessed   bool
}

// learn records a change that is more than a form of noise.
func (h *history) learn(c change, cfg *Config) {
	if !cfg.Off.Has(reason.Chaotic) {
		h.learnNumerals(c, cfg)
	}
	was, now := h.key(c.was, cfg), h.key(c.now, cfg)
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
func (h *history) excuse(a, b *value, aTokens []uint32, allow permits, cfg *Config) reason.Reason {
	if h.told.covers(a, b, aTokens, h.chaos.tokens) {
		return reason.Feedback
	}
	x, y := a.Get(), b.Get()
	if offerDiffers(x, y) {
		return reason.None
	}
	muted := h.mutedNumerals(cfg) | h.told.numerals
	if a.Skeleton == b.Skeleton && len(x.Numerals) == len(y.Numerals) {
		if changed := changedNumerals(x, y); changed != 0 && changed&^muted == 0 {
			return reason.Chaotic
		}
	}
	figuresDiffer := a.present() && b.present() && figures(x, muted) != figures(y, muted) || x.Quota != y.Quota
	aboutFigures := figuresDiffer && (form.Likeness(&a.Reading, &b.Reading) > alike || max(a.Words, b.Words) <= 3)
	switch {
	case allow.cyclic && !aboutFigures && h.isVariant(h.key(a, cfg)) && h.isVariant(h.key(b, cfg)):
		return reason.Cyclic
	case allow.chaotic && a.Skeleton != b.Skeleton && h.chaos.covers(aTokens, figuresDiffer, cfg):
		return reason.Chaotic
	}
	return reason.None
}

// permits say which kinds of muting the page as a whole leaves room for.
type permits struct{ cyclic, chaotic bool }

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
func (h *history) switchCurrency(now *value) bool {
	x, y := h.accepted.Get(), now.Get()
	if x.Currency == y.Currency || x.Currency == 0 || y.Currency == 0 {
		return false
	}
	in := func(currency uint32) func(value) bool {
		return func(v value) bool { return v.Get().Currency == currency }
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
