// Package lexicon holds the words that the rules know, as data.
//
// The folder "words" has a file for each language, named for its tag, and
// common.txt for signs, codes and names in markup. All have one syntax:
//
//	# A comment.
//	[month 3]
//	march, mar
//
// A line in brackets names a [Class] or a [List], and may give its phrases a
// value. Phrases are parted by commas or line ends, and "\," is a comma within
// one. Letter case does not count.
//
// The files are compiled into the tables in the folder "compiled", which are
// read in place, so a program pays nothing at its start for words that it never
// meets. Run "go generate" here after a change.
package lexicon

//go:generate go run ./compile

import (
	_ "embed"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

var (
	// phraseTable is a hash table with linear probing. It has a slot for each
	// phrase and for each run of tokens that a phrase starts with.
	//
	//go:embed compiled/phrases.bin
	phraseTable string
	// senseTable holds the senses of each phrase, side by side.
	//
	//go:embed compiled/senses.bin
	senseTable string
)

// The layout of a slot in phraseTable. Numbers are little-endian.
const (
	slotKey        = 0  // 8 bytes; zero in an empty slot
	slotClasses    = 8  // 8 bytes
	slotFirstSense = 16 // 2 bytes
	slotSenses     = 18 // 1 byte
	slotContinues  = 19 // 1 byte
	slotSize       = 20
)

// The layout of a sense in senseTable.
const (
	senseLanguages = 0 // 8 bytes
	senseClass     = 8 // 1 byte: the number of its bit
	senseValue     = 9 // the rest, padded with zeros
	senseSize      = 16
)

// A Phrase is a run of tokens that the lexicon knows, whole or as the start of
// a longer one. The zero Phrase has no tokens, and every phrase continues it.
type Phrase struct {
	offset int32 // of the end of its slot in phraseTable
}

// Next returns the phrase that is p and one more token, given by its [Fold].
func (p Phrase) Next(token uint64) (next Phrase, known bool) {
	var key uint64
	if p.offset != 0 {
		key = uint64At(p.slot(), slotKey)
	}
	key = extend(key, token)
	slots := uint64(len(phraseTable) / slotSize)
	for i := key & (slots - 1); ; i = (i + 1) & (slots - 1) {
		switch uint64At(phraseTable, int(i)*slotSize+slotKey) {
		case key:
			return Phrase{offset: int32(i+1) * slotSize}, true
		case 0:
			return Phrase{}, false
		}
	}
}

// Continues reports whether a longer phrase starts with p.
func (p Phrase) Continues() bool { return p.offset == 0 || p.slot()[slotContinues] != 0 }

// Classes returns the classes that hold p in any language. There are none if p
// is only the start of a phrase.
func (p Phrase) Classes() Class {
	if p.offset == 0 {
		return 0
	}
	return Class(uint64At(p.slot(), slotClasses))
}

// Value returns the value that p has in one of the classes, or "".
func (p Phrase) Value(classes Class) string {
	for senses := p.senses(); senses != ""; senses = senses[senseSize:] {
		if classes&(1<<senses[senseClass]) != 0 {
			return strings.TrimRight(senses[senseValue:senseSize], "\x00")
		}
	}
	return ""
}

func (p Phrase) slot() string { return phraseTable[p.offset-slotSize : p.offset] }

func (p Phrase) senses() string {
	if p.offset == 0 {
		return ""
	}
	slot := p.slot()
	first := int(slot[slotFirstSense]) | int(slot[slotFirstSense+1])<<8
	return senseTable[first*senseSize:][:int(slot[slotSenses])*senseSize]
}

// extend returns the key of a phrase from that of its start and its last token.
// It is never zero.
func extend(key, token uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return max(bits.RotateLeft64(key*odd, 32)^token, 1)
}

func uint64At(table string, offset int) uint64 {
	b := table[offset : offset+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// Fold hashes a token without regard to letter case. States store figures that
// derive from it, so it must not change.
func Fold(token string) uint64 {
	if isLowerASCII(token) {
		return xxhash.Sum64String(token)
	}
	lower := make([]byte, 0, 64)
	for _, r := range token {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	return xxhash.Sum64(lower)
}

func isLowerASCII(token string) bool {
	for i := range len(token) {
		if token[i] >= utf8.RuneSelf || 'A' <= token[i] && token[i] <= 'Z' {
			return false
		}
	}
	return true
}
