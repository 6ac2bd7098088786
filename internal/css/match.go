package css

import (
	"context"

	"golang.org/x/net/html"
)

// A Matcher applies selectors to trees that do not change while it is in use.
// It remembers what it has found out, so that it searches no node twice.
type Matcher struct {
	ctx     context.Context
	found   map[search]bool
	numbers map[numbering]int
}

// A search asks whether a compound matches some node in a direction from one.
type search struct {
	*compound
	from      *html.Node
	direction direction
}

type direction uint8

const (
	upward   direction = iota // the node or an ancestor
	backward                  // the node or an earlier sibling
	downward                  // the node or a descendant
	here                      // the node
)

type numbering struct {
	counting
	node *html.Node
}

// NewMatcher returns a Matcher whose answers mean nothing once ctx has ended.
// They then come at once.
func NewMatcher(ctx context.Context) *Matcher {
	return &Matcher{ctx: ctx, found: map[search]bool{}, numbers: map[numbering]int{}}
}

// Match reports whether a selector matches n.
func (m *Matcher) Match(s Selector, n *html.Node) bool {
	for _, c := range s {
		if m.match(c, n) {
			return true
		}
	}
	return false
}

func (m *Matcher) match(c *compound, n *html.Node) bool {
	if n == nil || n.Type != html.ElementNode || m.ctx.Err() != nil || !c.own.Match(n) {
		return false
	}
	for _, p := range c.positions {
		if !p.includes(m.number(n, p.counting)) {
			return false
		}
	}
	for _, r := range c.relations {
		if !m.related(r, n) {
			return false
		}
	}
	return c.before == nil || m.follows(c, n)
}

// follows reports whether what stands left of a compound holds for n.
func (m *Matcher) follows(c *compound, n *html.Node) bool {
	switch c.combinator {
	case '>':
		return m.search(search{c.before, n.Parent, here}) // all its children ask
	case '+':
		return m.match(c.before, previousElement(n))
	case '~':
		return m.search(search{c.before, n.PrevSibling, backward})
	}
	return m.search(search{c.before, n.Parent, upward})
}

func previousElement(n *html.Node) *html.Node {
	n = n.PrevSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.PrevSibling
	}
	return n
}

// search goes along a line of nodes, and remembers the answer for all that it passed.
func (m *Matcher) search(s search) bool {
	first, found := s, false
	for ; s.from != nil; s.from = s.next() {
		if answer, known := m.found[s]; known {
			found = answer
			break
		}
		found = m.match(s.compound, s.from)
		if found {
			m.found[s] = true
			break
		}
	}
	for ; first.from != s.from; first.from = first.next() {
		m.found[first] = found
	}
	return found
}

func (s search) next() *html.Node {
	switch s.direction {
	case upward:
		return s.from.Parent
	case backward:
		return s.from.PrevSibling
	}
	return nil
}

func (m *Matcher) related(r relation, n *html.Node) bool {
	if r.name == "not" {
		return !m.Match(r.selector, n)
	}
	for child := range n.ChildNodes() {
		for _, c := range r.selector {
			if r.name == "has" && m.within(c, child) || r.name == "haschild" && m.match(c, child) {
				return true
			}
		}
	}
	return false
}

// within reports whether a compound matches n or a descendant.
func (m *Matcher) within(c *compound, n *html.Node) bool {
	if n.FirstChild == nil {
		return m.match(c, n)
	}
	s := search{c, n, downward}
	found, known := m.found[s]
	if known {
		return found
	}
	found = m.match(c, n)
	for child := n.FirstChild; child != nil && !found; child = child.NextSibling {
		found = m.within(c, child)
	}
	m.found[s] = found
	return found
}

// number returns the place of an element among its siblings, from 1. It numbers
// them all the first time that one is asked for.
func (m *Matcher) number(n *html.Node, how counting) int {
	if number, known := m.numbers[numbering{how, n}]; known || n.Parent == nil {
		return number
	}
	sibling, next := n.Parent.FirstChild, func(n *html.Node) *html.Node { return n.NextSibling }
	if how.fromEnd {
		sibling, next = n.Parent.LastChild, func(n *html.Node) *html.Node { return n.PrevSibling }
	}
	counts := map[string]int{}
	for ; sibling != nil; sibling = next(sibling) {
		if sibling.Type != html.ElementNode {
			continue
		}
		kind := ""
		if how.ofType {
			kind = sibling.Data
		}
		counts[kind]++
		m.numbers[numbering{how, sibling}] = counts[kind]
	}
	return m.numbers[numbering{how, n}]
}

func (p position) includes(number int) bool {
	past := number - p.offset
	return number > 0 && past%p.step == 0 && past/p.step >= 0
}
