package page

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// Write adds text to the current block.
func (w *Writer) Write(s string) {
	for s != "" {
		var n int
		switch {
		case isGraphic(s[0]):
			n = plainRun(s)
			w.put(s[:n])
		case isSpace(s[0]):
			n = spaceRun(s)
			w.space = true
		default:
			n = w.writeOther(s)
		}
		s = s[n:]
	}
}

// writeOther writes the start of s, which is not ASCII, and returns its length.
// It takes a word of another script at once.
func (w *Writer) writeOther(s string) int {
	n := 0
	for n < len(s) && s[n] >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(s[n:])
		if !isPlainLetter(r) {
			break
		}
		w.compose = w.compose || mayCompose(r)
		n += size
	}
	if n == 0 {
		return w.writeRune(s)
	}
	w.put(s[:n])
	return n
}

// isPlainLetter reports whether r is in a range that has no space and nothing invisible.
func isPlainLetter(r rune) bool {
	const arabicLetterMark, oghamSpace, wideSpace, byteOrderMark = '\u061c', '\u1680', '\u3000', '\ufeff'
	if r < oghamSpace {
		return r >= 'À' && r != arabicLetterMark
	}
	return wideSpace < r && r < byteOrderMark
}

// writeRune writes the first character of s, and returns its length.
func (w *Writer) writeRune(s string) int {
	r, n := utf8.DecodeRuneInString(s)
	switch {
	case r == utf8.RuneError:
		w.put("\ufffd")
	case unicode.IsSpace(r):
		w.space = true
	case !isInvisible(r):
		w.compose = w.compose || mayCompose(r)
		w.put(s[:n])
	}
	return n
}

// put adds text that needs no folding, after the space or tabs that are due.
func (w *Writer) put(s string) {
	if w.space && w.tabs == 0 && w.Pending() > 0 {
		w.buf = append(w.buf, ' ')
	}
	for ; w.tabs > 0; w.tabs-- {
		w.buf = append(w.buf, '\t')
	}
	w.space = false
	w.buf = append(w.buf, s...)
}

// isGraphic and isSpace know ASCII only.
func isGraphic(b byte) bool { return '!' <= b && b <= '~' }
func isSpace(b byte) bool   { return b == ' ' || '\t' <= b && b <= '\r' }

// IsBlank reports whether s is one or more spaces of ASCII, and nothing else.
func IsBlank(s string) bool { return s != "" && spaceRun(s) == len(s) }

func spaceRun(s string) int {
	i := 0
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

// plainRun returns how much of s, which starts with a graphic byte, is such
// bytes with single spaces between them. Prose is nearly all that, so it tests
// eight bytes at a time.
func plainRun(s string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(s); i += 7 { // overlapping by one, to see every pair
		x := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
		unprintable := (x | (x + ones) | ^(x + (0x80-' ')*ones)) & highs
		spaces := ^(x + (0x80-'!')*ones) & highs
		if unprintable|spaces&(spaces>>8) != 0 {
			break
		}
	}
	for ; i < len(s); i++ {
		isSingleSpace := s[i] == ' ' && s[i-1] != ' '
		if !isGraphic(s[i]) && !isSingleSpace {
			break
		}
	}
	if s[i-1] == ' ' {
		i--
	}
	return i
}

// isInvisible takes a character that is neither graphic ASCII nor a space.
func isInvisible(r rune) bool {
	switch r {
	case '\u00ad', '\u061c', '\u180e', '\ufeff': // soft hyphen, Arabic letter mark, vowel separator, byte-order mark
		return true
	}
	isControl := r < '\u00a0'
	isZeroWidth := '\u200b' <= r && r <= '\u200f'
	isEmbedding := '\u202a' <= r && r <= '\u202e'
	isJoinerOrIsolate := '\u2060' <= r && r <= '\u2069'
	return isControl || isZeroWidth || isEmbedding || isJoinerOrIsolate
}
