package offer

import (
	"cmp"
	"strings"

	"github.com/cif/cif/internal/page"
)

// metadata is what a page states for programs.
type metadata struct {
	scripts         []string // of JSON-LD
	microdata, rdfa markedItems
	openGraph       item
	// salePrice is Open Graph's, and replaces its price.
	salePrice string
	pageType  string
}

// markedItems are those that the attributes of elements state, in microdata or in RDFa.
type markedItems struct {
	root item // holds the outermost items
	// loose takes the properties that are in no item, and unscoped counts its prices.
	loose    item
	unscoped int

	scopes []scope // the open items
}

// A scope is a marked item, which spans the nodes up to end.
type scope struct {
	end  int32
	item *item
}

func readMetadata(s *source) *metadata {
	m := &metadata{scripts: s.LinkedData}
	for i := range s.Properties {
		p := &s.Properties[i]
		m.setOpenGraph(strings.ToLower(p.Meta), p.Content)
		if p.IsRDFa {
			m.rdfa.read(s, p)
		} else if p.Item != "" || p.OpensScope {
			m.microdata.read(s, p)
		}
	}
	return m
}

func (m *markedItems) read(s *source, p *page.Property) {
	for len(m.scopes) > 0 && m.scopes[len(m.scopes)-1].end <= p.Node {
		m.scopes = m.scopes[:len(m.scopes)-1]
	}
	name := localName(p.Item)
	owner := &m.root
	if len(m.scopes) > 0 {
		owner = m.scopes[len(m.scopes)-1].item
	}
	hasNoOwner := owner.kind == otherKind && owner.role == ""
	isIdentity := name == "name" || name == "sku"
	if !p.OpensScope && hasNoOwner && !isIdentity {
		owner = &m.loose
		if name == "price" {
			m.unscoped++
		}
	}
	switch {
	case p.OpensScope:
		opened := &item{role: name}
		opened.set("@type", p.ScopeType)
		if name == "" && opened.kind == offerKind && owner.kind == productKind {
			opened.role = "offers"
		} else if name == "" && owner.kind != listKind {
			owner = &m.root // an item that is no property stands alone
		}
		owner.children = append(owner.children, opened)
		m.scopes = append(m.scopes, scope{s.Nodes[p.Node].End, opened})
	case p.HasContent:
		owner.set(name, p.Content)
	case p.Address != "" && (name == "availability" || name == "pricetype" || name == "isvariantof"):
		owner.set(name, p.Address)
	case name == "price", name == "lowprice":
		owner.shownPrice = cmp.Or(owner.shownPrice, s.textOf(p.Node))
	case isWanted(name):
		owner.set(name, s.textOf(p.Node))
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
