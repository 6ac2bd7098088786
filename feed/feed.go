// Package feed reads RSS, Atom and JSON Feed as items.
//
// A detector that has this engine and no selector reads every feed with it.
// Each new item is then one of the result's Events, an edited item is in the
// diff, and an item that drops off the end is nothing.
package feed

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"golang.org/x/net/html"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/input"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// Engine is the [cif.Engine] for [cif.SelectFeed].
type Engine struct{}

// Kind implements [cif.Engine].
func (Engine) Kind() cif.SelectorKind { return cif.SelectFeed }

var errNoFeed = errors.New("the body is no RSS, Atom or JSON feed")

// Compile implements [cif.Engine].
func (Engine) Compile(expr string, limits cif.Limits) (cif.Extractor, error) {
	if expr != "" {
		return nil, errors.New("a feed takes no expression")
	}
	return func(ctx context.Context, c cif.Capture) ([]cif.Fragment, error) {
		read := readXML
		if format := input.Sniff(input.SourceOf(ctx, c.Body, c.ContentType)).Format; format == input.JSON || format == input.MaybeJSON {
			read = readJSON
		}
		items, err := read(c.Body, limits)
		fragments := make([]cif.Fragment, len(items))
		for i := range items {
			fragments[i].Item = &items[i]
		}
		return fragments, err
	}, nil
}

func readJSON(body []byte, limits cif.Limits) ([]cif.Item, error) {
	body, err := input.JSONText(body, limits.MaxJSONDepth)
	if err != nil {
		return nil, err
	}
	var feed struct {
		Items []struct {
			ID                  json.RawMessage // a string, or in old feeds a number
			URL, Title, Summary string
			Text                string `json:"content_text"`
			HTML                string `json:"content_html"`
			Published           string `json:"date_published"`
		}
	}
	if err := json.Unmarshal(body, &feed); err != nil {
		return nil, fmt.Errorf("invalid JSON feed: %w", err)
	} else if feed.Items == nil {
		return nil, errNoFeed
	}
	items := make([]cif.Item, len(feed.Items))
	for i, f := range feed.Items {
		items[i] = cif.Item{
			ID: strings.Trim(string(f.ID), `"`), Title: f.Title, Link: f.URL, Published: f.Published,
			Text: join(f.Summary, cmp.Or(f.Text, plain(f.HTML))),
		}
	}
	return items, nil
}

func readXML(body []byte, limits cif.Limits) (items []cif.Item, err error) {
	root, err := input.ParseXML(body, limits.MaxNesting)
	if err != nil {
		return nil, err
	}
	for top := range root.ChildNodes() {
		if top.Type != html.ElementNode || top.Data != "rss" && top.Data != "feed" && top.Data != "RDF" {
			continue
		}
		for n := range top.Descendants() {
			if n.Type == html.ElementNode && (n.Data == "item" || n.Data == "entry") && (n.Parent == top || n.Parent.Parent == top) {
				items = append(items, readItem(n))
			}
		}
		return items, nil
	}
	return nil, errNoFeed
}

// readItem reads an RSS item or an Atom entry. Of two elements with one local
// name, such as title and media:title, the first with text counts.
func readItem(n *html.Node) (item cif.Item) {
	var summary, content string
	for c := range n.ChildNodes() {
		switch c.Data {
		case "guid", "id":
			item.ID = cmp.Or(item.ID, text(c))
		case "title":
			item.Title = cmp.Or(item.Title, rich(c, attribute(c, "type") == "html"))
		case "link":
			if rel := attribute(c, "rel"); rel == "" || rel == "alternate" {
				item.Link = cmp.Or(item.Link, attribute(c, "href"), text(c))
			}
		case "pubDate", "published", "date":
			item.Published = cmp.Or(item.Published, text(c))
		case "description", "encoded":
			summary = join(summary, rich(c, true))
		case "summary", "content":
			content = join(content, rich(c, attribute(c, "type") == "html"))
		}
	}
	item.Text = join(summary, content)
	return item
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func text(n *html.Node) string { return rich(n, false) }

// rich returns the words in an element that holds text, XHTML, or escaped HTML.
func rich(n *html.Node, escaped bool) string {
	words := flatten(func(sink markup.Sink) {
		walker := markup.Walker{Sink: sink}
		for c := range n.ChildNodes() {
			walker.Walk(c)
		}
	})
	if escaped {
		return plain(words)
	}
	return words
}

// plain returns the words in HTML.
func plain(source string) string {
	return flatten(func(sink markup.Sink) { _, _ = markup.Scan(source, sink, math.MaxInt) })
}

// flatten returns all that write sends, on one line. The body's size bounds it,
// so it needs no limits of its own and cannot fail.
func flatten(write func(markup.Sink)) string {
	return strings.Join(strings.Fields(input.ShownText(page.FirstEdition, write)), " ")
}

// join puts two texts together, once if the second only goes on from the first.
func join(a, b string) string {
	if strings.HasPrefix(b, a) {
		return b
	}
	return strings.TrimSpace(a + " " + b)
}
