// Package slot is the token model. It follows each block of a page from visit
// to visit, learns how it varies, and tells an edit from noise.
//
// A slot is a place in the page together with the block that fills it now. A
// visit takes three steps: match pairs the new blocks with slots; each slot
// compares its block with the accepted one, and looks in its history for an
// excuse; and the histories learn from what they saw.
//
// Every decision rests on hashes. Text is carried along only to be shown, so a
// model without text gives the same verdicts.
package slot

import (
	"regexp"
	"time"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/recent"
)

// A Model is all that is known of one page's blocks. It is immutable, and the
// zero Model has seen nothing.
type Model struct {
	slots   []slot // in page order; an empty slot stays where its block was
	visits  int32  // not counting repeats
	rules   uint64 // the Config.Rules by which the blocks were read
	stable  [32]byte
	feed    bool
	dropped recent.Set // items that left a feed
}

// Config holds the caller's choices.
type Config struct {
	Patterns []*regexp.Regexp
	Off      reason.Set
	// Rules is a hash of Patterns and Off. When it changes, text is read anew.
	Rules    uint64
	KeepText bool
	// CalmAfter is the number of still visits after which a cyclic slot or a
	// shuffled list is stable again. A chaotic slot needs half as many.
	CalmAfter int32
	// ChaoticAfter is the number of changes running that make a slot chaotic.
	ChaoticAfter uint8
}

// A Visit is one usable capture.
type Visit struct {
	Blocks []Block
	// Same stands for the blocks of the last visit.
	Same bool
	At   time.Time
	// Repeat marks a fetch made right after the last one.
	Repeat bool
	// Feed says that the blocks are items, which come and go by identity.
	Feed bool
}

// A Block is a block of the page, and where it stands.
type Block struct {
	*page.Block
	Place
	// Item holds two identities of a feed's item, either of which will do.
	Item [2]uint32
}

// A Place is what the layout says about a block.
type Place struct {
	// Section is the caller's name for the block's section.
	Section uint32
	Role    Role
}

// A Role is a set of facts about a place.
type Role uint16

// The roles.
const (
	Watched  Role = 1 << iota // in the caller's scope
	Pinned                    // never to be muted
	Excluded                  // matched by an ignore selector
	Opens                     // first in its section
	Heading
	Headline // the page's main heading
	Timer    // page.Timer
	Record   // page.Record
	// Rotates marks a watched link in a list of chrome. Such links come, go and
	// move as noise; only new words on the same link are an edit.
	Rotates
	// Sole marks the one block that a selector picks. If that is a counter, it is
	// what the caller came for.
	Sole
)

type slot struct {
	now value
	Place
	past  *history // nil if the slot has not changed lately
	id    uint32   // given at its first edit
	item  [2]uint32
	order order
}

// A value is a block as a slot keeps it. The zero value is no block.
type value struct {
	hash   uint64
	text   string
	size   int32
	target uint32
	// Reading is zero for a block that has never been watched.
	form.Reading
}

func (v *value) present() bool { return v.hash != 0 }

func tracking(_ int, n form.Numeral) bool { return n.Kind >= form.Today }

// key is equal for values that differ only by forms of noise.
func (v *value) key() uint64 {
	if v.Skeleton == 0 {
		return v.hash
	}
	return v.Key(tracking)
}

// isDatum reports whether the block is a bare price, figure or status, which
// means something only beside the block that names it.
func (v *value) isDatum() bool { return v.Values != nil && v.Words <= 3 }

func (s *slot) is(r Role) bool { return s.Role&r != 0 }

func (s *slot) isContent() bool { return s.Role&(Watched|Rotates) == Watched }

// accepted is what the caller was last told that the slot holds.
func (s *slot) accepted() *value {
	if s.past == nil {
		return &s.now
	}
	return &s.past.accepted
}

func (r Role) flags() (f page.Flags) {
	if r&Timer != 0 {
		f |= page.Timer
	}
	if r&Record != 0 {
		f |= page.Record
	}
	return f
}

// noiseSince is sameForm for a slot, which may be one that the caller wants to hear.
func (s *slot) noiseSince(old *value) reason.Reason {
	if why := sameForm(old, &s.now); !s.is(Pinned) && (why != reason.Counter || !s.is(Sole)) {
		return why
	}
	return reason.None
}

// sameForm returns the form of noise that explains all that differs between
// two blocks, or None.
func sameForm(a, b *value) reason.Reason {
	if a.Skeleton != b.Skeleton || a.Skeleton == 0 {
		// A block of nothing but noise may come and go, unless it may be an allowance.
		if (a.Blank && !b.present() || b.Blank && !a.present()) && a.Get().Quota|b.Get().Quota == 0 {
			return movedForm(a.Get(), b.Get())
		}
		return reason.None
	}
	x, y := a.Get(), b.Get()
	if x.Prices != y.Prices || x.Currency != y.Currency || !sameNumerals(x, y) ||
		x.Quota != y.Quota && x.Quota != 0 && y.Quota != 0 {
		return reason.None
	}
	return movedForm(x, y)
}

// offerDiffers reports whether a price, its currency or availability differs.
func offerDiffers(x, y *form.Values) bool {
	return x.Prices != y.Prices || x.Currency != y.Currency || x.Stock != y.Stock
}

func sameNumerals(x, y *form.Values) bool {
	return len(x.Numerals) == len(y.Numerals) && changedNumerals(x, y) == 0
}

// changedNumerals has bit i set if numeral i differs between two values that
// have equally many.
func changedNumerals(x, y *form.Values) (changed uint32) {
	for i, n := range x.Numerals {
		if !n.Follows(y.Numerals[i]) {
			changed |= 1 << i
		}
	}
	return changed
}

// movedForm names the noise in which two values differ.
func movedForm(x, y *form.Values) reason.Reason {
	for why := range x.Noise {
		if x.Noise[why] != y.Noise[why] {
			return reason.Reason(why)
		}
	}
	for i, n := range x.Numerals {
		if n.Hash != y.Numerals[i].Hash {
			return reason.Clock
		}
	}
	for why, digest := range x.Noise { // the digests are short, and may agree by chance
		if digest != 0 {
			return reason.Reason(why)
		}
	}
	if x.Prices != 0 {
		return reason.PriceFormat
	}
	return reason.None
}
