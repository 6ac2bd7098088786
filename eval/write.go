package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cif/cif"
)

// WriteLabels writes a series.json with the labels of s, which was loaded from the
// folder dir. If the folder has a series.json, all else in that is kept.
func WriteLabels(w io.Writer, dir string, s *Series) error {
	m, err := readManifest(func(name string, _ []byte) ([]byte, error) { return os.ReadFile(filepath.Join(dir, name)) })
	if errors.Is(err, fs.ErrNotExist) {
		m, err = s.unlabelled(), nil
		m.Name = s.Name
	}
	if err := cmp.Or(err, m.misspelling); err != nil { // an unknown field would be lost
		return fmt.Errorf("%s: %w", manifestName, err)
	}
	if len(m.Snapshots) != len(s.Snapshots) {
		return fmt.Errorf("%s lists %d pages, and there are labels for %d", manifestName, len(m.Snapshots), len(s.Snapshots))
	}
	for i, snapshot := range s.Snapshots {
		m.Snapshots[i].Label = snapshot.Label
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(m)
}

// unlabelled returns all that a detector may know of the series.
func (s *Series) unlabelled() (m manifest[manifestEntry]) {
	m.Options.Scope, m.Options.When = s.Scope, s.When
	switch s.Selector.Kind {
	case cif.SelectXPath:
		m.Options.XPath = s.Selector.Expr
	case cif.SelectJQ:
		m.Options.JQ = s.Selector.Expr
	default:
		m.Options.CSS = s.Selector.Expr
	}
	for _, snapshot := range s.Snapshots {
		c := snapshot.Capture
		e := manifestEntry{File: snapshot.Name, ContentType: c.ContentType, Status: c.Status, Repeat: c.Repeat}
		if !c.Time.IsZero() {
			e.At = c.Time.Format(time.RFC3339Nano)
		}
		m.URL, m.Snapshots = c.URL, append(m.Snapshots, e)
	}
	return m
}
