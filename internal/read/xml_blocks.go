package read

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cif/cif/internal/page"
)

func readXML(w *dataWriter, src *Source, opts *Options) error {
	root, err := ParseXML(src.Body, opts.MaxNesting)
	if err == nil {
		xmlWriter{dataWriter: w}.siblings(slices.Collect(Elements(root)), nil, topSpot)
	}
	return err
}

// Elements returns the children of n that are elements.
func Elements(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for c := n.FirstChild; c != nil; c = c.NextSibling {
			if c.Type == html.ElementNode && !yield(c) {
				return
			}
		}
	}
}

// An xmlWriter writes a block for each element of a ParseXML tree that is more
// than a wrapper: its path, its text, and a cell for each attribute.
type xmlWriter struct {
	*dataWriter
	path string // that of the element around
}

// siblings writes elements. Those with one name are a list. parent may be nil.
func (w xmlWriter) siblings(elements []*html.Node, parent *html.Node, at spot) {
	counts := map[string]int{}
	for _, n := range elements {
		counts[n.Data]++
	}
	lists := map[string]*dataList{}
	for _, n := range elements {
		if w.Full() {
			return
		}
		isLoneEntry := len(elements) == 1 && isListOf(parent, n)
		if counts[n.Data] == 1 && !isLoneEntry {
			w.element(n, at.at(n.Data))
			continue
		}
		if lists[n.Data] == nil {
			lists[n.Data] = w.startList(at.at(n.Data), nil)
		}
		w.element(n, lists[n.Data].startRecord())
		lists[n.Data].endRecord(fieldsOfElement(n))
	}
	for _, list := range lists {
		list.end()
	}
}

// isListOf reports whether a parent is named for its entries, as "items" and "urlset" are.
func isListOf(parent, entry *html.Node) bool {
	stem := strings.TrimSuffix(entry.Data, "y") // "entry" and "entries"
	return parent != nil && len(parent.Data) > len(entry.Data) && strings.HasPrefix(parent.Data, stem)
}

func (w xmlWriter) element(n *html.Node, at spot) {
	w.path = join(w.path, n.Data)
	text, children := ownText(n), slices.Collect(Elements(n))
	isMixed := text != "" && len(children) > 0
	if text != "" || len(n.Attr) > 0 || len(children) == 0 { // an empty element says something by being there
		w.Current().Flags |= page.Keyed
		w.Write(w.path)
		w.Write(": ")
		if isMixed {
			w.mixedContent(n)
		} else {
			w.Write(text)
		}
		for _, a := range sortedAttributes(n) {
			w.Cell()
			w.Write(a.Key + ": " + a.Val)
		}
		w.endField(at)
	}
	if len(children) > 0 && !isMixed {
		w.siblings(children, n, at)
	}
}

// mixedContent writes text and the elements amid it in their order, with their tags.
func (w xmlWriter) mixedContent(n *html.Node) {
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode {
			w.Write(c.Data)
			continue
		}
		w.Write("<" + c.Data)
		for _, a := range sortedAttributes(c) {
			w.Write(" " + a.Key + `="` + a.Val + `"`)
		}
		if c.FirstChild == nil {
			w.Write("/>")
			continue
		}
		w.Write(">")
		w.mixedContent(c)
		w.Write("</" + c.Data + ">")
	}
}

// ownText returns the text that stands right in an element.
func ownText(n *html.Node) string {
	var parts []string
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode {
			parts = append(parts, c.Data)
		}
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

func sortedAttributes(n *html.Node) []html.Attribute {
	attrs := slices.Clone(n.Attr)
	slices.SortFunc(attrs, func(a, b html.Attribute) int { return strings.Compare(a.Key, b.Key) })
	return attrs
}

// fieldsOfElement returns an element's text, its attributes and the text of its children.
func fieldsOfElement(n *html.Node) (fields []field) {
	if text := ownText(n); text != "" {
		fields = append(fields, field{"", text})
	}
	for _, a := range n.Attr {
		fields = append(fields, field{a.Key, a.Val})
	}
	for c := range Elements(n) {
		if text := ownText(c); text != "" {
			fields = append(fields, field{c.Data, text})
		}
	}
	return fields
}
