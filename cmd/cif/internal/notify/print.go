package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/inert"
)

// printing keeps messages whole, also those of notifiers that share a writer.
var printing sync.Mutex

type printer struct {
	out            io.Writer
	asJSON, colour bool
}

func (p printer) send(_ context.Context, m message) error {
	text, err := p.format(m)
	if err != nil {
		return err
	}
	printing.Lock()
	defer printing.Unlock()
	_, err = fmt.Fprintln(p.out, text)
	return err
}

func (p printer) format(m message) (string, error) {
	if !p.asJSON {
		return m.headline() + "\n" + m.body(p.colour), nil
	}
	data, err := json.Marshal(newLine(m))
	return escapeSteering(string(data)), err
}

// escapeSteering escapes what JSON allows in a string and a terminal would obey.
func escapeSteering(data string) string {
	var b strings.Builder
	for _, r := range data {
		if inert.Steers(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// A line is a message as JSON. Its types are those of a webhook.
type line struct {
	Type      string     `json:"type"`
	ID        string     `json:"id"`
	URLs      []string   `json:"urls"`
	Result    cif.Result `json:"result"`
	Edits     []cif.Edit `json:"edits,omitempty"`
	Recovered bool       `json:"recovered,omitempty"`
	Dropped   int        `json:"dropped,omitempty"`
	Earlier   []line     `json:"earlier,omitempty"`
	Alerts    []line     `json:"alerts,omitempty"`
}

func newLine(m message) line {
	var held []line
	for _, a := range m.held {
		held = append(held, newLine(alertMessage(a)))
	}
	if m.lead == nil {
		return line{Type: "digest", ID: m.id, URLs: m.urls(), Result: summedResult(m), Alerts: held}
	}
	a := *m.lead
	return line{
		Type: typeOf(a), ID: a.ID, URLs: urlsOf(a), Result: a.Result, Edits: a.Edits,
		Recovered: a.Recovered, Dropped: a.Dropped, Earlier: held,
	}
}

func typeOf(a cif.Alert) string {
	switch {
	case a.Result.Changed:
		return "page.changed"
	case a.Recovered:
		return "page.recovered"
	}
	return "page.unusable"
}

// summedResult stands for a digest, so that a script can read every line alike.
func summedResult(m message) cif.Result {
	sum := cif.Result{Changed: true, Importance: cif.Minor, Headline: m.headline(), Time: m.time}
	for _, a := range m.held {
		r := a.Result
		sum.Type = r.Type
		sum.DiffEdits = append(sum.DiffEdits, r.DiffEdits...)
		sum.Diff.Changed = append(sum.Diff.Changed, r.Diff.Changed...)
		sum.Diff.Added = append(sum.Diff.Added, r.Diff.Added...)
		sum.Diff.Removed = append(sum.Diff.Removed, r.Diff.Removed...)
		sum.Diff.Moved = append(sum.Diff.Moved, r.Diff.Moved...)
		sum.Diff.Truncated = sum.Diff.Truncated || r.Diff.Truncated
	}
	return sum
}
