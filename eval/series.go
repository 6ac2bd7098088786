// Package eval scores change detectors on labelled series of pages, and sweeps
// their options.
//
// A series is a folder of captures with a series.json, as docs/research.md
// describes. [Find] and [Load] read them, [Evaluate] counts what each [Method]
// gets right and wrong, and [Sweep] does so for a grid of options.
package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/localfile"
	"github.com/cif/cif/internal/page"
)

// A Series is the captures of one URL, oldest first.
type Series struct {
	Name string
	// Selector and Scope are the part of the page that the labels are about.
	Selector cif.Selector
	Scope    cif.Scope
	// ContentSelector tells tests that plant edits where the content is.
	ContentSelector string
	Snapshots       []Snapshot
}

// A Snapshot is a capture, and what a detector should make of it.
type Snapshot struct {
	// Name is the capture's file, or its commit.
	Name    string
	Capture cif.Capture
	Truth
}

// Truth is a snapshot's label and its particulars.
type Truth struct {
	Label Label `json:"label"`
	// The diff must hold one of Added and Removed, or all if Show is "all",
	// and none of Noise.
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Noise   []string `json:"noise"`
	Show    string   `json:"show"`
	// Type, if set, is the type that the result must have.
	Type cif.ResultType `json:"type"`
	// TextChanged is false if the visible text equals the one before. Nil means true.
	TextChanged *bool `json:"visible_text_changed"`
}

// A Label says what a detector must do with a snapshot. With any other label,
// or none, it may do either.
type Label string

// The labels.
const (
	LabelFirst    Label = "first"    // take it as the baseline, quietly
	LabelSame     Label = "same"     // stay quiet
	LabelChanged  Label = "changed"  // alert, and show the edit
	LabelUnusable Label = "unusable" // refuse it
)

// Options returns base with the series' selector and scope, where base has none.
func (s *Series) Options(base cif.Options) cif.Options {
	base.Selector, base.Scope = cmp.Or(base.Selector, s.Selector), cmp.Or(base.Scope, s.Scope)
	return base
}

const manifestName, archiveEnding = "series.json", ".tar.xz"

// Find returns the labelled series at or below the given paths: folders with a
// series.json, and such folders packed as .tar.xz. Finding none is an error.
func Find(paths ...string) (found []string, err error) {
	for _, p := range paths {
		info, err := os.Stat(p)
		if err != nil {
			return nil, err
		}
		found = find(found, p, info.IsDir())
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no %s in or below %s", manifestName, strings.Join(paths, ", "))
	}
	return found, nil
}

func find(found []string, p string, isDir bool) []string {
	if _, err := os.Stat(filepath.Join(p, manifestName)); err == nil || strings.HasSuffix(p, archiveEnding) {
		return append(found, p)
	}
	if isDir {
		entries, _ := os.ReadDir(p) // an unreadable folder has no series to offer
		for _, e := range entries {
			found = find(found, filepath.Join(p, e.Name()), e.IsDir())
		}
	}
	return found
}

// Load reads a series from a folder with a series.json, such a folder packed as
// .tar.xz, a plain folder of pages in the order of their names, or the history
// of a file in a git repository. The last two have no labels.
func Load(p string) (*Series, error) {
	info, err := os.Stat(p)
	if err != nil {
		return nil, err
	}
	s := &Series{Name: strings.TrimSuffix(filepath.Base(p), archiveEnding)}
	switch {
	case info.IsDir():
		err = s.readFolder(p)
	case strings.HasSuffix(p, archiveEnding):
		err = s.readArchive(p)
	default:
		err = s.readHistory(p)
	}
	if err == nil && len(s.Snapshots) == 0 {
		err = errors.New("it holds no pages")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p, err)
	}
	return s, nil
}

func (s *Series) readFolder(dir string) error {
	read := func(name string) ([]byte, error) { return localfile.Read(filepath.Join(dir, filepath.FromSlash(name))) }
	if _, err := os.Stat(filepath.Join(dir, manifestName)); !errors.Is(err, fs.ErrNotExist) {
		return s.readManifest(read)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return e.IsDir() || strings.HasPrefix(e.Name(), ".") || slices.Contains([]string{"thumbs.db", "desktop.ini"}, strings.ToLower(e.Name()))
	})
	for _, e := range entries {
		body, err := read(e.Name())
		if err != nil {
			return err
		}
		s.Snapshots = append(s.Snapshots, Snapshot{Name: e.Name(), Capture: localfile.Capture(e.Name(), body)})
	}
	return nil
}

type manifest struct {
	Name, URL       string
	ContentSelector string `json:"content_selector"`
	Options         struct {
		CSS, XPath, JQ string
		Scope          cif.Scope
	}
	Snapshots []struct {
		File        string
		At          time.Time
		ContentType string `json:"content_type"`
		Status      int
		Repeat      bool
		Truth
	}
}

func (s *Series) readManifest(read func(name string) ([]byte, error)) error {
	var m manifest
	data, err := read(manifestName)
	if err == nil {
		data, err = page.JSONText(data, 100)
	}
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", manifestName, err)
	}
	s.Name, s.Scope, s.ContentSelector = cmp.Or(m.Name, s.Name), cif.Scope(strings.ToLower(string(m.Options.Scope))), m.ContentSelector
	for kind, expr := range map[cif.SelectorKind]string{cif.SelectCSS: m.Options.CSS, cif.SelectXPath: m.Options.XPath, cif.SelectJQ: m.Options.JQ} {
		if expr != "" && s.Selector.Expr != "" {
			return fmt.Errorf("%s: options hold more than one of css, xpath and jq", manifestName)
		} else if expr != "" {
			s.Selector = cif.Selector{Kind: kind, Expr: expr}
		}
	}
	for _, entry := range m.Snapshots {
		name := path.Clean(strings.ReplaceAll(entry.File, `\`, "/"))
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%s: the file %q is outside the series", manifestName, entry.File)
		}
		body, err := read(name)
		if err != nil {
			return err
		}
		c := cif.Capture{Body: body, ContentType: entry.ContentType}
		if c.ContentType == "" {
			c = localfile.Capture(name, body)
		}
		c.URL, c.Time, c.Status, c.Repeat = m.URL, entry.At, entry.Status, entry.Repeat
		entry.Label = Label(strings.ToLower(strings.TrimSpace(string(entry.Label))))
		s.Snapshots = append(s.Snapshots, Snapshot{entry.File, c, entry.Truth})
	}
	return nil
}
