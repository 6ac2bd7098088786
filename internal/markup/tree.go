package markup

import (
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// Tree builds the HTML in src for a selector to search. Like a browser, it
// makes siblings of elements that are nested more than 512 deep.
func Tree(src string, maxDepth int) (*html.Node, Ending, error) {
	b := NewBuilder()
	ending, err := Scan(src, b, maxDepth)
	return b.Root(), ending, err
}

// A Builder is the Sink that builds a tree.
type Builder struct {
	open  []*html.Node
	text  []string
	nodes supply[html.Node]
	attrs supply[html.Attribute]

	stream stream
}

// nodeBatches and attrBatches keep the memory of trees that were released.
var nodeBatches, attrBatches sync.Pool

// Release gives up the tree, for its memory to serve another. It need not be called.
func (b *Builder) Release() {
	b.nodes.release()
	b.attrs.release()
	*b = Builder{}
}

// NewBuilder returns a Builder of an empty tree. A late html or
// body tag gives its attributes to the element, and streamed content stands
// where its script would put it.
func NewBuilder() *Builder {
	b := &Builder{open: []*html.Node{{Type: html.DocumentNode}}}
	b.nodes.pool, b.attrs.pool = &nodeBatches, &attrBatches
	return b
}

// Root returns the tree, once all of the document has been sent.
func (b *Builder) Root() *html.Node {
	b.stream.deliver()
	return b.open[0]
}

func (b *Builder) add(kind html.NodeType, data string) *html.Node {
	n := &b.nodes.take(1)[0]
	n.Type, n.Data = kind, data
	parent := b.open[min(len(b.open)-1, browserDepth)]
	innermost := b.open[len(b.open)-1]
	if kind == html.TextNode && innermost == parent.LastChild {
		parent = innermost
	}
	parent.AppendChild(n)
	return n
}

func (b *Builder) flush() {
	if len(b.text) == 0 {
		return
	}
	text := strings.Join(b.text, "")
	b.text = b.text[:0]
	if text != "" {
		b.add(html.TextNode, text)
	}
}

func (b *Builder) attributes(attrs []Attr) []html.Attribute {
	copies := b.attrs.take(len(attrs))
	for i := range attrs {
		copies[i].Key, copies[i].Val = attrs[i].Name, attrs[i].Value()
	}
	return copies
}

// Open implements Sink.
func (b *Builder) Open(e *Element) {
	b.flush()
	n := b.add(html.ElementNode, e.Name)
	n.DataAtom, n.Attr = e.Atom, b.attributes(e.Attrs)
	if e.Foreign {
		n.Namespace = "svg"
	}
	b.open = append(b.open, n)
	b.stream.note(n)
}

// Text implements Sink.
func (b *Builder) Text(s string) { b.text = append(b.text, s) }

// Close implements Sink.
func (b *Builder) Close() {
	b.flush()
	b.open = b.open[:len(b.open)-1]
}

// Comment implements Repairer. The tree keeps only the marks of streamed content.
func (b *Builder) Comment(text string) {
	if isBoundary(text) {
		b.flush()
		b.add(html.CommentNode, text)
	}
}

// LateTag implements Repairer. Readers take the first of two attributes with
// one name, so those that the element had still count.
func (b *Builder) LateTag(e *Element) {
	const depthOfBody = 2
	for _, n := range b.open[:min(len(b.open), depthOfBody+1)] {
		if n.DataAtom == e.Atom {
			n.Attr = append(n.Attr, b.attributes(e.Attrs)...)
		}
	}
}

// Attribute returns the value of an element's first attribute of that name.
func Attribute(n *html.Node, name string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == name {
			return n.Attr[i].Val
		}
	}
	return ""
}

// A Tee is the Sink that builds a tree and feeds another sink, in one scan.
type Tee struct {
	*Builder
	Other Sink
}

// Open implements Sink.
func (t Tee) Open(e *Element) {
	t.Builder.Open(e)
	t.Other.Open(e)
}

// Text implements Sink.
func (t Tee) Text(s string) {
	t.Builder.Text(s)
	t.Other.Text(s)
}

// Close implements Sink.
func (t Tee) Close() {
	t.Builder.Close()
	t.Other.Close()
}
