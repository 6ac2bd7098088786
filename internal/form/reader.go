package form

import (
	"math"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/noise"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// A Reader reads the blocks of one capture. It is for one goroutine.
type Reader struct {
	Visit    time.Time
	Patterns []*regexp.Regexp
	Off      reason.Set
	// Language is the primary subtag of the page's language, or empty.
	Language string

	cell     value.Cell
	inTimer  bool
	namesID  bool // a key that names an id has been read in the cell
	skeleton []byte
	values   Values
	sketch   sketch
	words    int
	kept     int  // terms that are neither noise nor marks
	spaced   bool // a space is due in the skeleton
}

// Placeholders in a skeleton. Block text holds no control characters.
const numeralMark, priceMark = "\x01", "\x02"

// Read takes a block apart.
func (r *Reader) Read(text string, flags page.Flags) Reading {
	r.reset(flags)
	for cell := range page.Cells(r.mask(text)) {
		r.readCell(cell)
		r.skeleton = append(r.skeleton, '\t')
	}
	reading := Reading{
		Skeleton: max(xxhash.Sum64(r.skeleton[:len(r.skeleton)-1])>>16, 1), // as page.Hash
		Words:    uint8(min(r.words, math.MaxUint8)),
		Sketch:   r.sketch.sum(),
	}
	isNoisy := r.values.Noise != noValues.Noise
	if isNoisy || len(r.values.Numerals) > 0 || r.values.Prices|r.values.Stock != 0 {
		reading.Values = new(r.values)
		reading.Numerals = append([]Numeral(nil), r.values.Numerals...)
		reading.Blank = isNoisy && r.kept == 0
	}
	return reading
}

func (r *Reader) reset(flags page.Flags) {
	r.skeleton = r.skeleton[:0]
	r.values = Values{Numerals: r.values.Numerals[:0]}
	r.words, r.kept = 0, 0
	r.sketch = emptySketch
	r.cell.Language = r.Language
	r.cell.Record = flags&page.Keyed != 0
	r.inTimer = flags&page.Timer != 0
}

// longestPiece bounds the terms held at once. Longer text is read in pieces.
const longestPiece = 16 << 10

func (r *Reader) readCell(text string) {
	c, start, isLong := &r.cell, len(r.skeleton), len(text) > longestPiece
	r.spaced, r.namesID = false, false
	for text != "" {
		end := pieceEnd(text)
		c.Split(text[:end])
		if isLong {
			c.Words += value.LabelWords + 1 // no piece of a long text is a label
		}
		if c.Has(lexicon.Stock) {
			r.readStock()
		}
		openers := openersOf(c)
		for i := 0; i < len(c.Terms); {
			r.spaced = len(r.skeleton) > start && (r.spaced || !c.Terms[i].Glued)
			if end := plainEnd(c, i, openers); end > i {
				r.keepPlain(i, end)
				i = end
			} else {
				i = r.step(i)
			}
		}
		text = text[end:]
	}
}

// pieceEnd returns the length of the next piece, which ends with a sentence if it can.
func pieceEnd(text string) int {
	if len(text) <= longestPiece {
		return len(text)
	}
	if stop := strings.LastIndex(text[:longestPiece], ". "); stop >= 0 {
		return stop + 1
	}
	end := longestPiece
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// mask cuts out what the caller's patterns match.
func (r *Reader) mask(text string) string {
	for _, pattern := range r.Patterns {
		var rest strings.Builder
		from := 0
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			start, end := match[0], match[1]
			if start == end {
				continue
			}
			r.addNoise(reason.Pattern, text[start:end])
			rest.WriteString(text[from:start])
			if isDigitAt(text, start-1) && isDigitAt(text, end) {
				rest.WriteByte(' ') // two numbers do not become one
			}
			from = end
		}
		if from > 0 {
			text = rest.String() + text[from:]
		}
	}
	return text
}

func isDigitAt(text string, i int) bool {
	return 0 <= i && i < len(text) && '0' <= text[i] && text[i] <= '9'
}

// step reads what starts at term i, and returns where the next thing starts.
func (r *Reader) step(i int) int {
	if end := r.readNoise(i); end > 0 {
		return end
	}
	if end := r.readPrice(i); end > 0 {
		return end
	}
	if end := machineToken(&r.cell, i); end > 0 {
		r.addNumeral(Numeral{Kind: ID}, r.cell.Span(i, end))
		return end
	}
	if end := r.readNumeral(i); end > 0 {
		return end
	}
	if r.cell.Record && r.cell.At(i).Text == ":" && !r.cell.At(i+1).Glued {
		r.namesID = isIDKey(r.cell.At(i - 1).Text)
	}
	r.keepPlain(i, i+1)
	return i + 1
}

// readStock notes what the cell says of availability, in whichever words.
func (r *Reader) readStock() {
	stock := value.Availability(r.cell.Text)
	r.values.Stock = max(uint32(Mix(uint64(r.values.Stock), uint64(stock))), 1)
}

func (r *Reader) readNoise(i int) int {
	match, end := noise.At(&r.cell, i, r.Off)
	if end == 0 {
		return 0
	}
	r.addNoise(match.Reason, r.cell.Span(i, end))
	if match.Reason == reason.Counter {
		r.values.Quota = r.values.Quota*31 + match.Quota
	}
	if r.values.Anchor == (Anchor{}) {
		r.values.Anchor = anchorOf(match.Span, r.Visit)
	}
	return end
}

func (r *Reader) readPrice(i int) int {
	price, end := r.cell.Price(i)
	if end == 0 {
		return 0
	}
	amount := price.AmountKey
	switch isNumberOfData := r.cell.Record && end == i+1; {
	case r.Off.Has(reason.PriceFormat):
		amount = r.cell.Span(i, end)
	case isNumberOfData && strings.Contains(price.Amount, "."): // its point never parts thousands
		amount = strings.TrimSuffix(strings.TrimRight(price.Amount, "0"), ".")
	}
	r.values.Prices = fold32(r.values.Prices, amount)
	r.values.Currency = fold32(r.values.Currency, price.CurrencyKey)
	r.keep(priceMark)
	return end
}

// fold32 adds text to a hash. The result is not zero.
func fold32(hash uint32, text string) uint32 {
	return max(uint32(Mix(uint64(hash), xxhash.Sum64String(text))), 1)
}

func (r *Reader) addNoise(why reason.Reason, text string) {
	digest := &r.values.Noise[why]
	*digest = max(uint8(fold32(uint32(*digest), text)), 1)
}

// keepPlain adds the terms from i up to end to the skeleton as they stand, and
// their words to the sketch.
func (r *Reader) keepPlain(i, end int) {
	terms := r.cell.Terms[i:end]
	for k := range terms {
		if terms[k].Kind != words.Mark {
			r.kept++
		}
		if terms[k].Kind == words.Word {
			r.words++
			r.sketch.add(terms[k].Folded)
		}
	}
	r.write(r.cell.Span(i, end))
}

// keep adds the placeholder of a value to the skeleton.
func (r *Reader) keep(placeholder string) {
	r.kept++
	r.write(placeholder)
}

func (r *Reader) write(text string) {
	if r.spaced {
		r.skeleton = append(r.skeleton, ' ')
		r.spaced = false
	}
	r.skeleton = append(r.skeleton, text...)
}
