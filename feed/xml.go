package feed

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

func (r *reader) readXML(body []byte) ([]cif.Item, error) {
	root, err := read.ParseXML(body, r.limits.MaxNesting)
	if err != nil {
		return nil, err
	}
	for top := range read.Elements(root) {
		if top.Data == "rss" || top.Data == "feed" || top.Data == "RDF" {
			const levels = 2 // RSS has its items in a channel
			return r.appendItems(nil, top, r.base, levels), nil
		}
	}
	return nil, errNoFeed
}

// within returns the base for the links in an element, which xml:base may set.
func within(base page.Base, n *html.Node) page.Base { return base.Within(markup.Attribute(n, "base")) }

func (r *reader) appendItems(items []cif.Item, parent *html.Node, base page.Base, levels int) []cif.Item {
	base = within(base, parent)
	for n := range read.Elements(parent) {
		if n.Data == "item" || n.Data == "entry" {
			items = append(items, r.readItem(n, within(base, n)))
		}
		if levels > 1 {
			items = r.appendItems(items, n, base, levels-1)
		}
	}
	return items
}

// An entry is an RSS item or an Atom entry that is being read.
type entry struct {
	*reader
	cif.Item
	base               page.Base
	summary, content   passage
	permalink, updated string
	extra              extras
	// titles and links are all that the entry has. The first of each is the item's.
	titles, foreignTitles, links []string
}

func (r *reader) readItem(n *html.Node, base page.Base) cif.Item {
	e := entry{reader: r, base: base}
	for c := range read.Elements(n) {
		e.read(c)
	}
	e.summary.add(string(e.content))
	e.Text = string(e.summary)
	e.titles = append(e.titles, e.foreignTitles...)
	e.Title = cmp.Or(e.titles...)
	e.Link = cmp.Or(cmp.Or(e.links...), e.permalink)
	e.Published = cmp.Or(e.Published, e.updated)
	if e.updated != e.Published {
		e.extra.add("updated", e.updated)
	}
	// These come last, so that an item which was stored without them is the start of this one.
	seconds := slices.Concat(others("alternate", e.links), others("title", e.titles))
	e.Extra = append(e.extra.sorted(), seconds...).String()
	return e.Item
}

// others returns the values of a field that differ from its first.
func others(name string, values []string) (rest extras) {
	first := cmp.Or(values...)
	for _, value := range values {
		if value != first {
			rest.add(name, value)
		}
	}
	return rest.sorted()
}

// read reads a child of the entry.
func (e *entry) read(n *html.Node) {
	switch n.Data {
	case "guid", "id":
		e.readID(n)
	case "title":
		e.readTitle(n)
	case "link":
		e.readLink(n)
	case "pubDate", "published", "date":
		e.Published = cmp.Or(e.Published, e.text(n))
	case "updated":
		e.updated = cmp.Or(e.updated, e.text(n))
	case "description", "encoded":
		e.summary.add(e.plain(e.text(n)))
	case "summary", "content":
		e.content.add(e.typedText(n))
		e.extra.add(n.Data, cmp.Or(markup.Attribute(n, "url"), markup.Attribute(n, "src"))) // it is elsewhere
	default:
		e.readExtension("", n)
	}
}

// readTitle puts the entry's own title before one of an extension, such as itunes:title.
func (e *entry) readTitle(n *html.Node) {
	if n.Namespace == n.Parent.Namespace {
		e.titles = append(e.titles, e.titleText(n))
	} else {
		e.foreignTitles = append(e.foreignTitles, e.titleText(n))
	}
}

func (e *entry) readID(n *html.Node) {
	id := e.text(n)
	if e.ID != "" && id != e.ID {
		e.extra.add(n.Data, id) // that of an extension
		return
	}
	e.ID = id
	isAddress := strings.HasPrefix(id, "https://") || strings.HasPrefix(id, "http://")
	if n.Data == "guid" && isAddress && !strings.EqualFold(markup.Attribute(n, "isPermaLink"), "false") {
		e.permalink = id
	}
}

func (e *entry) readLink(n *html.Node) {
	address := cmp.Or(markup.Attribute(n, "href"), e.text(n))
	address = within(e.base, n).Resolve(strings.TrimSpace(address))
	switch rel := markup.Attribute(n, "rel"); rel {
	case "", "alternate":
		e.links = append(e.links, address)
	case "self", "edit", "replies": // these lead to the entry again, and are for programs
	default:
		e.extra.add(rel, address)
	}
}

// isEmpty reports whether an element has no text of its own.
func isEmpty(n *html.Node) bool {
	return n.FirstChild == nil || n.FirstChild.Type != html.TextNode || page.IsBlank(n.FirstChild.Data)
}

// readExtension adds the text and attributes of an element and of those in it.
func (e *entry) readExtension(outer string, n *html.Node) {
	name := fieldName(outer, n.Data)
	switch {
	case n.Data == "community" && isEmpty(n): // Media RSS counts views and votes in it
		return
	case name == "total" && n.Parent.Data == "entry": // Atom's threading extension
		name = "comments"
	}
	if n.FirstChild == nil && len(n.Attr) == 0 {
		e.extra = append(e.extra, name) // it says something by being there
	}
	for _, a := range n.Attr {
		e.extra.add(fieldName(n.Data, a.Key), a.Val)
	}
	for c := range n.ChildNodes() {
		switch {
		case c.Type == html.ElementNode:
			e.readExtension(n.Data, c)
		case strings.Contains(c.Data, "</"):
			e.extra.add(name, e.plain(c.Data))
		default:
			e.extra.add(name, strings.TrimSpace(c.Data))
		}
	}
}
