package markup

import (
	"strings"

	"golang.org/x/net/html"
)

// Tree builds the document in src for a selector to search. Like a browser, it
// makes siblings of elements that are nested more than 512 deep.
func Tree(src string, maxDepth int) (*html.Node, Ending, error) {
	b := &treeBuilder{open: []*html.Node{{Type: html.DocumentNode}}}
	ending, err := Scan(src, b, maxDepth)
	return b.open[0], ending, err
}

type treeBuilder struct {
	open  []*html.Node
	text  []string
	spare []html.Node
}

func (b *treeBuilder) add(kind html.NodeType, data string) *html.Node {
	if len(b.spare) == 0 {
		b.spare = make([]html.Node, 128)
	}
	n := &b.spare[0]
	b.spare = b.spare[1:]
	n.Type, n.Data = kind, data
	parent := b.open[min(len(b.open)-1, browserDepth)]
	if last := b.open[len(b.open)-1]; kind == html.TextNode && last == parent.LastChild {
		parent = last
	}
	parent.AppendChild(n)
	return n
}

func (b *treeBuilder) flush() {
	if text := strings.Join(b.text, ""); text != "" {
		b.add(html.TextNode, text)
	}
	b.text = b.text[:0]
}

func (b *treeBuilder) Open(e *Element) {
	b.flush()
	n := b.add(html.ElementNode, e.Name)
	n.DataAtom = e.Atom
	if e.Foreign {
		n.Namespace = "svg"
	}
	n.Attr = make([]html.Attribute, len(e.Attrs))
	for i := range e.Attrs {
		n.Attr[i] = html.Attribute{Key: e.Attrs[i].Name, Val: e.Attrs[i].Value()}
	}
	b.open = append(b.open, n)
}

func (b *treeBuilder) Text(s string) { b.text = append(b.text, s) }

func (b *treeBuilder) Close() {
	b.flush()
	b.open = b.open[:len(b.open)-1]
}

// A Walker replays trees to a Sink, as Scan does a source.
type Walker struct {
	Sink Sink
	// Skip, if set, leaves out the elements for which it reports true.
	Skip func(*html.Node) bool

	tags    tagSet
	element Element
}

// Walk sends n and all below it. Skip is not asked about n itself.
func (w *Walker) Walk(n *html.Node) {
	if n.Type == html.TextNode {
		w.Sink.Text(n.Data)
		return
	}
	if n.Type == html.ElementNode && n.Data != "" {
		attrs := w.element.Attrs[:0]
		for _, a := range n.Attr {
			attrs = append(attrs, Attr{Name: a.Key, raw: a.Val, decoded: true})
		}
		w.element = Element{Tag: w.tags.get(n.Data), Attrs: attrs, Foreign: n.Namespace != ""}
		w.Sink.Open(&w.element)
		defer w.Sink.Close()
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if w.Skip == nil || c.Type != html.ElementNode || !w.Skip(c) {
			w.Walk(c)
		}
	}
}
