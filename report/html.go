package report

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/base64"
	"html/template"
	"image/png"
	"io"
	"sync"

	"github.com/cif/cif"
)

// A Page is what [HTML] shows: one result or a series of them.
type Page struct {
	// Title, if empty, is that of the first step's redlined document, or else that step's name.
	Title string
	Steps []Step
	// Muted is shown as what was learned, with the wishes apart. Take it from
	// [cif.State.Muted].
	Muted []cif.Mute
	// Field, if not nil, is drawn as [FieldSVG] draws it. Its classes decide
	// what is muted only under [cif.ModelSection].
	Field *cif.Field
}

// A Step is a result, and the name of its capture.
type Step struct {
	Name   string
	Result cif.Result
	// Redline, if not nil, shows the whole document with the edits marked, and folds
	// their list.
	Redline *Redline
}

//go:embed *.tmpl
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").ParseFS(files, "*.tmpl"))
})

// HTML writes one self-contained page, with no scripts: the major edits side by side
// with changed words marked, the minor ones folded, what was ignored and why, what
// is muted or wished for, and the screenshot's overlay. Runs of captures with no
// change are folded, and times are in UTC. It suits wide and narrow screens. Its only
// links to other pages are the web addresses of records.
func HTML(w io.Writer, p Page) error {
	view := pageView{Title: clean(p.title()), Captures: len(p.Steps)}
	view.Muted, view.Wishes = muteViews(p.Muted)
	if p.Field != nil {
		view.Field = new(newPicture(p.Field))
	}
	var steps []stepView
	for i, step := range p.Steps {
		s, err := newStepView(step, i+1)
		if err != nil {
			return err
		}
		s.IsAlone = len(p.Steps) == 1
		if s.IsAlone && s.Name == view.Title {
			s.Name = ""
		}
		steps = append(steps, s)
		if step.Result.Changed {
			view.Changes++
		}
	}
	view.Runs = fold(steps, stepView.isUneventful)
	return templates().ExecuteTemplate(w, "page.tmpl", view)
}

func (p Page) title() string {
	if p.Title != "" || len(p.Steps) == 0 {
		return p.Title
	}
	first := p.Steps[0]
	return cmp.Or(first.Redline.title(), first.Name)
}

// The views are what the template shows. All their text is clean.
type pageView struct {
	Title             string
	Captures, Changes int
	Runs              []run[stepView]
	Muted             []muteView
	Wishes            []muteView
	Field             *picture
}

type stepView struct {
	Class, Name, Time       string
	Headline, Tally         string
	Summary, Note, CutShort string
	IsAlone                 bool
	Rows                    []row
	MinorSummary            string
	Minor                   []minorView
	Overlay                 template.URL
	IgnoredSummary          string
	Ignored                 []row
	Muted                   []string
	Redline                 *redlineView
}

func (s stepView) isUneventful() bool {
	return s.Headline == noChange && s.Note == "" && len(s.Muted) == 0 && s.Redline == nil
}

type minorView struct {
	Title string
	Rows  []row
}

type muteView struct{ Key, Reason, Text string }

// A row is an entry as two columns, each a list of blocks.
type row struct {
	Kind cif.EditKind
	// Heading is set only on the first row under it.
	Heading, Label string
	// Address is the record's, and Link is set if that can be followed.
	Address, Link string
	// Key is set for what is minor or ignored.
	Key           string
	Before, After [][]cif.Span
}

func newStepView(step Step, number int) (s stepView, err error) {
	r := step.Result
	major, minor := byGrade(r)
	s = stepView{
		Class: "quiet", Name: clean(step.Name), Headline: Headline(r), Tally: tally(r),
		Summary: clean(r.Summary), Note: note(r), Rows: rows(major), MinorSummary: minorSummary(minor),
		IgnoredSummary: ignoredSummary(r), Muted: muteNotes(r),
	}
	for _, group := range minor {
		s.Minor = append(s.Minor, minorView{group.title(), rows(group.entries)})
	}
	switch {
	case r.Importance == cif.Minor:
		s.Class = "changed minor"
	case r.Changed:
		s.Class = "changed"
	case r.Type == cif.TypeUnusable:
		s.Class = "unusable"
	}
	if !r.Time.IsZero() {
		s.Time = r.Time.UTC().Format("2 Jan 2006 15:04 MST")
	}
	if r.Diff.Truncated {
		s.CutShort = truncatedNote
	}
	for _, i := range r.Ignored {
		ignored := row{Kind: cif.EditModified, Label: whyIgnored(i.Reason), Key: clean(i.Key)}
		ignored.add("", cif.Edit{Kind: cif.EditModified, Before: i.Before, After: i.After})
		s.Ignored = append(s.Ignored, ignored)
	}
	if step.Redline != nil {
		s.Redline = step.Redline.view(r, number)
	}
	s.Overlay, err = overlay(r.Visual)
	return s, err
}

func muteViews(all []cif.Mute) (mutes, wishes []muteView) {
	for _, m := range all {
		view := muteView{Key: clean(m.Key), Reason: whyIgnored(m.Reason), Text: clean(m.Text)}
		if m.Reason == cif.ReasonMattered {
			wishes = append(wishes, view)
		} else {
			mutes = append(mutes, view)
		}
	}
	return mutes, wishes
}

func rows(shown []entry) (all []row) {
	heading, link := "", ""
	for _, n := range shown {
		next := row{Kind: n.kind, Label: n.label(), Key: n.key}
		if len(n.parts) > 1 {
			next.Label = n.title
		}
		if n.heading != heading {
			next.Heading = cmp.Or(n.heading, elsewhere)
		}
		if n.link != link && n.kind != cif.EditRemoved {
			next.Address, next.Link = n.link, webLink(n.link)
		}
		heading, link = n.heading, n.link
		for _, part := range n.parts {
			next.add(n.partLabel(part), part)
		}
		all = append(all, next)
	}
	return all
}

// add puts an edit's block in the columns. Words are marked only in a modified one.
func (r *row) add(label string, e cif.Edit) {
	var before, after []cif.Span
	if label != "" {
		before, after = []cif.Span{{Text: label + ": "}}, []cif.Span{{Text: label + ": "}}
	}
	switch e.Kind {
	case cif.EditModified:
		for _, span := range spans(e) {
			if span.Kind != cif.EditAdded {
				before = append(before, span)
			}
			if span.Kind != cif.EditRemoved {
				after = append(after, span)
			}
		}
	case cif.EditRemoved:
		before = []cif.Span{{Text: clean(e.Before)}}
	default:
		after = []cif.Span{{Text: clean(e.After)}}
	}
	if before != nil {
		r.Before = append(r.Before, before)
	}
	if after != nil {
		r.After = append(r.After, after)
	}
}

func overlay(visual *cif.PixelResult) (template.URL, error) {
	if visual == nil {
		return "", nil
	}
	img := visual.Overlay()
	if img == nil {
		return "", nil
	}
	var data bytes.Buffer
	err := png.Encode(&data, img)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes())), err
}
