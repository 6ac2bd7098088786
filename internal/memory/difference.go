package memory

import (
	"strings"

	"github.com/cif/cif/internal/reason"
)

// A Difference is a slot whose block is not the last capture's, or not the accepted one.
// Its methods say what is known of that, and decide nothing.
type Difference struct {
	Slot *Slot
	// Was is the block of the last capture.
	Was *Block
	Clues
	// OnlyTimePassed says that all that changed are times which plainly moved with the visit.
	OnlyTimePassed bool

	visit     *Visit
	wasTokens tokens
	// sureTimes has a bit for each numeral that plainly moved with the visit.
	sureTimes uint32
	// inKnownCurrency says that the block has the prices that it last had in its currency.
	inKnownCurrency bool
	// teaches says that the difference is evidence on the slot.
	teaches bool
	// hasHistory says that Enter has given the slot a new one.
	hasHistory bool
}

// Clues are what the page around a slot says of its change.
type Clues struct {
	// Guessed says that the block may belong in another slot.
	Guessed bool
	// Shared is what the slot's field does in all its list, if that is muted and explains the change.
	Shared Behaviour
	// IsThePoint says that the block is what the page is for, however often it is replaced.
	IsThePoint bool
	// IsStatus says that the block is the state of one record among several.
	IsStatus bool
}

// NewDifference returns that of a slot, and leaves the slot as it is.
func NewDifference(s *Slot, was *Block, clues Clues, v *Visit) Difference {
	return Difference{Slot: s, Was: was, Clues: clues, visit: v}
}

// Enter writes the difference into the slot's history, which is made if the difference
// is more than plain noise. text is the present block's, and rewrite is nil on most visits.
func (d *Difference) Enter(text string, rewrite Rewrite) {
	s, v := d.Slot, d.visit
	if d.Was.Hash == s.Now.Hash {
		if s.Differs() { // it has a history of its own then
			d.enterCurrency()
		}
		return
	}
	isForm := s.formOfNoise(d.Was, v) != reason.None
	if isForm {
		s.Now.Values = s.Now.Tick(d.Was.Get())
	} else if s.mayBeMuted() {
		d.OnlyTimePassed = d.timePassed()
	}
	isPlain := isForm || d.OnlyTimePassed
	if s.Past == nil && (isPlain || d.Shared != 0 && s.mayBeMuted()) {
		return
	}
	s.Now.Values = s.Now.Doubt(d.Was.Get())
	d.hasHistory = true
	if rewrite != nil && s.Past == nil && s.Now.Present() {
		s.Past = rewrite.historyOf(d.Was, v)
		return
	}
	h := s.ownHistory(d.Was, v)
	d.wasTokens, h.tokens = h.tokens, nil
	if s.Now.Present() && (s.Now.Size <= smallBlock || h.told.words) {
		h.tokens = tokenize(text)
	}
	if v.Learns && sameShape(d.Was, &s.Now) && !h.unmuted {
		d.learnTimes()
	}
	d.teaches = v.Learns && (!isPlain || d.Shared != 0)
	d.enterCurrency()
}

func (s *Slot) mayBeMuted() bool { return !s.Is(Pinned) && (s.Past == nil || !s.Past.unmuted) }

// timePassed also tries the other way round in a review, whose capture may be the older.
func (d *Difference) timePassed() bool {
	var passed bool
	passed, d.sureTimes = onlyTimePassed(d.Was, &d.Slot.Now, d.visit)
	if !passed && d.visit.Review {
		passed, _ = onlyTimePassed(&d.Slot.Now, d.Was, d.visit.reversed())
	}
	return passed
}

func onlyTimePassed(was, now *Block, v *Visit) (passed bool, sureTimes uint32) {
	x, y := was.Get(), now.Get()
	if sameShape(was, now) && !offerDiffers(x, y) {
		_, sureTimes = timesInStep(x, y, v)
		changed := changedNumerals(x, y)
		passed = changed != 0 && changed&^sureTimes == 0
	}
	return passed || dayGotItsDate(was, now, v), sureTimes
}

// IsNew reports whether the block is not the last capture's.
func (d *Difference) IsNew() bool { return d.Was.Hash != d.Slot.Now.Hash }

// IsAccepted reports whether the slot is back at the block that the caller was last told of.
func (d *Difference) IsAccepted() bool { return d.Slot.Past != nil && !d.Slot.Differs() }

