package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"html/template"
	"image/png"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/cif/cif"
)

// A Page is what [HTML] shows: one result or a series of them.
type Page struct {
	Title string
	Steps []Step
	// Field, if not nil, is drawn above the steps.
	Field *cif.Field
}

// A Step is a result, and the name of its capture.
type Step struct {
	Name   string
	Result cif.Result
}

//go:embed *.tmpl
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"clean": clean, "headline": Headline, "tally": tally, "ignoredSummary": ignoredSummary,
		"rows": rows, "ignoredRow": ignoredRow, "overlay": overlay, "picture": newPicture, "changes": changes,
		"truncatedNote": func() string { return truncatedNote },
	}).ParseFS(files, "*.tmpl"))
})

// HTML writes one self-contained page, with no scripts: the edits side by side
// with changed words marked, what was ignored and why, and the screenshot's
// overlay. It suits wide and narrow screens.
func HTML(w io.Writer, p Page) error { return templates().ExecuteTemplate(w, "page.tmpl", p) }

// A row is an edit as two columns.
type row struct {
	Kind          cif.EditKind
	Label         string // of a row that starts a section, or is ignored
	Before, After []piece
}

// A piece is text that is marked as changed, or not.
type piece struct {
	Text   string
	Marked bool
}

func rows(r cif.Result) (all []row) {
	section := ""
	for _, e := range edits(r) {
		all = append(all, newRow(e))
		if e.Section != section {
			section = e.Section
			all[len(all)-1].Label = sectionName(section)
		}
	}
	return all
}

// sectionName writes "pricing:nth-of-type(2)" as "pricing 2".
func sectionName(id string) string {
	return strings.NewReplacer(":nth-of-type(", " ", ")", "").Replace(clean(id))
}

func ignoredRow(i cif.Ignored) row {
	r := newRow(cif.Edit{Kind: cif.EditModified, Before: i.Before, After: i.After})
	r.Label = clean(strings.ReplaceAll(string(i.Reason), "_", " "))
	return r
}

func newRow(e cif.Edit) row {
	r := row{Kind: e.Kind}
	spans := e.Spans()
	for i, span := range spans {
		p := piece{clean(span.Text), span.Kind != "" && e.Kind == cif.EditModified}
		if span.Kind == "" && len(spans) > 1 {
			p.Text = abridge(p.Text, i > 0, i < len(spans)-1)
		}
		if span.Kind != cif.EditAdded && e.Kind != cif.EditMoved {
			r.Before = append(r.Before, p)
		}
		if span.Kind != cif.EditRemoved {
			r.After = append(r.After, p)
		}
	}
	return r
}

// abridge keeps of unchanged text the ends that border on a change.
func abridge(text string, keepStart, keepEnd bool) string {
	const context = 30 // words
	words := strings.Split(text, " ")
	if len(words) <= 3*context {
		return text
	}
	kept := []string{"…"}
	if keepStart {
		kept = slices.Concat(words[:context], kept)
	}
	if keepEnd {
		kept = append(kept, words[len(words)-context:]...)
	}
	return strings.Join(kept, " ")
}

func changes(steps []Step) (n int) {
	for _, s := range steps {
		if s.Result.Changed {
			n++
		}
	}
	return n
}

func overlay(r cif.Result) (template.URL, error) {
	if r.Visual == nil {
		return "", nil
	}
	img := r.Visual.Overlay()
	if img == nil {
		return "", nil
	}
	var data bytes.Buffer
	err := png.Encode(&data, img)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes())), err
}
