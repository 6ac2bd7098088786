package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/read"
)

// A manifest is a series.json. Its snapshots are a [manifestEntry] each, or the
// JSON of one.
type manifest[Entry manifestEntry | json.RawMessage] struct {
	manifestHead
	Snapshots []Entry `json:"snapshots"`

	misspelling error
}

type manifestHead struct {
	Name            string `json:"name,omitempty"`
	URL             string `json:"url,omitempty"`
	ContentSelector string `json:"content_selector,omitempty"`
	Options         struct {
		CSS   string    `json:"css,omitempty"`
		XPath string    `json:"xpath,omitempty"`
		JQ    string    `json:"jq,omitempty"`
		Scope cif.Scope `json:"scope,omitempty"`
		When  []string  `json:"when,omitempty"`
	} `json:"options,omitzero"`

	// These are for people, and may hold anything.
	About      json.RawMessage `json:"about,omitempty"`
	Kind       json.RawMessage `json:"kind,omitempty"`
	Lang       json.RawMessage `json:"lang,omitempty"`
	Source     json.RawMessage `json:"source,omitempty"`
	Reference  json.RawMessage `json:"reference,omitempty"`
	License    json.RawMessage `json:"license,omitempty"`
	LabelledBy json.RawMessage `json:"labelled_by,omitempty"`
	Note       json.RawMessage `json:"note,omitempty"`
}

type manifestEntry struct {
	File        string `json:"file"`
	At          string `json:"at,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	Status      int    `json:"status,omitempty"`
	Repeat      bool   `json:"repeat,omitempty"`
	Truth

	// These are for people, and may hold anything.
	Commit     json.RawMessage `json:"commit,omitempty"`
	SourcePath json.RawMessage `json:"source_path,omitempty"`
	NoiseKind  json.RawMessage `json:"noise_kind,omitempty"`
	Note       json.RawMessage `json:"note,omitempty"`
}

// maxManifestDepth is far more nesting than any note needs.
const maxManifestDepth = 100

// readManifest reads what it knows of a series.json. It notes the first field or label
// that it does not know as a misspelling, which would change the scores in silence.
func readManifest(from reader) (m manifest[manifestEntry], err error) {
	data, err := from(manifestName, nil)
	if err != nil {
		return m, err
	}
	data, err = read.JSONText(data, maxManifestDepth)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(data, &m); err != nil {
		return m, err
	}
	for i := range m.Snapshots {
		e := &m.Snapshots[i]
		e.Label = Label(strings.ToLower(strings.TrimSpace(string(e.Label))))
	}
	m.misspelling = findMisspelling(data, m.Snapshots)
	return m, nil
}

func findMisspelling(data []byte, entries []manifestEntry) error {
	var raw manifest[json.RawMessage]
	if err := decodeStrictly(data, &raw); err != nil {
		return err
	}
	for i, e := range entries {
		if err := cmp.Or(decodeStrictly(raw.Snapshots[i], new(manifestEntry)), e.check()); err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(e.File, fmt.Sprint("snapshot ", i+1)), err)
		}
	}
	return nil
}

func decodeStrictly[T manifest[json.RawMessage] | manifestEntry](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (t Truth) check() error {
	return cmp.Or(
		oneOf("label", t.Label, LabelFirst, LabelSame, LabelChanged, LabelMinor, LabelUnusable, LabelUnknown),
		oneOf("show", t.Show, "all", "any"),
		oneOf("importance", t.Importance, cif.Major, cif.Minor),
		oneOf("type", t.Type, cif.TypeInitial, cif.TypeUnchanged, cif.TypeContentChange,
			cif.TypeStructureChange, cif.TypeRedesign, cif.TypeUnusable, cif.TypeRebaselined),
	)
}

func oneOf[T ~string](field string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%q is %q, and must be one of %q", field, value, allowed)
}

func (s *Series) openManifest(from reader) (source, error) {
	m, err := readManifest(from)
	if err != nil {
		return source{}, fmt.Errorf("%s: %w", manifestName, err)
	}
	s.misspelling = m.misspelling
	s.Name, s.Scope, s.ContentSelector = cmp.Or(m.Name, s.Name), cif.Scope(strings.ToLower(string(m.Options.Scope))), m.ContentSelector
	s.When, s.url = m.Options.When, m.URL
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
