package input

import (
	"context"

	"github.com/cif/cif/internal/page"
)

type editionKey struct{}

// WithEdition returns a context that tells this module's engines how to read.
func WithEdition(ctx context.Context, e page.Edition) context.Context {
	return context.WithValue(ctx, editionKey{}, e)
}

// SourceOf returns the source that an engine is to read. Its edition is that of
// the context, and by default the current one.
func SourceOf(ctx context.Context, body []byte, contentType string) *Source {
	edition, ok := ctx.Value(editionKey{}).(page.Edition)
	if !ok {
		edition = page.CurrentEdition
	}
	return &Source{Body: body, ContentType: contentType, Edition: edition}
}
