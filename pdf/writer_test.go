package pdf

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
)

// A4, in points.
const paperWidth, paperHeight = 595, 842

// file returns a PDF whose pages have these contents. /F1 is Courier, whose
// letters are all courierWidth wide. Extra entries go into each page.
func file(contents []string, inPage string, extraObjects ...string) []byte {
	const firstExtra = 4
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"}
	objects = append(objects, extraObjects...)
	var kids strings.Builder
	for i, content := range contents {
		number := firstExtra + len(extraObjects) + 2*i
		fmt.Fprintf(&kids, "%d 0 R ", number)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Resources<</Font<</F1 3 0 R>>>>/Contents %d 0 R%s>>",
				paperWidth, paperHeight, number+1, inPage),
			stream("", content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(contents), &kids)

	out := bytes.NewBufferString("%PDF-1.4\n")
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, out.Len())
	return out.Bytes()
}

func stream(entries, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func pagesOf(contents ...string) []byte { return file(contents, "") }

const courierWidth = 0.6 // ems

// draw returns the content that draws one line of ASCII.
func draw(x, y, size float64, text string) string {
	return fmt.Sprintf("BT /F1 %g Tf %g %g Td <%x> Tj ET\n", size, x, y, text)
}

// A layout says how to set paragraphs.
type layout struct {
	size           float64
	letters, lines int // in a line, and in a column
	columns        int
	// head and foot are running heads. In them, # is the page's number.
	head, foot string
	hyphenates bool
}

// set returns the PDF of some paragraphs. One that starts with "# " is a heading.
func (l layout) set(paragraphs []string) []byte {
	const margin, gutter, leading, headingScale = 72, 20, 1.2, 1.4
	columns := cmp.Or(l.columns, 1)
	var pages []string
	row := 0
	for _, text := range paragraphs {
		size := l.size
		if title, ok := strings.CutPrefix(text, "# "); ok {
			text, size = title, headingScale*l.size
		}
		for _, line := range l.wrap(text) {
			column := row / l.lines
			for len(pages) <= column/columns {
				pages = append(pages, l.heads(len(pages)+1))
			}
			x := margin + float64(column%columns)*(float64(l.letters)*courierWidth*l.size+gutter)
			y := paperHeight - margin - float64(row%l.lines)*leading*l.size
			pages[column/columns] += draw(x, y, size, line)
			row++
		}
		row++
	}
	return pagesOf(pages...)
}

func (l layout) heads(page int) string {
	const size, inset = 8, 30
	numbered := strings.NewReplacer("#", fmt.Sprint(page))
	return draw(inset, paperHeight-inset, size, numbered.Replace(l.head)) + draw(paperWidth/2, inset, size, numbered.Replace(l.foot))
}

func (l layout) wrap(text string) []string {
	const leastPart = 3 // letters on each side of a hyphen
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		room := l.letters - len(line)
		head := room - len("-")
		switch {
		case len(word) <= room:
		case l.hyphenates && head >= leastPart && len(word)-head > leastPart && !strings.Contains(word, "-"):
			lines, line, word = append(lines, line+word[:head]+"-"), "", word[head:]
		default:
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		line += word + " "
	}
	return append(lines, strings.TrimSpace(line))
}
