package form

import (
	"math"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/words"
)

// A Reader reads the blocks of one capture. It is for one goroutine.
type Reader struct {
	Visit    time.Time
	Patterns []*regexp.Regexp
	Off      reason.Set

	cell     cell
	skeleton []byte
	values   Values
	minima   [SketchLanes]uint64
	words    int
	kept     int  // terms that are neither noise nor marks
	spaced   bool // a space is due in the skeleton
}

// Placeholders in a skeleton. Block text holds no control characters.
const numeralMark, priceMark = "\x01", "\x02"

// Read takes a block apart.
func (r *Reader) Read(text string, flags page.Flags) Reading {
	r.skeleton, r.values, r.words, r.kept = r.skeleton[:0], Values{Numerals: r.values.Numerals[:0]}, 0, 0
	for i := range r.minima {
		r.minima[i] = math.MaxUint64
	}
	r.cell.record, r.cell.timer = flags&page.Record != 0, flags&page.Timer != 0
	for cell := range strings.SplitSeq(r.mask(text), "\t") {
		r.readCell(cell)
		r.skeleton = append(r.skeleton, '\t')
	}
	reading := Reading{
		Skeleton: max(xxhash.Sum64(r.skeleton[:len(r.skeleton)-1])>>16, 1), // as page.Hash
		Words:    uint8(min(r.words, 255)),
	}
	for _, least := range r.minima {
		reading.Sketch = reading.Sketch<<4 | uint32(least>>20)&15
	}
	noisy := r.values.Noise != noValues.Noise
	if v := r.values; noisy || len(v.Numerals) > 0 || v.Prices|v.Stock != 0 {
		v.Numerals = append([]Numeral(nil), v.Numerals...)
		reading.Values, reading.Blank = &v, noisy && r.kept == 0
	}
	return reading
}

// longestPiece bounds the terms held at once. Longer text is read in pieces,
// which end with a sentence if there is one.
const longestPiece = 16 << 10

func (r *Reader) readCell(text string) {
	r.spaced = false
	for start, long := len(r.skeleton), len(text) > longestPiece; text != ""; {
		end := len(text)
		if end > longestPiece {
			if end = strings.LastIndex(text[:longestPiece], ". ") + 1; end == 0 {
				for end = longestPiece; !utf8.RuneStart(text[end]); {
					end--
				}
			}
		}
		if r.cell.split(text[:end]); long {
			r.cell.words += labelWords + 1
		}
		for i := 0; i < len(r.cell.terms); {
			r.spaced = len(r.skeleton) > start && (r.spaced || !r.cell.terms[i].glued)
			i = r.step(&r.cell, i)
		}
		text = text[end:]
	}
}

