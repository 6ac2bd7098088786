package pdf

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Where a paragraph ends is a guess, since a PDF holds only lines. A wrong guess
// costs little: the detector takes the same words in other blocks for no change.

// A placedLine is a line in its column.
type placedLine struct {
	line
	// indent and room are the free space before and after it, in reading order.
	indent, room float64
	// startsColumn marks the first line of a column or page.
	startsColumn bool
}

// place divides the lines of a page into columns.
func place(lines []line) []placedLine {
	var placed []placedLine
	for len(lines) > 0 {
		end := 1
		for end < len(lines) && lines[end].baseline < lines[end-1].baseline {
			end++
		}
		column := lines[:end]
		for i, l := range column {
			left, right := edges(column, i)
			p := placedLine{line: l, indent: l.left - left, room: right - l.right, startsColumn: i == 0}
			if isRightToLeft(l.cells[0]) {
				p.indent, p.room = p.room, p.indent
			}
			placed = append(placed, p)
		}
		lines = lines[end:]
	}
	return placed
}

// edges returns how far the lines of like size around one line reach. A title
// across two columns says nothing about the width of either.
func edges(column []line, i int) (left, right float64) {
	const reach = 8 // lines: enough to meet a full one
	l := column[i]
	left, right = l.left, l.right
	for _, other := range column[max(i-reach, 0):min(i+reach+1, len(column))] {
		if !differInSize(l, other) {
			left, right = min(left, other.left), max(right, other.right)
		}
	}
	return left, right
}

func differInSize(a, b line) bool { return isSmaller(a.size, b.size) || isSmaller(b.size, a.size) }

func isRightToLeft(text string) bool {
	for _, r := range text {
		if unicode.IsLetter(r) {
			return runsLeft(r)
		}
	}
	return false
}

// groupLines returns the lines of each paragraph.
func groupLines(lines []placedLine, usual style) [][]placedLine {
	var groups [][]placedLine
	start := 0
	for end := 1; end <= len(lines); end++ {
		if end == len(lines) || endsParagraph(lines[end-1], lines[end], usual) {
			groups = append(groups, lines[start:end])
			start = end
		}
	}
	return groups
}

func textsOf(groups [][]placedLine) [][]string {
	texts := make([][]string, len(groups))
	for i, lines := range groups {
		for _, l := range lines {
			texts[i] = append(texts[i], l.text())
		}
	}
	return texts
}

// isHeading reports whether a paragraph is short and in large type.
func isHeading(lines []placedLine, usual style) bool {
	const mostLines = 2 // more make a lead or a quotation
	return len(lines) <= mostLines && isSmaller(usual.size, lines[0].size)
}

var listMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[•◦▪■‣*–-]|\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{2,4})[.)]|\d{1,3}(?:\.\d{1,3})+)\s`)
})

// endsParagraph reports whether a paragraph ends between two lines.
func endsParagraph(l, next placedLine, usual style) bool {
	const (
		// extraSpacing is the least that is put between paragraphs, in ems.
		extraSpacing = 0.25
		// slack is a space, and what rounding adds to it, in ems.
		slack = 0.6
		// minIndent is the least indent of a first line, in ems.
		minIndent = 0.8
	)
	text, nextText := l.text(), next.text()
	initial, _ := utf8.DecodeRuneInString(nextText)
	if breaksWord(text) && unicode.IsLower(initial) {
		return false
	}
	isSpaced := !next.startsColumn && l.baseline-next.baseline > (usual.spacing+extraSpacing)*l.size
	if isSpaced || differInSize(l.line, next.line) {
		return true
	}
	runsOn := unicode.IsLower(initial) && !endsSentence(text) && !listMarker().MatchString(nextText)
	if runsOn || breaksWord(text) {
		return false
	}
	isRow := len(l.cells) > 1 || len(next.cells) > 1
	isShort := l.room > next.firstWidth+slack*l.size
	if !endsSentence(text) {
		// Lines that are wrapped by a count of letters leave more room than they need.
		const raggedShare = 0.25
		return isRow || isShort && l.room > raggedShare*(l.right-l.left+l.room)
	}
	isIndented := next.indent-l.indent > minIndent*l.size && !listMarker().MatchString(text)
	return isRow || isShort || isIndented || listMarker().MatchString(nextText)
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"'”’»)]」』`))
	return unicode.Is(unicode.Sentence_Terminal, last) || last == ':' || last == ';'
}
