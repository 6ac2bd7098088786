package cif

import (
	"context"

	"github.com/cif/cif/internal/engine"
)

// inDialectOf returns a table with the delimiter and the header of the one that is
// known, so that only its cells can differ. It returns any other document as it is.
func (d *Document) inDialectOf(known *engine.Knowledge) *Document {
	if !d.content.Page.Dialect.Differs(known.Dialect) {
		return d
	}
	// The body has been read once within the limits, so this needs no context.
	ctx, n := context.Background(), d.detector.normalizer
	src := n.source(ctx, d.capture)
	src.Dialect = known.Dialect
	content, err := n.read(ctx, src)
	if err != nil {
		return d
	}
	resaved := *d
	resaved.content = content
	return &resaved
}
