// Package feed reads RSS, Atom and JSON Feed as items.
//
// A detector that has this engine and no selector reads every feed with it.
// Each new item is then one of the result's Events, an edited item is in the
// diff, and an item that drops off the end is nothing. All of an item counts:
// what [cif.Item] has no field for, such as an enclosure, is in its Extra.
package feed

import (
	"context"
	"errors"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// Engine is the [cif.Engine] for [cif.SelectFeed].
type Engine struct{}

// Kind implements [cif.Engine].
func (Engine) Kind() cif.SelectorKind { return cif.SelectFeed }

var errNoFeed = errors.New("the body is no RSS, Atom or JSON feed")

// A reader reads the items of one feed.
type reader struct {
	limits cif.Limits
	base   page.Base // the feed's own address
}

// Compile implements [cif.Engine].
func (Engine) Compile(expr string, limits cif.Limits) (cif.Extractor, error) {
	if expr != "" {
		return nil, errors.New("a feed takes no expression")
	}
	return func(_ context.Context, c cif.Capture) ([]cif.Fragment, error) {
		src := &read.Source{Body: c.Body, ContentType: c.ContentType}
		r := reader{limits: limits, base: page.NewBase(c.URL)}
		readItems, body := r.readXML, read.XMLBody(src)
		if format := read.Sniff(src).Format; format == read.JSON || format == read.MaybeJSON {
			readItems, body = r.readJSON, c.Body
		}
		items, err := readItems(body)
		fragments := make([]cif.Fragment, len(items))
		for i := range items {
			fragments[i].Item = &items[i]
		}
		return fragments, err
	}, nil
}
