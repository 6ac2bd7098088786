package paging

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html"

	"github.com/cif/cif/internal/markup"
)

// ContentType is that of a joined page.
const ContentType = "text/html; charset=utf-8"

// Join returns the parts as one page, and uses them up. What a later part repeats of the
// first is there once. It fails if a later part has nothing like the first one's items.
func Join(parts []*Part) ([]byte, error) {
	numbers := map[string]int{}
	for i, p := range parts {
		numbers[p.URL.String()] = i + 1
		if i > 0 {
			numbers[parts[i-1].Next.String()] = i + 1
		}
	}
	for i, p := range parts {
		p.removePager(numbers, i+1, len(parts))
	}
	j := joiner{sums: map[*html.Node]uint64{}, after: map[*html.Node][]*html.Node{}}
	first := parts[0].body()
	firstTexts := textsOf(first)
	for i, p := range parts[1:] {
		if !continues(firstTexts, textsOf(p.body())) {
			return nil, fmt.Errorf("page %d of the list has no items like those of the first", i+2)
		}
		j.merge(first, p.body())
	}
	j.move()
	var page bytes.Buffer
	err := html.Render(&page, parts[0].root)
	return page.Bytes(), err
}

func (p *Part) body() *html.Node { return cmp.Or(find(p.root, "body"), p.root) }

// A placedText is a text, and a hash of the tags around it.
type placedText struct {
	place uint64
	text  string
}

func textsOf(root *html.Node) map[placedText]bool {
	texts := map[placedText]bool{}
	places := map[*html.Node]uint64{}
	for n := range root.Descendants() {
		isCode := n.Parent.Data == "script" || n.Parent.Data == "style"
		if n.Type == html.ElementNode {
			places[n] = xxhash.Sum64(fmt.Append(nil, places[n.Parent], n.Data))
		} else if n.Type == html.TextNode && !isBlank(n) && !isCode {
			texts[placedText{places[n.Parent], n.Data}] = true
		}
	}
	return texts
}

// continues reports whether a later part has text where the first has its items: in a
// place with several texts that the later part lacks. An error page has none there.
func continues(first, later map[placedText]bool) bool {
	const several = 2
	own, hasItems := map[uint64]int{}, false
	for t := range first {
		if !later[t] {
			own[t.place]++
			hasItems = hasItems || own[t.place] >= several
		}
	}
	for t := range later {
		if !first[t] && own[t.place] >= several {
			return true
		}
	}
	return !hasItems && len(later) > 0
}

// A joiner notes where the nodes of later parts go, and leaves the first part as it is
// until all have been compared with it.
type joiner struct {
	sums map[*html.Node]uint64
	// after holds, for a node of the first part, those that are to follow it.
	after map[*html.Node][]*html.Node
}

// merge places what b has and a lacks. It goes down into the children that stand for
// each other, and the rest follow a's own.
func (j *joiner) merge(a, b *html.Node) {
	ours, theirs := j.childrenNotIn(a, b), j.childrenNotIn(b, a)
	counterparts := pair(ours, theirs)
	isPaired := map[*html.Node]bool{}
	for _, n := range counterparts {
		isPaired[n] = true
	}
	end := a.LastChild
	for _, n := range ours {
		if !isPaired[n] {
			end = n
		}
	}
	for _, n := range theirs {
		switch other := counterparts[n]; {
		case other == nil:
			j.after[end] = append(j.after[end], n)
		case isContainer(other) && isContainer(n):
			j.merge(other, n)
		default:
			j.after[other] = append(j.after[other], n)
		}
	}
}

func (j *joiner) move() {
	for place, nodes := range j.after {
		for _, n := range slices.Backward(nodes) {
			if place == nil { // the first part is empty, and the detector will say so
				break
			}
			n.Parent.RemoveChild(n)
			place.Parent.InsertBefore(n, place.NextSibling)
			place.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: "\n"}, n)
		}
	}
}

// childrenNotIn returns the children of n that have no equal among those of other.
func (j *joiner) childrenNotIn(n, other *html.Node) (own []*html.Node) {
	equals := map[uint64]int{}
	for child := range other.ChildNodes() {
		equals[j.sum(child)]++
	}
	for child := range n.ChildNodes() {
		equals[j.sum(child)]--
		if equals[j.sum(child)] < 0 && !isBlank(child) {
			own = append(own, child)
		}
	}
	return own
}

// sum hashes the tags, texts and addresses in n.
func (j *joiner) sum(n *html.Node) uint64 {
	if sum, ok := j.sums[n]; ok {
		return sum
	}
	all := fmt.Appendf(nil, "%d %q %q %q", n.Type, strings.TrimSpace(n.Data), markup.Attribute(n, "href"), markup.Attribute(n, "src"))
	for child := range n.ChildNodes() {
		if !isBlank(child) {
			all = fmt.Appendf(all, " %x", j.sum(child))
		}
	}
	j.sums[n] = xxhash.Sum64(all)
	return j.sums[n]
}

// pair returns, for each of theirs that is the only one of its kind, the only one of ours.
func pair(ours, theirs []*html.Node) map[*html.Node]*html.Node {
	counterparts := map[*html.Node]*html.Node{}
	for _, kindOf := range []func(*html.Node) string{tagOf, tagAndClassOf} {
		ourKinds := byKind(ours, kindOf)
		for kind, nodes := range byKind(theirs, kindOf) {
			if len(nodes) == 1 && len(ourKinds[kind]) == 1 {
				counterparts[nodes[0]] = ourKinds[kind][0]
			}
		}
	}
	return counterparts
}

func byKind(nodes []*html.Node, kindOf func(*html.Node) string) map[string][]*html.Node {
	kinds := map[string][]*html.Node{}
	for _, n := range nodes {
		if n.Type == html.ElementNode {
			kinds[kindOf(n)] = append(kinds[kindOf(n)], n)
		}
	}
	return kinds
}

func tagOf(n *html.Node) string { return n.Data }

// tagAndClassOf takes only the first class: later ones tell a state, such as "featured".
func tagAndClassOf(n *html.Node) string {
	class, _, _ := strings.Cut(markup.Attribute(n, "class"), " ")
	return n.Data + "." + class + "#" + markup.Attribute(n, "id")
}

// wholeTags are those of an item or a line, which is never mixed with another.
var wholeTags = []string{"li", "tr", "a", "p", "h1", "h2", "h3", "h4", "h5", "h6"}

func isContainer(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			return !slices.Contains(wholeTags, n.Data)
		}
	}
	return false
}

func isBlank(n *html.Node) bool {
	return n.Type == html.CommentNode || n.Type == html.TextNode && strings.TrimSpace(n.Data) == ""
}
