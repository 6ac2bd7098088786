package read

import (
	"iter"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/page"
)

// A cell is the text between the tabs of a block.
type cell struct {
	text   string
	block  *page.Block
	column int
}

// leadingCells returns the first cells of each block that are not empty.
func leadingCells(blocks []page.Block) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for i := range blocks {
			rest := blocks[i].Text
			rest = rest[:min(len(rest), titleCells*longestTitle)]
			for column, filled := 0, 0; filled < titleCells && rest != ""; column++ {
				var text string
				text, rest, _ = strings.Cut(rest, "\t")
				if text == "" {
					continue
				}
				filled++
				if !yield(cell{text, &blocks[i], column}) {
					return
				}
			}
		}
	}
}

// firstCell returns the first text that is more than a sign, or "".
func firstCell(blocks []page.Block) string {
	for c := range leadingCells(blocks) {
		if strings.ContainsFunc(c.text, isLetterOrDigit) {
			return c.text
		}
	}
	return ""
}

// countOneThing reports whether two texts are counts with the same words, or with
// one word whose ending may go with the number.
func countOneThing(a, b string) bool {
	if !isCount(a) || !isCount(b) {
		return false
	}
	const stem = 4 // bytes
	_, x, _ := strings.Cut(a, " ")
	_, y, _ := strings.Cut(b, " ")
	areNouns := min(len(x), len(y)) > stem && !strings.Contains(x, " ") && !strings.Contains(y, " ")
	return areNouns && x[:stem] == y[:stem] || hashOfWords(a) == hashOfWords(b)
}

func isCount(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// isProse reports whether a block is a sentence or a clause, and not a label.
func isProse(b *page.Block) bool {
	const longestLabel = 40 // bytes; one may end with an abbreviation
	endsClause := strings.IndexByte(".;,:", b.Text[len(b.Text)-1]) >= 0 || strings.HasSuffix(b.Text, "。")
	isMostlyLink := 2*int(b.Linked) > len(b.Text)
	return !isMostlyLink && (len(b.Text) > longestTitle || endsClause && len(b.Text) > longestLabel)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isWords reports whether text starts with more letters than digits, a mark apart.
func isWords(text string) bool {
	const looked = 40 // bytes
	text = withoutMark(text)
	balance := 0
	for _, r := range text[:min(len(text), looked)] {
		if unicode.IsLetter(r) {
			balance++
		} else if unicode.IsDigit(r) {
			balance--
		}
	}
	return balance > 0
}

// withoutMark returns text without the state in brackets that may end it.
func withoutMark(text string) string {
	if !strings.HasSuffix(text, "]") {
		return text
	}
	if start := strings.LastIndexByte(text, '['); start >= 0 {
		return text[:start]
	}
	return text
}

// shortTitle cuts a title that is too long.
func shortTitle(title string) string {
	if len(title) <= longestTitle {
		return title
	}
	return strings.ToValidUTF8(title[:longestTitle], "") + "…"
}
