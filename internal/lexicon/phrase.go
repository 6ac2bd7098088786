package lexicon

import (
	_ "embed"
	"iter"
	"math/bits"
	"strings"
)

// The compiled tables. Numbers in them are little-endian.
var (
	// indexTable is a hash table with linear probing that leads from a key to
	// a phrase. It is small, since every word of a page is looked up in it.
	//
	//go:embed compiled/index.bin
	indexTable string
	// phraseTable has a row for each phrase and for each run of tokens that a
	// phrase starts with. Its first row is the zero Phrase.
	//
	//go:embed compiled/phrases.bin
	phraseTable string
	// senseTable holds the senses of each phrase, side by side.
	//
	//go:embed compiled/senses.bin
	senseTable string
)

// The layout of a slot in indexTable.
const (
	slotPhrase = 0 // 2 bytes; zero in an empty slot
	slotCheck  = 2 // 2 bytes: the top of the key
	slotSize   = 4
)

// The layout of a row in phraseTable.
const (
	rowKey        = 0  // 8 bytes
	rowClasses    = 8  // 8 bytes
	rowOnward     = 16 // 8 bytes
	rowFirstSense = 24 // 2 bytes
	rowSenses     = 26 // 2 bytes
	rowSize       = 28
)

// The layout of a sense in senseTable.
const (
	senseLanguages = 0  // 8 bytes
	senseClass     = 8  // 1 byte: the number of its bit
	senseLocal     = 9  // 1 byte
	senseValue     = 10 // the rest, padded with zeros
	senseSize      = 16
)

// A Phrase is a run of tokens that the lexicon knows, whole or as the start of
// a longer one. The zero Phrase has no tokens, and every phrase continues it.
type Phrase uint16

// Next returns the phrase that is p and one more token, given by its [Fold].
// It returns zero if no phrase starts so.
func (p Phrase) Next(token uint64) Phrase {
	key := extend(uint64At(phraseTable, p.row()+rowKey), token)
	lastSlot := len(indexTable)/slotSize - 1
	for slot := int(key) & lastSlot; ; slot = (slot + 1) & lastSlot {
		next := Phrase(uint16At(indexTable, slot*slotSize+slotPhrase))
		if next == 0 {
			return 0
		}
		mayMatch := uint16At(indexTable, slot*slotSize+slotCheck) == checkOf(key)
		if mayMatch && uint64At(phraseTable, next.row()+rowKey) == key {
			return next
		}
	}
}

// Classes returns the classes that hold p in any language. There are none if p
// is only the start of a phrase.
func (p Phrase) Classes() Class { return Class(uint64At(phraseTable, p.row()+rowClasses)) }

// Onward returns the classes of the longer phrases that start with p.
func (p Phrase) Onward() Class { return Class(uint64At(phraseTable, p.row()+rowOnward)) }

func (p Phrase) row() int { return int(p) * rowSize }

// A Sense is what a phrase means in some languages.
type Sense struct {
	Class     Class
	Value     string
	Languages Languages
	// Local says that the phrase may mean something else in other languages.
	Local bool
}

// HoldsIn reports whether the sense can be trusted on a page in that language.
func (s Sense) HoldsIn(language Languages) bool { return !s.Local || s.Languages&language != 0 }

// Senses yields the senses of p in the classes, in the order of the files.
func (p Phrase) Senses(classes Class) iter.Seq[Sense] {
	return func(yield func(Sense) bool) {
		first := int(uint16At(phraseTable, p.row()+rowFirstSense))
		count := int(uint16At(phraseTable, p.row()+rowSenses))
		for i := first; i < first+count; i++ {
			if classes&(1<<senseTable[i*senseSize+senseClass]) != 0 && !yield(senseAt(i)) {
				return
			}
		}
	}
}

// Sense returns the best sense of p in the classes for a page in that language:
// one of its own, or else the first that is not local, or else the first. Its
// Languages are all those that give p the same value.
func (p Phrase) Sense(classes Class, language Languages) (best Sense) {
	for s := range p.Senses(classes) {
		if best.Class == 0 || s.rank(language) > best.rank(language) {
			best = s
		}
	}
	for s := range p.Senses(best.Class) {
		if s.Value == best.Value {
			best.Languages |= s.Languages
		}
	}
	return best
}

func (s Sense) rank(language Languages) (rank int) {
	if s.Languages&language != 0 {
		rank += 2
	}
	if !s.Local {
		rank++
	}
	return rank
}

func senseAt(i int) Sense {
	encoded := senseTable[i*senseSize:][:senseSize]
	value, _, _ := strings.Cut(encoded[senseValue:], "\x00")
	return Sense{
		Class:     1 << encoded[senseClass],
		Value:     value,
		Languages: Languages(uint64At(encoded, senseLanguages)),
		Local:     encoded[senseLocal] != 0,
	}
}

// extend returns the key of a phrase from that of its start and its last token.
func extend(key, token uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return bits.RotateLeft64(key*odd, 32) ^ token
}

func checkOf(key uint64) uint16 { return uint16(key >> 48) }

func uint16At(table string, offset int) uint16 {
	b := table[offset : offset+2]
	return uint16(b[0]) | uint16(b[1])<<8
}

func uint64At(table string, offset int) uint64 {
	b := table[offset : offset+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}
