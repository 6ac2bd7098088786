package offer

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// A source is a page's tree, with what this package has made of its nodes and runs.
type source struct {
	*page.Tree
	// elements has an entry for each node, and texts one for each run.
	elements []element
	texts    []string
	title    string
}

// An element is a node with its marks.
type element struct {
	*page.Node
	*page.Names
	// marks are those that its name and traits give, classes aside. allMarks
	// is zero until ownMarks has been called.
	marks, allMarks mark
}

// longestRun is the length, in bytes, past which text is prose.
const longestRun = 200

// clip bounds a text or an attribute, which may be looked at once for each element near it.
func clip(text string) string { return text[:min(len(text), 2*longestRun)] }

// titleOf returns the start of a page's title.
func titleOf(p *page.Page) string {
	for i := range p.Blocks {
		if b := &p.Blocks[i]; b.Flags&page.Title != 0 {
			return clip(b.Text)
		}
	}
	return ""
}

func newSource(t *page.Tree, title string) *source {
	s := &source{Tree: t, title: title, elements: make([]element, len(t.Nodes)), texts: make([]string, len(t.Runs))}
	var sectionEnd int32 // that of the outermost article or section so far
	for i := range int32(len(t.Nodes)) {
		n := &t.Nodes[i]
		names := t.NamesOf(n)
		s.elements[i] = element{Node: n, Names: names, marks: marksOfNode(n, names.Role, i < sectionEnd)}
		if n.Atom == atom.Article || n.Atom == atom.Section {
			sectionEnd = max(sectionEnd, n.End)
		}
	}
	for k := range int32(len(t.Runs)) {
		s.texts[k] = t.Start(k, 2*longestRun)
	}
	return s
}

// isSpareOption reports whether a run is in a further option of a list, and has no
// price. A closed list takes one line on the screen, however long it is.
func (s *source) isSpareOption(k int32) bool {
	e := &s.elements[s.Runs[k].Node]
	isFurther := e.Atom == atom.Option && s.elements[e.Parent].FirstRun < e.FirstRun
	return isFurther && !value.HasPrice(s.texts[k], s.Language)
}

// textOf returns the start of the text inside an element, as one line.
func (s *source) textOf(i int32) string {
	var line strings.Builder
	e := &s.elements[i]
	for k := e.FirstRun; k < e.EndRun && line.Len() < longestRun; k++ {
		if k > e.FirstRun {
			joint, _ := s.joint(k)
			line.WriteString(joint)
		}
		line.WriteString(s.texts[k])
	}
	return line.String()
}
