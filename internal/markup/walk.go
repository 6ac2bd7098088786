package markup

import (
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Walker replays trees to a Sink, as Scan does a source.
type Walker struct {
	Sink Sink
	// Skip, if set, leaves out the elements for which it reports true.
	Skip func(*html.Node) bool
	// Compose sends a declarative shadow root with its host's children in its
	// slots. Children that no slot takes follow in a plain template.
	Compose bool

	tags    tagSet
	element Element
	host    *host // that of the shadow root being sent
}

// A host is an element that has a shadow root.
type host struct {
	unplaced map[string][]*html.Node // its children, by the name of their slot
	outer    *host                   // that of the shadow root which it is in
}

// Walk sends n and all below it. Skip is not asked about n itself.
func (w *Walker) Walk(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.Sink.Text(n.Data)
	case n.Type == html.ElementNode && n.Data != "":
		w.open(n)
		w.content(n)
		w.Sink.Close()
	default:
		w.children(n)
	}
}

func (w *Walker) open(n *html.Node) {
	attrs := w.element.Attrs[:0]
	for i := range n.Attr {
		attrs = append(attrs, Attr{Name: n.Attr[i].Key, raw: n.Attr[i].Val, decoded: true})
	}
	w.element = Element{Tag: w.tagOf(n), Attrs: attrs, Foreign: n.Namespace == "svg" || n.Namespace == "math"}
	w.Sink.Open(&w.element)
}

func (w *Walker) tagOf(n *html.Node) *Tag {
	if t := standardTags()[n.DataAtom]; t != nil && t.Name == n.Data {
		return t
	}
	return w.tags.get(n.Data)
}

// standardTags spares each Walker the making of its own. Only a scanner writes to a Tag.
var standardTags = sync.OnceValue(func() map[atom.Atom]*Tag {
	tags := map[atom.Atom]*Tag{}
	for name, traits := range traitsOf {
		a := atom.Lookup([]byte(name))
		tags[a] = &Tag{Name: name, Atom: a, traits: traits}
	}
	return tags
})

func (w *Walker) content(n *html.Node) {
	if w.host != nil && n.Data == "slot" && w.fillSlot(Attribute(n, "name")) {
		return
	}
	if root := w.shadowRoot(n); root != nil {
		w.compose(n, root)
	} else {
		w.children(n)
	}
}

func (w *Walker) children(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		w.child(c)
	}
}

func (w *Walker) child(n *html.Node) {
	if w.Skip == nil || n.Type != html.ElementNode || !w.Skip(n) {
		w.Walk(n)
	}
}

// IsShadowRoot reports whether n is a template whose content is shown.
func IsShadowRoot(n *html.Node) bool {
	return n.DataAtom == atom.Template && Attribute(n, "shadowrootmode") != ""
}

func (w *Walker) shadowRoot(n *html.Node) *html.Node {
	for c := n.FirstChild; w.Compose && c != nil; c = c.NextSibling {
		if IsShadowRoot(c) {
			return c
		}
	}
	return nil
}

func (w *Walker) compose(n, root *html.Node) {
	h := &host{unplaced: map[string][]*html.Node{}, outer: w.host}
	for c := range n.ChildNodes() {
		if c != root {
			name := Attribute(c, "slot")
			h.unplaced[name] = append(h.unplaced[name], c)
		}
	}
	w.host = h
	w.child(root)
	w.host = h.outer

	w.open(&html.Node{Data: "template"})
	for c := range n.ChildNodes() {
		if c != root && h.unplaced[Attribute(c, "slot")] != nil {
			w.child(c)
		}
	}
	w.Sink.Close()
}

// fillSlot sends the host's children for a slot, and reports whether it has any.
func (w *Walker) fillSlot(name string) bool {
	h := w.host
	children := h.unplaced[name]
	delete(h.unplaced, name)
	w.host = h.outer // a slot among them is one of the outer root
	for _, c := range children {
		w.child(c)
	}
	w.host = h
	return len(children) > 0
}
