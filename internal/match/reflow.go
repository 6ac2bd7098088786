package match

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/page"
)

// findReflow finds a gap whose words are as before, split into other blocks. The
// old text is not needed: cut at the old sizes, the new must give the old hashes.
func (m *matcher) findReflow(g gap) {
	olds := slices.DeleteFunc(g.olds, func(i int) bool { return m.OldID[i] == 0 })
	if len(olds) == 0 || len(olds) == 1 && len(g.news) == 1 {
		return
	}
	growth := 0
	for _, i := range olds {
		if m.Old[i].Accepted().Hash != m.Old[i].Now.Hash {
			return // an edit that has yet to be reported would be lost
		}
		growth -= int(m.Old[i].Now.Size)
	}
	texts := make([]string, len(g.news))
	for k, j := range g.news {
		texts[k] = m.Texts[j]
		growth += len(texts[k])
	}
	if boundaries := len(olds) + len(g.news); max(growth, -growth) > boundaries {
		return
	}
	sameWords := m.cutsInto(strings.Join(texts, " "), olds) || m.cutsInto(strings.Join(texts, "\t"), olds) || m.cutsInto(glue(texts), olds)
	if !sameWords {
		return
	}
	for _, i := range olds {
		m.reflow(i)
	}
	for _, j := range g.news {
		m.Ties[j] = Reflow
	}
}

func (m *matcher) cutsInto(text string, olds []int) bool {
	for _, i := range olds {
		old := &m.Old[i].Now
		n := int(old.Size)
		if n > len(text) || page.Hash(text[:n]) != old.Hash || digitsMeet(text[:n], text[n:]) {
			return false
		}
		text = strings.TrimLeft(text[n:], " \t")
	}
	return text == ""
}

// glue joins texts with nothing between them, but keeps numbers apart.
func glue(texts []string) string {
	var b strings.Builder
	for _, text := range texts {
		if digitsMeet(b.String(), text) {
			b.WriteByte(' ')
		}
		b.WriteString(text)
	}
	return b.String()
}

func digitsMeet(a, b string) bool {
	return a != "" && b != "" && isDigit(a[len(a)-1]) && isDigit(b[0])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
