package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A running head is a line at the top or foot of a page that is there because of
// the page: a title, a page number, the time of printing. It must be in the margin
// and set apart from the body, and then hold the page's number, or repeat there
// more than it does in the body.

// Margins are shares of the page's height.
const (
	// headMargin holds the heads of word processors and browsers.
	headMargin = 0.125
	// numberMargin also holds the page numbers of typeset books.
	numberMargin = 0.2
)

const (
	// maxHeadRows is how many rows a head may have.
	maxHeadRows = 3
	// apart is the gap, in the body's line spacings, that sets a head apart.
	apart = 1.4
	// repeatShare is less than half, since left and right pages often differ.
	repeatShare = 0.4
)

// A marginLine is a line that may be a running head.
type marginLine struct {
	*line
	page  int
	depth float64 // from the nearer edge, as a share of the height
	// number is the page number that the line seems to hold, or zero.
	number int
	// rest is its text without that number.
	rest string
}

// withoutHeads returns sheets that lack their running heads, and the heads' text.
func withoutHeads(sheets []sheet, usual style) (bodies []sheet, heads []string) {
	margins := make([][]marginLine, len(sheets))
	for i, s := range sheets {
		margins[i] = slices.Concat(margin(s, i, fromTop, usual), margin(s, i, fromFoot, usual))
	}
	seen := countRepeats(sheets, margins)
	for i, s := range sheets {
		isHead := map[*line]bool{}
		isNumbered := slices.ContainsFunc(margins[i], seen.holdsPageNumber)
		for _, m := range margins[i] {
			if seen.isHead(m, isNumbered, usual) {
				isHead[m.line] = true
				heads = append(heads, m.rest)
			}
		}
		body := s
		body.lines = nil
		for j := range s.lines {
			if !isHead[&s.lines[j]] {
				body.lines = append(body.lines, s.lines[j])
			}
		}
		bodies = append(bodies, body)
	}
	return bodies, heads
}

func fromTop(s sheet, l *line) float64  { return s.top - l.baseline }
func fromFoot(s sheet, l *line) float64 { return l.baseline - s.bottom }

// margin returns the lines at one edge of a page that a gap parts from the rest.
func margin(s sheet, page int, distance func(sheet, *line) float64, usual style) []marginLine {
	lines := make([]*line, len(s.lines))
	for i := range s.lines {
		lines[i] = &s.lines[i]
	}
	slices.SortStableFunc(lines, func(a, b *line) int { return cmp.Compare(distance(s, a), distance(s, b)) })

	var candidates []marginLine
	parted, rows := 0, 0
	for i, l := range lines {
		depth := distance(s, l) / (s.top - s.bottom)
		if depth > numberMargin || rows == maxHeadRows || rows > 0 && startsBody(lines[0], l, usual) {
			break
		}
		number, rest := splitPageNumber(l.cells)
		candidates = append(candidates, marginLine{line: l, page: page, depth: depth, number: number, rest: rest})
		gap := math.Inf(1)
		if i+1 < len(lines) {
			gap = distance(s, lines[i+1]) - distance(s, l)
		}
		if gap > maxRaise*l.size {
			rows++
		}
		if gap > apart*usual.spacing*usual.size || isSmaller(l.size, usual.size) && gap > maxRaise*l.size {
			parted = len(candidates)
		}
	}
	return candidates[:parted]
}

// startsBody reports whether a line further in than the outermost is a heading,
// or the text under one.
func startsBody(outermost, l *line, usual style) bool {
	isUnderHeading := isSmaller(usual.size, outermost.size) && !isSmaller(l.size, usual.size)
	return isUnderHeading || isSmaller(usual.size, l.size)
}

// The forms of a page number. The first group of each is the number.
var pageNumberForms = sync.OnceValue(func() []*regexp.Regexp {
	const page = `(?:pages?|p\.|pg\.?|seite|s\.|p[aá]gina|p[aá]g\.|strona|strana|sid[ae]?|sivu|sayfa|halaman|trang|стр\.|страница|сторінка|第)`
	return []*regexp.Regexp{
		regexp.MustCompile(`^[-–—(\[ ]*(\d{1,4})[-–—)\] ]*$`),                                           // - 3 -
		regexp.MustCompile(`^(?:\pL+\.? )?(\d{1,4}) ?(?:/|\pL{1,4}) ?\d{1,4}$`),                         // 3/12, Blatt 3 von 12
		regexp.MustCompile(`(?i)(?:^|\s)` + page + ` ?(\d{1,4})(?: ?(?:/|\pL{1,4}) ?\d{1,4})?(?:\b|$)`), // Terms, page 3 of 12
		regexp.MustCompile(`\s[-–—|·•] (\d{1,4})(?: ?/ ?\d{1,4})?$`),                                    // Terms | 3
		regexp.MustCompile(`^(\d{1,4}) [|·•]\s`),                                                        // 3 | Terms
	}
})

