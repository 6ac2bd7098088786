package page

// settledRanges hold the commonest characters that normalization leaves alone,
// whatever stands before them. A block made of these need not be normalized.
var settledRanges = [...]struct{ first, last rune }{
	{0x0000, 0x02ff}, // Latin
	{0x0388, 0x0482}, // Greek and Cyrillic
	{0x05d0, 0x060f}, // Hebrew letters, and Arabic punctuation
	{0x061b, 0x064a}, // Arabic letters
	{0x0660, 0x066f}, // Arabic digits
	{0x0671, 0x06d5}, // Persian and Urdu letters
	{0x0900, 0x093b}, // Devanagari letters
	{0x093d, 0x094c}, // Devanagari vowels
	{0x0e00, 0x0e37}, // Thai letters
	{0x1e00, 0x1eff}, // Vietnamese
	{0x2010, 0x20cf}, // punctuation and currency signs
	{0x3000, 0x3029}, // punctuation of Chinese and Japanese
	{0x3041, 0x3096}, // hiragana
	{0x309b, 0x9fff}, // katakana and Chinese characters
	{0xac00, 0xd7a3}, // Korean syllables
	{0xff00, 0xffef}, // full-width forms
}

// mayCompose reports whether normalization may change r, or join it to the
// character before it.
func mayCompose(r rune) bool {
	for i := range settledRanges {
		if r <= settledRanges[i].last {
			return r < settledRanges[i].first
		}
	}
	return true
}
