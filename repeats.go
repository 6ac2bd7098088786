package cif

import (
	"cmp"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/recent"
)

// Repeats tells new events from repeated ones in bounded memory, as a detector
// does for the items of a feed. Use it on the frames of a WebSocket or SSE
// stream, which servers send again after a reconnection.
//
// It is for one goroutine. The zero value is ready.
type Repeats struct {
	// Limit is how many distinct events are remembered. Zero means 1,000.
	Limit int

	set recent.Set
}

// Seen reports whether the event is among those remembered, and remembers it.
func (r *Repeats) Seen(event []byte) bool {
	return !r.set.Add(xxhash.Sum64(event), max(cmp.Or(r.Limit, recent.Limit), 1))
}
