package main

import (
	"context"
	"slices"
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/sections"
)

// A history is a series of HTML pages that is watched whole.
type history struct {
	site
	*eval.Series
}

// loadCorpus returns the histories in a folder, and the first and the last page of
// each that has labels for its blocks.
func loadCorpus(folder string) (histories []history, pages []labelledPage, err error) {
	paths, err := eval.Find(folder)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range paths {
		series, err := eval.Load(path)
		if err != nil {
			return nil, nil, err
		}
		first := series.Snapshots[0].Capture
		if series.Selector.Expr != "" || readHTML(first) == nil {
			continue
		}
		if strings.HasSuffix(series.Name, "-planted") { // its noise stands in the core on purpose
			continue
		}
		h := history{siteOf(first.URL), series}
		histories, pages = append(histories, h), slices.Concat(pages, h.labelledPages(), h.editedPages())
	}
	return histories, pages, nil
}

func (h history) labelledPages() (pages []labelledPage) {
	marked := slices.DeleteFunc(slices.Clone(h.Snapshots), func(s eval.Snapshot) bool { return s.ContentFrom == "" })
	if len(marked) == 0 {
		return nil
	}
	for _, s := range []eval.Snapshot{marked[0], marked[len(marked)-1]} {
		p := readHTML(s.Capture)
		if p == nil {
			continue
		}
		if labels := labelByRange(p, s.Truth); labels != nil {
			pages = append(pages, labelledPage{h.site, p, labels})
		}
	}
	return pages
}

// editedPages returns the pages on which blocks came or went, with labels for those alone.
func (h history) editedPages() (pages []labelledPage) {
	var last *page.Page
	for _, s := range h.Snapshots {
		now := readHTML(s.Capture)
		if now == nil || s.Label == eval.LabelUnusable {
			continue
		}
		if last != nil {
			for _, sides := range [][2]*page.Page{{last, now}, {now, last}} {
				if labels := labelByEdit(sides[0], sides[1], s.Truth); labels != nil {
					pages = append(pages, labelledPage{h.site, sides[0], labels})
				}
			}
		}
		last = now
	}
	return pages
}

// A step is an alert, and whether its label says that it mattered.
type step struct {
	site
	name     string
	mattered bool
	edits    []edit.Edit
}

// replayAll returns the alerts of the histories, each read by a model that has not seen its site.
func replayAll(histories []history, unseen [folds]*grade.Model) (steps []step, err error) {
	judge := engine.New(engine.Options{
		Model: engine.TokenModel{}, Params: sections.Params(*cif.DefaultLearning()), KeepText: true,
		Edits: edit.Options{Weights: &grade.Fitted.Weights}, // which only say what lists may be muted
	})
	for _, h := range histories {
		known := &memory.Knowledge{}
		for _, s := range h.Snapshots {
			if s.Label == eval.LabelUnusable {
				continue
			}
			doc, err := document.Read(context.Background(), sourceOf(s.Capture), &unlimited, unseen[h.fold()])
			if err != nil {
				return nil, err
			}
			c := judge.Compare(known, engine.Visit{Document: doc, At: s.Capture.Time})
			if c.Alerts && (s.Label == eval.LabelSame || s.Label == eval.LabelChanged) {
				steps = append(steps, step{h.site, h.Name + "/" + s.Name, s.Label == eval.LabelChanged, labelled(c.Edits, s.Truth)})
			}
			known, _ = c.Learn(c.Outcome())
		}
	}
	return steps, nil
}

// labelled returns the edits that the labels name, or all if they name none.
func labelled(edits []edit.Edit, truth eval.Truth) (named []edit.Edit) {
	for _, e := range edits {
		if isNamed(e.Before+e.After, truth) {
			named = append(named, e)
		}
	}
	if named == nil {
		return edits
	}
	return named
}
