// Package lexicon holds the words that the rules know, as data.
//
// The folder "words" has a file for each language, named for its tag, and
// common.txt for signs, codes and names in markup. The folder "cldr" has more
// such files, generated from Unicode's CLDR. All have one syntax:
//
//	# A comment.
//	[month 3]
//	march, mar
//	[local age minute]
//	-0 min
//
// A line in brackets names a [Class] or a [List], and may give its phrases a
// value. "local" marks phrases that mean something else in other languages.
// Phrases are parted by commas or line ends, and "\," is a comma within one.
// Letter case does not count, and in a class any number stands for every number.
//
// The files are compiled into the tables in the folder "compiled", which are
// read in place, so a program pays nothing at its start for words that it never
// meets. After a change, run "go generate -run compile" here. Without the flag,
// the CLDR files are made anew too, which takes Node.js and npm.
package lexicon

//go:generate node cldr/generate.mjs
//go:generate go run ./compile

import (
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// AnyNumber takes the place of [Fold] for a token that is a number.
const AnyNumber uint64 = 0x6e756d626572

// Fold hashes a token without regard to letter case. States store figures that
// derive from it, so it must not change.
func Fold(token string) uint64 {
	if isLowerASCII(token) {
		return xxhash.Sum64String(token)
	}
	lower := make([]byte, 0, 64)
	for _, r := range token {
		if r < utf8.RuneSelf {
			lower = append(lower, lowerASCII(byte(r)))
		} else {
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
		}
	}
	return xxhash.Sum64(lower)
}

func lowerASCII(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | caseBit
	}
	return c
}

func isLowerASCII(token string) bool {
	for i := range len(token) {
		if token[i] >= utf8.RuneSelf || 'A' <= token[i] && token[i] <= 'Z' {
			return false
		}
	}
	return true
}
