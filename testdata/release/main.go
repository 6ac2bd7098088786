// Command release is built inside an earlier release of cif. It learns the
// series on its input, and writes what that release stores along the way.
package main

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"log"
	"os"
	"slices"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/jq"
	"github.com/cif/cif/xpath"
)

// A request asks for what is stored before some of the captures.
type request struct {
	Options  cif.Options
	Captures []cif.Capture
	Before   []int
}

// A handover is what was stored before one capture, and the release's own verdict on it.
type handover struct {
	State, Field, Record []byte
	Changed              bool
}

// A site serves one capture to a monitor, and stores its record.
type site struct {
	capture cif.Capture
	record  []byte
	version int64
}

func (s *site) Fetch(context.Context, cif.Request) (cif.Capture, error) { return s.capture, nil }

func (s *site) Load(context.Context, string) ([]byte, int64, error) { return s.record, s.version, nil }

func (s *site) Save(_ context.Context, _ string, value []byte, version int64) error {
	s.record, s.version = value, version+1
	return nil
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func learn(r request) (all []handover) {
	s, ctx := &site{}, context.Background()
	monitor := cif.Monitor{Fetcher: s, Store: s, Engines: []cif.Engine{xpath.Engine{}, jq.Engine{}, feed.Engine{}}}
	target := cif.Target{URL: "https://example.com/", Options: r.Options}
	for i, c := range r.Captures {
		var h handover
		wanted := slices.Contains(r.Before, i)
		if wanted {
			state := must(monitor.State(ctx, target))
			h = handover{State: must(state.MarshalJSON()), Field: must(state.Field().MarshalJSON()), Record: s.record}
		}
		s.capture = c
		h.Changed = must(monitor.Check(ctx, target)).Changed
		if wanted {
			all = append(all, h)
		}
	}
	return all
}

func main() {
	in, out := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var r request
		err := in.Decode(&r)
		if errors.Is(err, io.EOF) {
			return
		}
		must(0, err)
		must(0, out.Encode(learn(r)))
	}
}
