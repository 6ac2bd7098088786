package feed

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// text returns the words in an element that holds text or XHTML.
func (r *reader) text(n *html.Node) string {
	first := n.FirstChild
	switch {
	case first == nil:
		return ""
	case first.Type == html.TextNode && first.NextSibling == nil:
		return page.Fold(first.Data)
	}
	return r.flatten(func(sink markup.Sink) {
		walker := markup.Walker{Sink: sink}
		for c := range n.ChildNodes() {
			walker.Walk(c)
		}
	})
}

// typedText returns the words in an element of Atom, which says if it holds escaped HTML.
func (r *reader) typedText(n *html.Node) string {
	if markup.Attribute(n, "type") == "html" {
		return r.plain(r.text(n))
	}
	return r.text(n)
}

var (
	// escapedElement matches a whole element, or an image, that a feed has put in plain text.
	// A lone tag such as "<div>" is more likely what the text is about.
	escapedElement = regexp.MustCompile(`<[a-zA-Z][^<>]*>.*</[a-zA-Z][a-zA-Z0-9]*>|<img [^<>]*src=`)
	escapedEntity  = regexp.MustCompile(`&#?[a-zA-Z0-9]+;`)
)

// titleText returns the words in a title. RSS does not say if one holds escaped HTML.
func (r *reader) titleText(n *html.Node) string {
	text := r.typedText(n)
	switch {
	case n.Parent.Data != "item":
		return text
	case escapedElement.MatchString(text):
		return cmp.Or(r.plain(text), text)
	}
	return page.Fold(escapedEntity.ReplaceAllStringFunc(text, html.UnescapeString))
}

// plain returns the words in HTML.
func (r *reader) plain(source string) string {
	if !strings.ContainsAny(source, "<&") {
		return page.Fold(source)
	}
	return r.flatten(func(sink markup.Sink) { _, _ = markup.Scan(source, sink, math.MaxInt) })
}

// flatten returns all that write sends, on one line. The body's size bounds it,
// so it needs no limits of its own and cannot fail.
func (r *reader) flatten(write func(markup.Sink)) string {
	return page.Fold(read.ShownText(write))
}

// A passage is texts put together.
type passage []byte

// add appends text, or puts it in the passage's place if it only goes on from that.
func (p *passage) add(text string) {
	if len(text) >= len(*p) && text[:len(*p)] == string(*p) {
		*p = append(*p, text[len(*p):]...)
		return
	}
	*p = bytes.TrimSpace(append(append(*p, ' '), text...))
}

// signedQuery matches a query that grants access for a while, and so is new on each visit.
var signedQuery = regexp.MustCompile(`(?i)\?(?:.*&)?(?:[\w-]*signature|sig|token|expires)=.*`)

// extras are the lines of [cif.Item.Extra].
type extras []string

func (e *extras) add(name, value string) {
	if strings.HasPrefix(value, "https://") || strings.HasPrefix(value, "http://") {
		value = signedQuery.ReplaceAllString(page.CleanTarget(value), "")
	}
	value = page.Fold(value)
	if value != "" {
		*e = append(*e, page.Fold(name)+": "+value)
	}
}

// sorted returns each line once, for fields whose order means nothing.
func (e extras) sorted() extras { return slices.Compact(slices.Sorted(slices.Values(e))) }

func (e extras) String() string { return strings.Join(e, "\n") }

// fieldName names a field inside another, which may be "". Names are cut, since
// every value inside a field repeats its name.
func fieldName(outer, inner string) string {
	const longest = 64
	outer, inner = outer[:min(len(outer), longest)], inner[:min(len(inner), longest)]
	if outer == "" {
		return inner
	}
	return outer + "." + inner
}
