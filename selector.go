package cif

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/cif/cif/internal/css"
	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/read"
)

// A Selector picks a part of a capture. The zero Selector picks none.
type Selector struct {
	// Kind is the language of Expr. Empty means [SelectCSS].
	Kind SelectorKind `json:"kind,omitempty"`
	Expr string       `json:"expr,omitempty"`
}

// A SelectorKind names a language of selectors.
type SelectorKind string

// The kinds that this module has. All but CSS need an [Engine], which is in the
// package of their name.
const (
	SelectCSS   SelectorKind = "css"
	SelectXPath SelectorKind = "xpath"
	SelectJQ    SelectorKind = "jq"
	// SelectFeed takes no expression. Its engine also reads every capture that
	// is a feed when there is no selector.
	SelectFeed SelectorKind = "feed"
	// SelectPDF takes no expression. Its engine also reads every capture that
	// is a PDF when there is no selector.
	SelectPDF SelectorKind = "pdf"
	// SelectBinary is the kind for an engine of your own. When there is no
	// selector, it reads every capture that is neither text nor a PDF.
	SelectBinary SelectorKind = "binary"
)

// An Engine gives a detector one kind of selector. An engine that the selector
// names gets every body, text or not, unless its kind is XPath, jq or feed.
type Engine interface {
	// Kind returns the kind of the selectors that the engine compiles.
	Kind() SelectorKind
	// Compile prepares an expression. The limits have their defaults filled in.
	Compile(expr string, limits Limits) (Extractor, error)
}

// An Extractor returns the selected parts of a capture in order, and none if
// nothing matches. It must be safe for concurrent use. An error that wraps
// [ErrLimit] or the context's fails the detection; any other makes the
// capture unusable.
type Extractor func(ctx context.Context, c Capture) ([]Fragment, error)

// A Fragment is one selected part. Set one of Node, JSON, Item and Text.
type Fragment struct {
	// Node is an HTML element, which is read as it would be in a whole page.
	Node *html.Node
	// JSON is one JSON value.
	JSON []byte
	// Item is an item of a feed.
	Item *Item
	// Text is plain text, read by lines.
	Text string
	// Chrome says that Text is not content, but stands around it, as a running
	// head does. It is treated as a page's footer is.
	Chrome bool
}

// An Item is an entry of a feed or of a list. All of it is plain text, and any may be empty.
type Item struct {
	ID        string `json:"id,omitempty"`
	Title     string `json:"title,omitempty"`
	Link      string `json:"link,omitempty"`
	Published string `json:"published,omitempty"`
	Text      string `json:"text,omitempty"`
	// Extra holds the other fields, such as enclosures and those of extensions,
	// each on a line of the form "name: value".
	Extra string `json:"extra,omitempty"`
	// Price, Currency and Availability are as in an [Offer]. They are read from the
	// entry's text, so an [Engine] does not set them.
	Price        string       `json:"price,omitempty"`
	Currency     string       `json:"currency,omitempty"`
	Availability Availability `json:"availability,omitempty"`
}

// compileCSS compiles selectors into one that matches what any of them does.
func compileCSS(option string, exprs ...string) (css.Selector, error) {
	var all css.Selector
	for _, expr := range exprs {
		group, err := css.Compile(expr)
		if err != nil {
			if strings.Contains(expr, ":is(") || strings.Contains(expr, ":where(") || strings.Contains(expr, ":has(") {
				err = errors.Join(err, errors.New(":is(), :where() and :has(> x) are not supported; use a list, or :haschild(x)"))
			}
			return nil, fail.Option(option, fmt.Errorf("%q: %w", expr, err))
		}
		all = append(all, group...)
	}
	return all, nil
}

// compileEngine compiles a selector with the engine of its kind, and returns
// nil if there is no such engine.
func compileEngine(s Selector, limits Limits, engines []Engine) (detect.Extractor, error) {
	for _, e := range engines {
		if e.Kind() == s.Kind {
			extract, err := e.Compile(s.Expr, limits)
			if err != nil {
				return nil, fail.Option("Selector", fmt.Errorf("%q: %w", s.Expr, err))
			}
			return adapt(extract), nil
		}
	}
	return nil, nil
}

// adapt hides the exported types from the readers.
func adapt(extract Extractor) detect.Extractor {
	if extract == nil {
		return nil
	}
	return func(ctx context.Context, c *detect.Capture) ([]read.Fragment, error) {
		found, err := extract(ctx, newCapture(c))
		fragments := make([]read.Fragment, len(found))
		for i, f := range found {
			fragments[i] = read.Fragment{Node: f.Node, JSON: f.JSON, Text: f.Text, Chrome: f.Chrome}
			if item := f.Item; item != nil {
				fragments[i].Item = &read.Item{
					ID: item.ID, Title: item.Title, Link: item.Link, Published: item.Published, Text: item.Text, Extra: item.Extra,
				}
			}
		}
		return fragments, err
	}
}
