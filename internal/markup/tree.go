package markup

import (
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// Tree builds the HTML in src for a selector to search. Like a browser, it
// makes siblings of elements that are nested more than 512 deep.
func Tree(src string, maxDepth int) (*html.Node, Ending, error) {
	b := NewBuilder(false)
	ending, err := Scan(src, b, maxDepth)
	return b.Root(), ending, err
}

// A Builder is the Sink that builds a tree.
type Builder struct {
	repairs bool
	open    []*html.Node
	text    []string
	// Nodes and attributes are taken from batches.
	batches    []*batch
	spareNodes []html.Node
	spareAttrs []html.Attribute

	stream stream
}

// A batch is nodes and attributes that are allocated at once. Few pages have
// more attributes to a node.
type batch struct {
	nodes [batchSize]html.Node
	attrs [batchSize * 3 / 2]html.Attribute
}

const batchSize = 128

var batches = sync.Pool{New: func() any { return new(batch) }}

// Release gives up the tree, for its memory to serve another. It need not be called.
func (b *Builder) Release() {
	const mostKept = 512 // batches
	for _, used := range b.batches[:min(len(b.batches), mostKept)] {
		*used = batch{}
		batches.Put(used)
	}
	*b = Builder{}
}

// NewBuilder returns a Builder of an empty tree. With repairs, a late html or
// body tag gives its attributes to the element, and streamed content stands
// where its script would put it.
func NewBuilder(repairs bool) *Builder {
	return &Builder{repairs: repairs, open: []*html.Node{{Type: html.DocumentNode}}}
}

// Root returns the tree, once all of the document has been sent.
func (b *Builder) Root() *html.Node {
	b.stream.deliver()
	return b.open[0]
}

func (b *Builder) add(kind html.NodeType, data string) *html.Node {
	if len(b.spareNodes) == 0 {
		next := batches.Get().(*batch)
		b.batches, b.spareNodes = append(b.batches, next), next.nodes[:]
		b.spareAttrs = next.attrs[:]
	}
	n := &b.spareNodes[0]
	b.spareNodes = b.spareNodes[1:]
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
	n := len(attrs)
	if len(b.spareAttrs) < n {
		b.spareAttrs = make([]html.Attribute, max(n, batchSize))
	}
	copies := b.spareAttrs[:n:n]
	b.spareAttrs = b.spareAttrs[n:]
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
	if b.repairs {
		b.stream.note(n)
	}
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
	if b.repairs && isBoundary(text) {
		b.flush()
		b.add(html.CommentNode, text)
	}
}

// LateTag implements Repairer. Readers take the first of two attributes with
// one name, so those that the element had still count.
func (b *Builder) LateTag(e *Element) {
	const depthOfBody = 2
	for _, n := range b.open[:min(len(b.open), depthOfBody+1)] {
		if b.repairs && n.DataAtom == e.Atom {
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
