package memory

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// A Block is a block of the page as a slot keeps it. The zero Block is none.
type Block struct {
	Hash uint64
	// Text is empty in a field, which keeps none.
	Text   string
	Size   int32
	Target uint32 // a hash of its links' and images' addresses
	// Reading is zero for a block that has never been watched.
	form.Reading
}

// Present reports whether there is a block.
func (b *Block) Present() bool { return b.Hash != 0 }

// IsRead reports whether the block has its reading.
func (b *Block) IsRead() bool { return b.Skeleton != 0 }

func tracksVisit(_ int, n form.Numeral) bool { return n.Kind >= form.Today }

// Key is equal for blocks that differ only by forms of noise.
func (b *Block) Key() uint64 {
	if !b.IsRead() {
		return b.Hash
	}
	return b.Reading.Key(tracksVisit)
}

// ID is the hash by which blocks are aligned. Only a block with noise in it
// goes by its key, so that the ID of the others holds whether read or not.
func (b *Block) ID() uint64 {
	if b.Values != nil && b.Noise != (form.Values{}).Noise {
		return b.Key()
	}
	return b.Hash
}

// datumWords is the most words around a value that do not yet name it.
const datumWords = 3

// IsDatum reports whether the block is a bare price, figure or status, which
// means something only beside the block that names it.
func (b *Block) IsDatum() bool { return b.Values != nil && b.Words <= datumWords }

const (
	// Alike is the form.Likeness from which one block is a version of another.
	Alike = form.SketchLanes / 2
	// NearlySame is that of a block and a light edit of it.
	NearlySame = form.SketchLanes - 2
)

// Likeness estimates how many of every form.SketchLanes words two blocks share.
func Likeness(a, b *Block) int { return form.Likeness(&a.Reading, &b.Reading) }

// sameForm returns the form of noise that explains all that differs between
// two blocks, or None.
func sameForm(a, b *Block) reason.Reason {
	x, y := a.Get(), b.Get()
	// A block of nothing but noise may come and go, unless it may be an allowance.
	noiseCameOrWent := a.Blank && !b.Present() || b.Blank && !a.Present()
	if noiseCameOrWent && x.Quota|y.Quota == 0 {
		return movedForm(x, y)
	}
	if a.Skeleton != b.Skeleton || !a.IsRead() {
		return reason.None
	}
	pricesDiffer := x.Prices != y.Prices || x.Currency != y.Currency
	quotasDiffer := x.Quota != y.Quota && x.Quota != 0 && y.Quota != 0
	if pricesDiffer || quotasDiffer || !sameNumerals(x, y) {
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

// sameShape reports whether two blocks have the same words around their values.
func sameShape(a, b *Block) bool {
	return a.IsRead() && a.Skeleton == b.Skeleton && len(a.Get().Numerals) == len(b.Get().Numerals)
}
