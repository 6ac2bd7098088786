package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"
)

// A page is its words in the order in which they are drawn. Measures are in
// points, x along the text and y upwards, whichever way the paper is turned.
type page struct {
	words []word
	// fields are those of a form, as "name: value".
	fields []string
	// corners are two opposite corners of the paper, as the file gives them.
	corners [2]point
}

type point struct{ x, y float64 }

// turned returns a point as it is seen by a reader of text at an angle.
func (p point) turned(degrees int) point {
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	return point{x: p.x*cos + p.y*sin, y: p.y*cos - p.x*sin}
}

// A word is a run of characters with no space in it.
type word struct {
	text        string
	left, right float64
	baseline    float64
	size        float64
	angle       int // in degrees
	// attached marks a word that follows the one before with no space.
	attached bool
}

const (
	// hyphenMark is what PDFium gives for a hyphen that ends a line.
	hyphenMark = 0x02
	// unknownLetter stands for a glyph whose font does not say what it is.
	unknownLetter = unicode.ReplacementChar
)

func (r *reader) readPage(which requests.Page) (page, error) {
	paper, err := r.pdfium.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: which})
	if err != nil {
		return page{}, err
	}
	// Flattening draws form fields and stamps into the page, where their text is found.
	if _, err := r.pdfium.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: which}); err != nil {
		return page{}, err
	}
	loaded, err := r.pdfium.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: which})
	if err != nil {
		return page{}, err
	}
	words, err := r.readWords(loaded.TextPage)
	if err != nil {
		return page{}, err
	}
	_, err = r.pdfium.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	box := paper.Rect
	corners := [2]point{{float64(box.Left), float64(box.Top)}, {float64(box.Right), float64(box.Bottom)}}
	return page{words: words, corners: corners}, err
}

func (r *reader) readWords(text references.FPDF_TEXTPAGE) ([]word, error) {
	characters, err := r.readCharacters(text)
	if err != nil {
		return nil, err
	}
	var words []word
	lastEnd := 0
	for start := 0; start < len(characters); {
		if unicode.IsSpace(characters[start]) {
			start++
			continue
		}
		end := wordEnd(characters, start)
		w, err := r.measure(text, start, end-1)
		if err != nil {
			return nil, err
		}
		if err := r.putInReadingOrder(text, characters[start:end], start); err != nil {
			return nil, err
		}
		w.text = spell(characters[start:end])
		if len(words) > 0 && touches(words[len(words)-1], w) {
			w.attached, err = r.areGuessed(text, lastEnd, start)
		}
		if err != nil {
			return nil, err
		}
		if w.text != "" {
			words = append(words, w)
		}
		start, lastEnd = end, end
	}
	return words, nil
}

// putInReadingOrder turns round a word of a right-to-left script that PDFium has
// left as it was drawn. The word starts at a given character of the page.
func (r *reader) putInReadingOrder(text references.FPDF_TEXTPAGE, word []rune, start int) error {
	first := slices.IndexFunc(word, runsLeft)
	if first < 0 {
		return nil
	}
	last := first
	for last+1 < len(word) && (runsLeft(word[last+1]) || unicode.IsMark(word[last+1])) {
		last++
	}
	from, err := r.pdfium.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: text, Index: start + first})
	if err != nil {
		return err
	}
	to, err := r.pdfium.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: text, Index: start + last})
	if err != nil {
		return err
	}
	if to.X-from.X > math.Abs(to.Y-from.Y) {
		slices.Reverse(word[first : last+1])
	}
	return nil
}

func runsLeft(r rune) bool {
	return unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew)
}

// touches reports whether a word starts where another ends.
func touches(before, w word) bool {
	const narrowestSpace = 0.12 // ems; tight justification leaves about 0.2
	space := gap(before, w)
	return space < narrowestSpace*w.size && space > -w.size
}

// areGuessed reports whether PDFium made up the spaces from one character up to
// another. It takes kerning for spaces in files that place each letter by itself.
func (r *reader) areGuessed(text references.FPDF_TEXTPAGE, start, end int) (bool, error) {
	for i := start; i < end; i++ {
		got, err := r.pdfium.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: text, Index: i})
		if err != nil || !got.IsGenerated {
			return false, err
		}
	}
	return true, nil
}

// wordEnd returns the end of the word at start. PDFium puts no line end after a
// hyphen, so that ends a word too.
func wordEnd(characters []rune, start int) int {
	for i := start; i < len(characters); i++ {
		if unicode.IsSpace(characters[i]) {
			return i
		}
		if characters[i] == hyphenMark {
			return i + 1
		}
	}
	return len(characters)
}

func (r *reader) readCharacters(text references.FPDF_TEXTPAGE) ([]rune, error) {
	count, err := r.pdfium.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})
	if err != nil {
		return nil, err
	}
	if err := r.spend(count.Count); err != nil {
		return nil, err
	}
	characters := make([]rune, max(count.Count, 0))
	for i := range characters {
		got, err := r.pdfium.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: i})
		if err != nil {
			return nil, err
		}
		characters[i] = rune(got.Unicode)
	}
	return characters, nil
}

// measure returns the place of the word from one character to another.
func (r *reader) measure(text references.FPDF_TEXTPAGE, first, last int) (word, error) {
	matrix, err := r.pdfium.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: text, Index: first})
	if err != nil {
		return word{}, err
	}
	font, err := r.pdfium.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: text, Index: first})
	if err != nil {
		return word{}, err
	}
	origin, err := r.pdfium.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: text, Index: first})
	if err != nil {
		return word{}, err
	}
	end, err := r.pdfium.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: last})
	if err != nil {
		return word{}, err
	}
	m := matrix.Matrix
	angle := int(math.Round(math.Atan2(float64(m.B), float64(m.A)) * 180 / math.Pi))
	start := point{origin.X, origin.Y}.turned(angle)
	near := point{float64(end.Rect.Left), float64(end.Rect.Bottom)}.turned(angle)
	far := point{float64(end.Rect.Right), float64(end.Rect.Top)}.turned(angle)
	return word{
		left:     min(start.x, near.x, far.x),
		right:    max(start.x, near.x, far.x),
		baseline: start.y,
		size:     math.Abs(font.FontSize) * math.Hypot(float64(m.C), float64(m.D)),
		angle:    angle,
	}, nil
}

// presentationForms are the ligatures and shaped letters that fonts have, and
// the radicals that they share with Chinese characters.
var presentationForms = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x2f00, Hi: 0x2fd5, Stride: 1},
	{Lo: 0xfb00, Hi: 0xfdff, Stride: 1},
	{Lo: 0xfe70, Hi: 0xfefc, Stride: 1},
}}

// spell returns characters as they would be typed.
func spell(characters []rune) string {
	var text strings.Builder
	for i := 0; i < len(characters); i++ {
		c := characters[i]
		if utf16.IsSurrogate(c) && i+1 < len(characters) {
			i++
			c = utf16.DecodeRune(c, characters[i])
		}
		switch {
		case c == hyphenMark:
			text.WriteByte('-')
		case c == 0: // the rest of a cluster that one glyph draws
		case unicode.IsControl(c):
			text.WriteRune(unknownLetter)
		case unicode.Is(presentationForms, c):
			text.WriteString(norm.NFKC.String(string(c)))
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}
