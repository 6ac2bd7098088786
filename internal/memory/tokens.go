package memory

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/words"
)

// tokens are the hashes of a block's words, numbers and marks. The low bit marks a word.
type tokens []uint32

const wordBit = 1

func tokenize(text string) tokens {
	const bytesPerToken = 4
	all := make(tokens, 0, len(text)/bytesPerToken)
	for t := range words.All(text) {
		hash := uint32(xxhash.Sum64String(text[t.Start:t.End])) &^ wordBit
		if t.Kind == words.Word {
			hash |= wordBit
		}
		all = append(all, hash)
	}
	return all
}

// isShuffleOf reports whether two blocks have the same tokens.
func (t tokens) isShuffleOf(other tokens) bool {
	if len(t) == 0 || len(t) != len(other) {
		return false
	}
	return slices.Equal(slices.Sorted(slices.Values(t)), slices.Sorted(slices.Values(other)))
}

// A frame is a number of tokens at the start of a block and at its end.
type frame struct{ head, tail int32 }

// frameOf returns what two blocks have in common at their ends.
func frameOf(a, b tokens) (f frame) {
	n := int32(min(len(a), len(b)))
	for f.head < n && a[f.head] == b[f.head] {
		f.head++
	}
	for f.head+f.tail < n && a[len(a)-1-int(f.tail)] == b[len(b)-1-int(f.tail)] {
		f.tail++
	}
	return f
}

func (f frame) min(g frame) frame { return frame{min(f.head, g.head), min(f.tail, g.tail)} }

// holds reports whether two blocks differ only inside the frame.
func (f frame) holds(a, b tokens) bool {
	if a == nil || b == nil || int(f.head+f.tail) > min(len(a), len(b)) {
		return false
	}
	return slices.Equal(a[:f.head], b[:f.head]) && slices.Equal(a[len(a)-int(f.tail):], b[len(b)-int(f.tail):])
}

// words returns the words of a block inside the frame.
func (f frame) words(t tokens) tokens {
	return slices.DeleteFunc(slices.Clone(t[f.head:len(t)-int(f.tail)]), func(token uint32) bool { return token&wordBit == 0 })
}

// replaced reports whether under half of the words inside the frame stayed.
func (f frame) replaced(a, b tokens) bool {
	a, b = f.words(a), f.words(b)
	shared := 0
	for _, word := range b {
		if slices.Contains(a, word) {
			shared++
		}
	}
	return 2*shared < min(len(a), len(b))
}
