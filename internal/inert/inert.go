// Package inert keeps a page's text from steering a terminal, or ending a line or a header.
package inert

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line turns all white space into spaces, and other control characters into U+FFFD.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return harmless(r)
	}, text)
}

// Lines turns all control characters but the line feed into U+FFFD.
func Lines(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return harmless(r)
	}, text)
}

func harmless(r rune) rune {
	if Steers(r) {
		return utf8.RuneError
	}
	return r
}

// Steers reports whether r is a control character, or sets the direction of writing.
func Steers(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
