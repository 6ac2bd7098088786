package page

import "unicode/utf8"

// Shortened returns a text of more than limit bytes as its start and "…", which
// together are still more than limit.
func Shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := limit
	for end < min(len(text), limit+utf8.UTFMax) && !utf8.RuneStart(text[end]) {
		end++
	}
	return text[:end] + "…"
}
