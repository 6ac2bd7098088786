package memory

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// A History is what a slot remembers once it has changed.
type History struct {
	accepted Block
	// gone is the block that last left the slot, kept to name the slot if it is muted.
	gone      Block
	changedAt int32
	// The tokens of the slot's block and of its accepted block, while they may be needed.
	tokens, acceptedTokens tokens

	variants variants
	words    novelWords
	shuffle  Evidence // that the block's own words come in any order
	numerals numerals
	// currencies holds the last accepted block in each other currency.
	currencies []Block

	told feedback
	// unmuted says that the caller has undone a mute here, so nothing is learned.
	unmuted bool
}

func (h *History) clone() *History {
	c := *h
	c.variants.known = slices.Clone(h.variants.known)
	c.numerals, c.currencies = slices.Clone(h.numerals), slices.Clone(h.currencies)
	return &c
}

// accept makes b the accepted block. It copies the text, which would otherwise
// keep its whole page in memory.
func (h *History) accept(b *Block) {
	h.accepted, h.acceptedTokens = *b, h.tokens
	h.accepted.Text = strings.Clone(b.Text)
}

// forgettable reports whether a history has nothing more to say.
func (h *History) forgettable(v *Visit) bool {
	kept := h.currencies != nil || h.told.any() || h.unmuted
	return v.Number-h.changedAt > v.Memory && !kept
}

// needsTokens reports whether a slot that keeps still may yet be excused by its words.
func (h *History) needsTokens(v *Visit) bool {
	return v.Number-h.changedAt <= 1 || h.told.words || h.words.muted(v) || h.shuffle.Muted(&Flips, v)
}

// key is a block's key without the numerals that are known to be noise.
func (h *History) key(b *Block, v *Visit) uint64 {
	muted := h.mutedNumerals(v)
	if muted == 0 || !b.IsRead() {
		return b.Key()
	}
	return b.Reading.Key(func(i int, n form.Numeral) bool { return tracksVisit(i, n) || muted>>i&1 != 0 })
}

func (h *History) mutedNumerals(v *Visit) uint32 {
	novel, tracking := h.numerals.masks(v)
	return novel | tracking | h.told.numerals
}

// A change is one slot going from one block to another between two captures.
type change struct {
	Clues
	was, now             *Block
	wasTokens, nowTokens tokens
	// sureTimes has a bit for each numeral that plainly moved with the visit.
	sureTimes uint32
}

// learn records a change that is more than a form of noise.
func (h *History) learn(c *change, v *Visit) {
	h.changedAt = v.Number
	if h.unmuted { // it only remembers its blocks, so that they find it again
		h.variants.move(c.was.Key(), c.now.Key(), true, v)
		return
	}
	learnsNovelty := !v.Off.Has(reason.Chaotic) && !offerDiffers(c.was.Get(), c.now.Get())
	h.learnNumerals(c, learnsNovelty, v)
	was, now := h.key(c.was, v), h.key(c.now, v)
	if was == now {
		return
	}
	if c.isShuffle() && !v.Off.Has(reason.Order) {
		h.shuffle.Change(&Flips, v)
	}
	mayFlip := !v.Off.Has(reason.Cyclic) && h.mayBeVariants(c.was, c.now, v.Repeat, v)
	isNews := !v.isBaseline() || h.differInFigures(c.was, c.now, v)
	novel := h.variants.move(was, now, isNews, v)
	if mayFlip {
		h.variants.learn(novel, c.IsStatus, v)
	}
	if learnsNovelty && !c.IsThePoint {
		h.words.learn(c, novel, v)
	}
}

func (h *History) learnNumerals(c *change, learnsNovelty bool, v *Visit) {
	was, now := c.was.Get().Numerals, c.now.Get().Numerals
	if len(was) != len(now) {
		h.numerals, h.told.numerals = h.numerals.shifted(was, now, v), 0
		return
	}
	isAnotherBlock := Likeness(c.was, c.now) < Alike && h.mutedNumerals(v) == 0
	if learnsNovelty && !isAnotherBlock {
		novel := h.variants.find(h.key(c.now, v)) < 0
		h.numerals.learn(c, novel, v)
	}
}

// leastShuffled is the fewest words that are a list of tags, and not a phrase.
const leastShuffled = 3

// isShuffle reports whether the block's words only changed their order. The old
// words of a first change are gone, so their sketch stands in.
func (c *change) isShuffle() bool {
	if c.was.Skeleton == c.now.Skeleton || c.now.Words < leastShuffled {
		return false
	}
	if c.wasTokens == nil {
		return c.was.Size == c.now.Size && c.was.Sketch == c.now.Sketch
	}
	return c.nowTokens.isShuffleOf(c.wasTokens)
}

// confirm counts a fetch that agrees with a change of this visit.
func (h *History) confirm(v *Visit) {
	if h.variants.differedAt == v.Number {
		return // other fetches of this visit have differed
	}
	h.variants.confirm(v)
	h.words.Confirm(&Novelty, v)
	h.shuffle.Confirm(&Flips, v)
	for i := range h.numerals {
		h.numerals[i].Confirm(&Novelty, v)
	}
}

// mayBeVariants reports whether two blocks are of a kind that a site may serve
// by chance. Prices and availability never are, and figures only if back-to-back
// fetches have proven it.
func (h *History) mayBeVariants(a, b *Block, proven bool, v *Visit) bool {
	switch {
	case v.FlipsWhole:
		return true
	case offerDiffers(a.Get(), b.Get()):
		return false
	case proven:
		return true
	}
	return v.Anchored && !h.differInFigures(a, b, v)
}

// differInFigures reports whether two blocks say the same thing with other figures.
func (h *History) differInFigures(a, b *Block, v *Visit) bool {
	sameWords := Likeness(a, b) > Alike || max(a.Words, b.Words) <= datumWords
	return sameWords && h.figuresDiffer(a, b, v) && !differByZone(a, b)
}

func (h *History) figuresDiffer(a, b *Block, v *Visit) bool {
	x, y, muted := a.Get(), b.Get(), h.mutedNumerals(v)
	return a.Present() && b.Present() && figures(x, muted) != figures(y, muted) || x.Quota != y.Quota
}

// explain returns the rule by which the slot may hold b in place of a, or None.
// aTokens are a's, and b's are the history's latest.
func (h *History) explain(a, b *Block, aTokens tokens, guessed bool, v *Visit) reason.Reason {
	if h.told.covers(a, b, aTokens, h.tokens) {
		return reason.Feedback
	}
	sameOffer := !offerDiffers(a.Get(), b.Get())
	if sameOffer && sameShape(a, b) {
		if why := h.numerals.explain(a.Get(), b.Get(), h.told.numerals, v); why != reason.None {
			return why
		}
	}
	if sameOffer && h.shuffle.Muted(&Flips, v) && h.tokens.isShuffleOf(aTokens) {
		return reason.Order
	}
	isKnownVariant := h.variants.muted(v) && h.variants.knows(h.key(b, v), v)
	if isKnownVariant && h.mayBeVariants(a, b, h.variants.proven(v), v) {
		return reason.Cyclic
	}
	replacesWords := a.Present() && a.Skeleton != b.Skeleton && !guessed
	mayBeNovel := sameOffer && replacesWords && v.Anchored && v.NoveltyIsMinor
	if mayBeNovel && h.words.covers(aTokens, h.tokens, h.figuresDiffer(a, b, v), v) {
		return reason.Chaotic
	}
	return reason.None
}
