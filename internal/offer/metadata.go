package offer

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"
)

// metadata gathers what a page states for programs, while it is scanned.
type metadata struct {
	scripts   []string // of JSON-LD
	microdata item     // holds the outermost items
	// loose takes the properties that are in no item, and unscoped counts its prices.
	loose     item
	unscoped  int
	openGraph item
	// salePrice is Open Graph's, and replaces its price.
	salePrice string
	pageType  string

	scopes  []scope    // the open items of microdata
	awaited []property // the open elements whose text is a value
}

// A scope is an item of microdata and the element that it spans.
type scope struct {
	element int32
	item    *item
}

// A property is an element whose text is a value of an item.
type property struct {
	scope
	name string
}

// open notes the metadata in the attributes of an element.
func (m *metadata) open(element int32, tag atom.Atom, a *attributes) {
	if tag == atom.Meta && a.property != "" && a.content != nil {
		m.setOpenGraph(strings.ToLower(a.property), a.content.Value())
	}
	if a.itemProp == "" && !a.itemScope {
		return
	}
	name := localName(a.itemProp)
	owner := &m.microdata
	if len(m.scopes) > 0 {
		owner = m.scopes[len(m.scopes)-1].item
	}
	hasNoOwner := owner.kind == otherKind && owner.role == ""
	isIdentity := name == "name" || name == "sku"
	if !a.itemScope && hasNoOwner && !isIdentity {
		owner = &m.loose
		if name == "price" {
			m.unscoped++
		}
	}
	switch {
	case a.itemScope:
		opened := &item{role: name, kind: kindOf(a.itemType)}
		if name == "" && opened.kind == offerKind && owner.kind == productKind {
			opened.role = "offers"
		} else if name == "" && owner.kind != listKind {
			owner = &m.microdata // an item that is no property stands alone
		}
		owner.children = append(owner.children, opened)
		m.scopes = append(m.scopes, scope{element, opened})
	case a.content != nil:
		owner.set(name, a.content.Value())
	case name == "availability" && a.href != "":
		owner.set(name, a.href)
	case isWanted(name):
		m.awaited = append(m.awaited, property{scope{element, owner}, name})
	}
}

// close ends what an element began.
func (m *metadata) close(element int32, o *outline) {
	if last := len(m.scopes) - 1; last >= 0 && m.scopes[last].element == element {
		m.scopes = m.scopes[:last]
	}
	last := len(m.awaited) - 1
	if last < 0 || m.awaited[last].element != element {
		return
	}
	p := m.awaited[last]
	m.awaited = m.awaited[:last]
	if p.name == "price" || p.name == "lowprice" {
		p.item.shownPrice = cmp.Or(p.item.shownPrice, o.textOf(element))
	} else {
		p.item.set(p.name, o.textOf(element))
	}
}

func (m *metadata) setOpenGraph(property, content string) {
	name, found := strings.CutPrefix(property, "og:")
	name, isProduct := strings.CutPrefix(name, "product:")
	if !found && !isProduct {
		return
	}
	switch name {
	case "type":
		m.pageType = strings.ToLower(content)
	case "title":
		m.openGraph.set("name", content)
	case "price:amount":
		m.openGraph.set("price", content)
	case "sale_price:amount":
		m.salePrice = content
	case "price:currency":
		m.openGraph.set("pricecurrency", content)
	case "availability":
		m.openGraph.set("availability", content)
	}
}