// IsFirstStep reports whether nothing lies between the accepted block and this change.
func (d *Difference) IsFirstStep() bool {
	return d.IsNew() && (d.Slot.Past == nil || d.Slot.Past.accepted.Hash == d.Was.Hash || d.IsAccepted())
}

// from returns the block that the present one is held against: the accepted one or, if
// it is that, the last.
func (d *Difference) from() (*Block, tokens) {
	if h := d.Slot.Past; h != nil && d.Slot.Differs() {
		return &h.accepted, h.acceptedTokens
	}
	return d.Was, d.wasTokens
}

// Form returns the form of noise that explains all that differs, or None.
func (d *Difference) Form() reason.Reason {
	from, _ := d.from()
	return d.Slot.formOfNoise(from, d.visit)
}

// formOfNoise is sameForm for a slot, which may be one that the caller wants to hear.
func (s *Slot) formOfNoise(old *Block, v *Visit) reason.Reason {
	why := sameForm(old, &s.Now)
	leaps := s.Now.Get().Anchor.LeapsFrom(old.Get().Anchor, v.Last)
	if leaps || s.Is(Pinned) || why == reason.Counter && s.Is(Wanted) {
		return reason.None
	}
	return why
}

// SharesWithList reports whether its list does the same, and that is muted.
func (d *Difference) SharesWithList(b Behaviour) bool {
	return d.Shared == b && d.IsFirstStep() && d.Slot.mayBeMuted()
}

// WasCalledNoise reports whether the caller's feedback covers the difference.
func (d *Difference) WasCalledNoise() bool {
	from, fromTokens := d.from()
	h := d.Slot.Past
	return h != nil && h.told.covers(from, &d.Slot.Now, fromTokens, h.tokens)
}

// keepsOffer reports whether the slot has a history, and the prices and availability that it had.
func (d *Difference) keepsOffer() bool {
	from, _ := d.from()
	return d.Slot.Past != nil && !offerDiffers(from.Get(), d.Slot.Now.Get())
}

// Learn counts the difference as evidence.
func (d *Difference) Learn() {
	if !d.teaches {
		return
	}
	s, h, v := d.Slot, d.Slot.Past, d.visit
	h.changedAt = v.Number
	if h.unmuted { // it only remembers its blocks, so that they find it again
		h.move(d.Was.Key(), s.Now.Key(), true, v)
		return
	}
	keepsOffer := !offerDiffers(d.Was.Get(), s.Now.Get())
	d.learnNumerals(keepsOffer)
	was, now := s.KeyOf(d.Was, v), s.KeyOf(&s.Now, v)
	if was == now {
		return
	}
	if d.isShuffle() {
		v.Observe(s.topic(Reorders))
	}
	isNews := !v.isBaseline() || s.differsInFigures(d.Was, v)
	novel := h.move(was, now, isNews, v)
	if s.mayBeVariantOf(d.Was, v.Repeat, v) {
		d.learnFlip(novel)
	}
	if keepsOffer && !d.IsThePoint && !s.Is(Headline) {
		d.learnWords(novel)
	}
}

// Remember is [Slot.Remember], unless entering the difference has done that.
func (d *Difference) Remember() {
	if !d.hasHistory {
		d.Slot.Remember(d.visit)
	}
}

// Settle notes that the difference has been judged no edit. With absorb, the block
// becomes the accepted one. Otherwise it stays apart, and is reported if it lasts.
func (d *Difference) Settle(absorb bool) {
	s, h := d.Slot, d.Slot.Past
	if h == nil || !d.IsNew() && !s.Differs() {
		return
	}
	if h.isShared {
		h = s.ownHistory(nil, d.visit)
	}
	if absorb || d.IsAccepted() {
		h.accept(&s.Now)
	}
	if d.IsNew() {
		h.markReported(s.KeyOf(&s.Now, d.visit))
	}
}

// NameEmptySlot keeps the text of a block that has left a muted slot.
func (d *Difference) NameEmptySlot() {
	s, h := d.Slot, d.Slot.Past
	if h == nil || h.isShared || !d.IsNew() {
		return
	}
	h.gone = Block{}
	if !s.Now.Present() && (s.Cyclic(d.visit) || h.told.any() || s.Is(Mattered)) {
		h.gone = bare(d.Was)
	}
}

// bare returns a copy of a block with only its text.
func bare(b *Block) Block { return Block{Hash: b.Hash, Text: strings.Clone(b.Text), Size: b.Size} }
