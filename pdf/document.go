package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"sync"
)

// A document is the text of a PDF, apart from how it is set.
type document struct {
	// paragraphs are the body, then the footnotes, then each slanted text and field once.
	paragraphs []paragraph
	// heads are the running heads, each once and without its page number.
	heads []string
}

type paragraph struct {
	text      string
	isHeading bool
}

// A style is how most of a document's text is set.
type style struct {
	size    float64
	spacing float64 // between the baselines of a paragraph, in ems
}

// sameSize is the share by which two sizes may differ and be meant as one.
const sameSize = 0.05

func isSmaller(size, than float64) bool { return size < than*(1-sameSize) }

func readDocument(pages []page) document {
	sheets := make([]sheet, len(pages))
	for i, p := range pages {
		sheets[i] = newSheet(p)
	}
	usual := styleOf(sheets)
	sheets, heads := withoutHeads(sheets, usual)

	var body, notes []placedLine
	var slanted, fields []string
	headers := tableHeaders{seen: map[string]bool{}}
	for _, s := range sheets {
		lines := headers.withoutRepeat(s.lines)
		split := footnotesStart(lines, usual)
		body = append(body, place(lines[:split])...)
		notes = append(notes, place(lines[split:])...)
		for _, l := range s.slanted {
			slanted = append(slanted, l.text())
		}
	}
	groups := slices.Concat(groupLines(body, usual), groupLines(notes, usual))
	d := document{heads: distinct(heads)}
	for i, text := range joinLines(textsOf(groups)) {
		d.paragraphs = append(d.paragraphs, paragraph{text: text, isHeading: isHeading(groups[i], usual)})
	}
	for _, p := range pages {
		fields = append(fields, p.fields...)
	}
	for _, text := range distinct(slices.Concat(slanted, fields)) {
		d.paragraphs = append(d.paragraphs, paragraph{text: text})
	}
	return d
}

func styleOf(sheets []sheet) style {
	const (
		steps      = 20 // to an em: spacings closer than that are counted as one
		minSpacing = 0.9
		maxSpacing = 2.6 // double spacing
	)
	letters, spacings := tally[float64]{}, tally[float64]{}
	pairs := 0
	for _, s := range sheets {
		for i, l := range s.lines {
			letters[l.size] += len(l.text())
			if i == 0 {
				continue
			}
			spacing := math.Round(steps*(s.lines[i-1].baseline-l.baseline)/l.size) / steps
			if spacing >= minSpacing && spacing <= maxSpacing {
				spacings[spacing]++
				pairs++
			}
		}
	}
	// Where paragraphs are short, the space between them is the commonest, so take
	// the tightest spacing that is not rare.
	const rareShare = 0.15
	usual := style{size: letters.commonest(), spacing: maxSpacing}
	for spacing, count := range spacings {
		if float64(count) >= rareShare*float64(pairs) {
			usual.spacing = min(usual.spacing, spacing)
		}
	}
	if usual.spacing == maxSpacing {
		const singleSpacing = 1.2
		usual.spacing = cmp.Or(spacings.commonest(), singleSpacing)
	}
	return usual
}

var footnoteMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d{1,3}|[*†‡¹²³⁰-⁹])`) })

// footnotesStart returns the first line of a page's footnotes, or len(lines).
// They end the page, are in small type, and start with a mark.
func footnotesStart(lines []line, usual style) int {
	start := len(lines)
	for start > 0 && isSmaller(lines[start-1].size, usual.size) {
		start--
	}
	if start == 0 {
		return len(lines) // a page of small print
	}
	for start < len(lines) && !footnoteMark().MatchString(lines[start].cells[0]) {
		start++
	}
	isTable := start < len(lines) && len(lines[start].cells) > 1
	if isTable {
		return len(lines)
	}
	return start
}

// tableHeaders are the rows that have started a table.
type tableHeaders struct {
	seen map[string]bool
	// isOpen says that the last page ended in a table.
	isOpen bool
}

// withoutRepeat drops a header that a table repeats on a new page. It must be
// given the pages in order.
func (h *tableHeaders) withoutRepeat(lines []line) []line {
	if len(lines) > 0 && h.isOpen && h.seen[lines[0].text()] {
		lines = lines[1:]
	}
	var row *line // the latest of several cells
	for i, l := range lines {
		isRow := len(l.cells) > 1
		if isRow && !h.isOpen {
			h.seen[l.text()] = true
		}
		if isRow {
			row = &lines[i]
		}
		// A cell that wraps, or stands lower than the one before it, is a line by itself.
		isInCell := row != nil && l.left > row.left+l.size
		h.isOpen = isRow || isInCell
	}
	return lines
}

// distinct returns each text once, in order.
func distinct(texts []string) []string {
	seen := map[string]bool{"": true}
	var out []string
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			out = append(out, text)
		}
	}
	return out
}
