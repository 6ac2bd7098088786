package eval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/read"
)

// A manifest is a series.json.
type manifest struct {
	Name, URL       string
	ContentSelector string `json:"content_selector"`
	Options         struct {
		CSS, XPath, JQ string
		Scope          cif.Scope
		When           []string
	}
	Snapshots []struct {
		File        string
		At          string
		ContentType string `json:"content_type"`
		Status      int
		Repeat      bool
		Truth
	}
}

func (s *Series) openManifest(from reader) (source, error) {
	var m manifest
	data, err := from(manifestName, nil)
	if err == nil {
		data, err = read.JSONText(data, 100)
	}
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		return source{}, fmt.Errorf("%s: %w", manifestName, err)
	}
	s.Name, s.Scope, s.ContentSelector = cmp.Or(m.Name, s.Name), cif.Scope(strings.ToLower(string(m.Options.Scope))), m.ContentSelector
	s.When = m.Options.When
	for kind, expr := range map[cif.SelectorKind]string{cif.SelectCSS: m.Options.CSS, cif.SelectXPath: m.Options.XPath, cif.SelectJQ: m.Options.JQ} {
		if expr != "" && s.Selector.Expr != "" {
			return source{}, fmt.Errorf("%s: options hold more than one of css, xpath and jq", manifestName)
		} else if expr != "" {
			s.Selector = cif.Selector{Kind: kind, Expr: expr}
		}
	}
	src := source{read: from}
	for _, e := range m.Snapshots {
		file := path.Clean(strings.ReplaceAll(e.File, `\`, "/"))
		if !filepath.IsLocal(file) {
			return source{}, fmt.Errorf("%s: the file %q is outside the series", manifestName, e.File)
		}
		at, err := parseTime(e.At)
		if err != nil {
			return source{}, fmt.Errorf("%s: %s: %w", manifestName, e.File, err)
		}
		c := cif.Capture{ContentType: e.ContentType, URL: m.URL, Time: at, Status: e.Status, Repeat: e.Repeat}
		e.Label = Label(strings.ToLower(strings.TrimSpace(string(e.Label))))
		src.entries = append(src.entries, entry{Snapshot{e.File, c, e.Truth}, file})
	}
	return src, nil
}

// timeLayouts are RFC 3339 without its "T", with each usual spelling of the offset.
var timeLayouts = []string{"2006-01-0215:04:05Z07:00", "2006-01-0215:04:05Z0700", "2006-01-0215:04:05Z07"}

// timeSeparators may stand between the date, the time and the offset.
var timeSeparators = strings.NewReplacer("T", "", " ", "")

// parseTime reads a time as RFC 3339, Python, SQL or git write it. Empty is zero.
func parseTime(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	compact := timeSeparators.Replace(strings.ToUpper(text))
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, compact); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf(`"at" is %q, and must be a time with its zone, such as "2026-03-02T08:00:00Z"`, text)
}