// mask cuts out what the caller's patterns match.
func (r *Reader) mask(text string) string {
	for _, pattern := range r.Patterns {
		var rest strings.Builder
		from := 0
		for _, m := range pattern.FindAllStringIndex(text, -1) {
			if m[0] == m[1] {
				continue
			}
			r.noise(reason.Pattern, text[m[0]:m[1]])
			rest.WriteString(text[from:m[0]])
			if from = m[1]; m[0] > 0 && from < len(text) && isDigit(text[m[0]-1]) && isDigit(text[from]) {
				rest.WriteByte(' ') // two numbers do not become one
			}
		}
		if from > 0 {
			text = rest.String() + text[from:]
		}
	}
	return text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func fold32(h uint32, text string) uint32 {
	return max(uint32(Mix(uint64(h), xxhash.Sum64String(text))), 1)
}

func (r *Reader) noise(why reason.Reason, text string) {
	r.values.Noise[why] = max(uint8(fold32(uint32(r.values.Noise[why]), text)), 1)
}

// step reads what starts at term i, and returns where the next thing starts.
func (r *Reader) step(c *cell, i int) int {
	if end := r.stepNoise(c, i); end > 0 {
		return end
	}
	t, v := &c.terms[i], &r.values
	if (t.kind == words.Number || t.classes&currency != 0) && identifier(c, i) <= i+2 { // "12eur", but not "cad7e1"
		if code, amount, end := readPrice(c, i); end > 0 {
			if r.Off.Has(reason.PriceFormat) {
				amount = c.span(i, end)
			}
			v.Prices, v.Currency = fold32(v.Prices, amount), fold32(v.Currency, code)
			r.keep(priceMark, true)
			return end
		}
	}
	if n, end := r.numeral(c, i); end > 0 {
		if n.Kind == Figure && c.timer && c.words < 10 && !r.Off.Has(reason.Countdown) && t.kind == words.Number && c.at(end).text != "%" {
			r.noise(reason.Countdown, t.text)
			return end
		}
		r.addNumeral(n, c.span(i, end))
		if t.classes&status != 0 && c.words <= 2 {
			v.Stock = fold32(v.Stock, t.text)
		}
		return end
	}
	if t.classes&stock != 0 {
		v.Stock = fold32(v.Stock, t.text)
	}
	if t.kind == words.Word {
		r.addWord(t.folded)
	}
	r.keep(t.text, t.kind != words.Mark)
	return i + 1
}

func (r *Reader) stepNoise(c *cell, i int) int {
	for k := range rules {
		rule := &rules[k]
		if c.classes&rule.needs == 0 || r.Off.Has(rule.reason) {
			continue
		}
		if end := rule.match(c, i); end > 0 {
			r.noise(rule.reason, c.span(i, end))
			if rule.reason == reason.Counter {
				r.values.Quota = r.values.Quota*31 + quota(c, i, end)
			}
			return end
		}
	}
	return 0
}

// numeral reads a date or time, an identifier, a figure or a word of status.
func (r *Reader) numeral(c *cell, i int) (Numeral, int) {
	t, visit := &c.terms[i], r.Visit
	if r.Off.Has(reason.Clock) {
		visit = time.Time{}
	}
	if t.kind == words.Number || t.classes&(month|weekday) != 0 {
		if s := readStamp(c, i); s.end > 0 {
			if c.near(i, 3, appointed) { // a deadline is no clock, even on its day
				visit = time.Time{}
			}
			kind, offset := s.track(visit, c.near(i, 5, byline|now|made))
			return Numeral{Kind: kind, Offset: offset}, s.end
		}
	}
	if end := identifier(c, i); end > 0 {
		return Numeral{Kind: ID}, end
	}
	switch {
	case t.kind == words.Number && isEpoch(t.text, visit):
		return Numeral{Kind: Clock}, i + 1
	case t.kind == words.Number && len(t.text) > 8 && isParameter(c, i):
		return Numeral{Kind: ID}, i + 1
	case t.kind == words.Number, t.classes&status != 0 && c.skipMarks(i+1, `.!"`) == len(c.terms):
		return Numeral{}, i + 1
	}
	return Numeral{}, 0
}

// isParameter reports whether term i is a value in the query of an address,
// as in "&expires=1772546340".
func isParameter(c *cell, i int) bool {
	const longestName = 8 // terms
	for j := i; c.at(i-1).text == "=" && j > i-longestName && c.at(j).glued; j-- {
		if mark := c.at(j - 1).text; mark == "?" || mark == "&" {
			return true
		}
	}
	return false
}

// identifier reads a run of letters and digits that is no number with a unit
// and no version: "8f3a11c0", "web7", a UUID.
func identifier(c *cell, i int) int {
	const longest = 96 // terms; keeps the look-ahead linear
	alphanumeric := func(i int) bool {
		t := c.at(i)
		return t.kind != words.Mark && t.text[0] < 0x80 && !strings.ContainsAny(t.text, ".,: ")
	}
	if !c.at(i+1).glued || !alphanumeric(i) {
		return 0
	}
	end, digits, letters := i, false, false
	for end-i < longest && (end == i || c.at(end).glued) {
		if c.at(end).text == "-" && end-i > 0 && len(c.span(i, end)) >= 8 && digits && c.at(end+1).glued && alphanumeric(end+1) {
			end++
		} else if !alphanumeric(end) {
			break
		}
		digits, letters = digits || c.number(end), letters || c.word(end)
		end++
	}
	measure := end-i <= 2 && len(c.at(i).text) < 7 && (c.number(i) || strings.EqualFold(c.at(i).text, "v"))
	if !digits || !letters || measure && len(c.span(i, end)) < 12 {
		return 0
	}
	return end
}

func (r *Reader) addNumeral(n Numeral, text string) {
	v := &r.values
	if len(v.Numerals) == MaxNumerals {
		last := &v.Numerals[MaxNumerals-1]
		*last = Numeral{Hash: fold32(last.Hash, text)}
	} else {
		n.Hash = fold32(0, text)
		v.Numerals = append(v.Numerals, n)
	}
	if n.Kind >= Today {
		v.ReadAt = r.Visit.Unix()
	}
	r.keep(numeralMark, true)
}

func (r *Reader) addWord(hash uint64) {
	r.words++
	for i := range r.minima {
		hash = hash*0x9e3779b97f4a7c15 + 0x632be59bd9b4e019
		hash ^= hash >> 29
		r.minima[i] = min(r.minima[i], hash)
	}
}

func (r *Reader) keep(text string, substantial bool) {
	if r.spaced {
		r.skeleton, r.spaced = append(r.skeleton, ' '), false
	}
	r.skeleton = append(r.skeleton, text...)
	if substantial {
		r.kept++
	}
}
