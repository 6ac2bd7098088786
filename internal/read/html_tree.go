package read

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// openNode adds an element to the page's tree, unless its text is never part of the page's body.
func (h *htmlSink) openNode(e *markup.Element, a *attributes, f *frame) {
	isBody := f.text == readText && !e.Foreign && e.Atom != atom.Title && e.Atom != atom.Textarea
	f.inTree = f.inTree && isBody
	if !f.inTree {
		return
	}
	if e.Atom == atom.Img {
		parent := h.tree.Names()
		parent.Caption = cmp.Or(parent.Caption, a.caption())
	}
	f.isNode = true
	traits := traitsOf(e, a)
	h.tree.Open(e.Atom, traits)
	if len(e.Attrs) == 0 {
		return
	}
	h.nameNode(e, a)
	if e.Atom == atom.Input && traits&page.Clickable != 0 {
		h.tree.Write(valueOf(a.value))
	}
	h.describeNode(e, a)
	h.describeRDFa(a)
}

func (h *htmlSink) nameNode(e *markup.Element, a *attributes) {
	n := h.tree.Names()
	n.Class, n.ID, n.Role, n.Caption = a.class, a.id, a.role, a.caption()
	n.Name, n.Action = cmp.Or(a.itemProp, a.testName), cmp.Or(a.onClick, rawOf(a.href), a.action)
	if e.Atom == atom.Input || e.Atom == atom.Button {
		n.Name = cmp.Or(n.Name, rawOf(a.src), a.name)
	}
}

func (a *attributes) caption() string { return rawOf(cmp.Or(a.label, a.title, a.alt)) }

// openMetadata adds a meta or link element to the tree.
func (h *htmlSink) openMetadata(e *markup.Element, f *frame) {
	var a attributes
	a.read(e)
	h.openNode(e, &a, f)
}

// describeNode notes what an element states for programs.
func (h *htmlSink) describeNode(e *markup.Element, a *attributes) {
	isNamedMeta := e.Atom == atom.Meta && a.content != nil && strings.Contains(a.name, ":")
	if !isNamedMeta && a.itemProp == "" && !a.itemScope {
		return
	}
	p := page.Property{
		Item: a.itemProp, OpensScope: a.itemScope, ScopeType: a.itemType,
		Content: valueOf(a.content), HasContent: a.content != nil, Address: rawOf(a.href),
	}
	if isNamedMeta {
		p.Meta = a.name
	}
	h.tree.Describe(&p)
	h.tree.StatesOffer = h.tree.StatesOffer || namesOffer(p.Item) || namesOffer(p.Meta)
}

// namesOffer reports whether a name of microdata or Open Graph is that of a price or of availability.
func namesOffer(name string) bool {
	return strings.HasSuffix(name, "rice") || strings.HasSuffix(name, "price:amount") || strings.HasSuffix(name, "availability")
}

func traitsOf(e *markup.Element, a *attributes) (traits page.Traits) {
	switch e.Atom {
	case atom.Sup:
		traits = page.Raised
	case atom.Button:
		traits = page.Clickable | page.Breaks
	case atom.Input:
		traits = page.Breaks
		if a.hasType("submit", "button", "image") {
			traits |= page.Clickable
		}
	case atom.Img:
		if strings.Contains(a.id, "art") || strings.Contains(a.class, "art") { // "cart" or "Cart"
			traits = page.Clickable
		}
	case atom.A:
		traits = page.Clickable
		if address := rawOf(a.href); address != "" && address[0] != '#' && !strings.HasPrefix(address, "javascript:") {
			traits = page.Link
		}
	}
	add := func(trait page.Traits, applies bool) {
		if applies {
			traits |= trait
		}
	}
	add(page.Breaks, e.Block())
	add(page.Hidden, a.isHidden)
	add(page.Struck, a.isStruck)
	add(page.Raised, a.style != "" && strings.Contains(a.style, "super"))
	add(page.Clickable, a.role == "button" || a.onClick != "")
	add(page.Submits, a.kind == "submit" || a.kind == "image")
	add(page.Disabled, a.disabled)
	return traits
}
