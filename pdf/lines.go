package pdf

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"
)

// A line is the words that follow each other on one baseline.
type line struct {
	// cells are the stretches of text between wide gaps. Prose has one.
	cells       []string
	left, right float64
	baseline    float64
	size        float64 // of most of its letters
	firstWidth  float64 // of the word that could have ended the line before
}

func (l *line) text() string { return strings.Join(l.cells, " ") }

// A sheet is a page as lines.
type sheet struct {
	lines       []line
	top, bottom float64
	// slanted is the text that runs another way, such as a watermark.
	slanted []line
}

// Distances are in ems, which are multiples of the font's size.
const (
	// maxRaise is above the shift of a superscript, and below any line spacing.
	maxRaise = 0.6
	// cellGap is wider than the spaces of justified text.
	cellGap = 2.5
)

func newSheet(p page) sheet {
	letters := tally[int]{}
	for _, w := range p.words {
		letters[w.angle] += len(w.text)
	}
	upright := letters.commonest()
	a, b := p.corners[0].turned(upright), p.corners[1].turned(upright)
	s := sheet{top: max(a.y, b.y), bottom: min(a.y, b.y)}
	for words := p.words; len(words) > 0; {
		end := lineEnd(words)
		if isSameWay(words[0].angle, upright) {
			s.lines = append(s.lines, newLine(words[:end]))
		} else {
			s.slanted = append(s.slanted, newLine(words[:end]))
		}
		words = words[end:]
	}
	return s
}

// isSameWay allows for the skew of a scan's text layer.
func isSameWay(a, b int) bool {
	const maxSkew, fullTurn = 5, 360
	return math.Abs(math.Remainder(float64(a-b), fullTurn)) <= maxSkew
}

// lineEnd returns how many words are in the line of the first.
func lineEnd(words []word) int {
	for i := 1; i < len(words); i++ {
		before, w := words[i-1], words[i]
		shift := math.Abs(w.baseline - before.baseline)
		if shift > maxRaise*max(w.size, before.size) || !isSameWay(w.angle, before.angle) {
			return i
		}
	}
	return len(words)
}

func newLine(words []word) line {
	first := words[0]
	l := line{left: first.left, right: first.right, firstWidth: first.right - first.left}
	if initial, _ := utf8.DecodeRuneInString(first.text); isUnspaced(initial) {
		l.firstWidth = min(l.firstWidth, 2*first.size) // a character, and a mark that may not start a line
	}
	letters := tally[float64]{}
	var cell strings.Builder
	for i, w := range words {
		letters[w.size] += len(w.text)
		l.left, l.right = min(l.left, w.left), max(l.right, w.right)
		if i > 0 && gap(words[i-1], w) > cellGap*w.size {
			l.cells = append(l.cells, cell.String())
			cell.Reset()
		} else if i > 0 && !w.attached {
			cell.WriteByte(' ')
		}
		cell.WriteString(w.text)
	}
	l.cells = append(l.cells, cell.String())
	l.size = letters.commonest()
	for _, w := range words {
		if w.size == l.size {
			l.baseline = w.baseline
		}
	}
	return l
}

// gap returns the space between two words, in either direction of writing.
func gap(a, b word) float64 { return max(b.left-a.right, a.left-b.right) }

// A tally counts values.
type tally[T cmp.Ordered] map[T]int

// commonest returns the value with the highest count, and the least of several.
func (t tally[T]) commonest() (best T) {
	most := 0
	for value, count := range t {
		if count > most || count == most && value < best {
			best, most = value, count
		}
	}
	return best
}