// splitPageNumber returns what looks like a page number in the cells of a line,
// or zero, and the rest of their text.
func splitPageNumber(cells []string) (number int, rest string) {
	for i, cell := range slices.Backward(cells) {
		for _, form := range pageNumberForms() {
			at := form.FindStringSubmatchIndex(cell)
			if at == nil {
				continue
			}
			number, _ = strconv.Atoi(cell[at[2]:at[3]]) // it is a few digits
			others := slices.Concat(cells[:i], []string{cell[:at[0]], cell[at[1]:]}, cells[i+1:])
			return number, strings.Join(strings.Fields(strings.Join(others, " ")), " ")
		}
	}
	return 0, strings.Join(cells, " ")
}

// repeats counts the pages whose margins have something in common.
type repeats struct {
	pages int
	// offsets counts by the page's number less its index.
	offsets map[int]int
	texts   map[string]int
	// counting counts texts in which a number of no known form follows the page.
	counting map[countingText]int
	// everywhere counts the lines of each wording, and inMargins those that may be heads.
	everywhere, inMargins map[wording]int
}

// A wording is what lines share that differ only in their numbers.
type wording struct {
	text string
	size float64
}

func wordingOf(l *line) wording {
	return wording{text: digits().ReplaceAllString(l.text(), "0"), size: math.Round(l.size)}
}

type countingText struct {
	before, after string
	offset        int
}

var digits = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })

// countingTexts returns the line once for each number in it that could be the page's.
func (m marginLine) countingTexts() []countingText {
	const maxNumbers = 8 // more make a row of a table
	var texts []countingText
	text := m.text()
	for _, at := range digits().FindAllStringIndex(text, maxNumbers) {
		number, _ := strconv.Atoi(text[at[0]:at[1]])
		texts = append(texts, countingText{before: text[:at[0]], after: text[at[1]:], offset: number - m.page})
	}
	return texts
}

func countRepeats(sheets []sheet, margins [][]marginLine) repeats {
	r := repeats{pages: len(margins), offsets: map[int]int{}, texts: map[string]int{}, counting: map[countingText]int{}}
	r.everywhere, r.inMargins = map[wording]int{}, map[wording]int{}
	for _, s := range sheets {
		for i := range s.lines {
			r.everywhere[wordingOf(&s.lines[i])]++
		}
	}
	for _, lines := range margins {
		offsets, texts := map[int]bool{}, map[string]bool{}
		for _, m := range lines {
			if m.number > 0 {
				offsets[m.number-m.page] = true
			}
			texts[m.text()] = true
			r.inMargins[wordingOf(m.line)]++
			for _, text := range m.countingTexts() {
				r.counting[text]++
			}
		}
		for offset := range offsets {
			r.offsets[offset]++
		}
		for text := range texts {
			r.texts[text]++
		}
	}
	return r
}

func (r repeats) isOften(count int) bool {
	return count > 1 && float64(count) >= repeatShare*float64(r.pages)
}

// holdsPageNumber reports whether a line's number is the page's place in the
// file, or keeps step with it as on other pages.
func (r repeats) holdsPageNumber(m marginLine) bool {
	return m.number > 0 && (m.number == m.page+1 || r.isOften(r.offsets[m.number-m.page]))
}

// repeatsInBody reports whether a line's wording is as common away from the margins,
// so that it is by chance that it lands in one.
func (r repeats) repeatsInBody(m marginLine) bool {
	w := wordingOf(m.line)
	return r.everywhere[w] >= 2*r.inMargins[w]
}

func (r repeats) isHead(m marginLine, pageIsNumbered bool, usual style) bool {
	if m.depth > headMargin {
		return m.rest == "" && r.holdsPageNumber(m)
	}
	isLarge := isSmaller(usual.size, m.size)
	isSmall := isSmaller(m.size, usual.size)
	switch {
	case r.repeatsInBody(m) && !r.holdsPageNumber(m):
		return false
	case r.isOften(r.texts[m.text()]):
		return true
	case isLarge: // a heading such as "Article 2" may happen to start page 2
		return m.rest == "" && r.holdsPageNumber(m)
	case r.holdsPageNumber(m):
		return true
	case r.pages == 1:
		// Nothing can repeat, but a page number shows that the margins hold heads.
		const outerMargin = 0.07
		return pageIsNumbered && isSmall && m.depth < outerMargin
	}
	return slices.ContainsFunc(m.countingTexts(), func(text countingText) bool { return r.isOften(r.counting[text]) })
}
