package eval

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/jq"
	"github.com/cif/cif/pdf"
	"github.com/cif/cif/xpath"
)

// A Method is a way to detect changes.
type Method struct {
	Name string
	// Run returns a result for each snapshot. It must be safe for concurrent use.
	Run func(ctx context.Context, s *Series) ([]cif.Result, error)
}

// Detector returns a detector for the series, with the engines for XPath, jq,
// feeds and PDF.
func (s *Series) Detector(base cif.Options) (*cif.Detector, error) {
	return cif.NewDetector(s.Options(base), xpath.Engine{}, jq.Engine{}, feed.Engine{}, pdf.Engine{})
}

// CIF returns the method that runs a [cif.Detector] with the given options.
func CIF(name string, opts cif.Options) Method {
	return Method{name, func(ctx context.Context, s *Series) ([]cif.Result, error) {
		det, err := s.Detector(opts)
		if err != nil {
			return nil, err
		}
		var state cif.State
		results := make([]cif.Result, len(s.Snapshots))
		for i, snapshot := range s.Snapshots {
			results[i], state, err = det.Detect(ctx, state, snapshot.Capture)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", snapshot.Name, err)
			}
		}
		return results, nil
	}}
}

// Baselines returns the methods to compare with: any difference in the bytes,
// any difference in the visible text, and the section model.
func Baselines() []Method {
	return []Method{
		naive("raw bytes", func(a, b cif.Capture, _ cif.Diff) bool { return !bytes.Equal(a.Body, b.Body) }),
		naive("visible text", func(_, _ cif.Capture, d cif.Diff) bool {
			return len(d.Added)+len(d.Removed)+len(d.Changed)+len(d.Moved) > 0
		}),
		CIF("section model", cif.Options{Model: cif.ModelSection}),
	}
}

// naive returns a method that compares each capture with the last one that had
// a good status, learns nothing, and shows all text that differs.
func naive(name string, differs func(a, b cif.Capture, d cif.Diff) bool) Method {
	return Method{name, func(ctx context.Context, s *Series) ([]cif.Result, error) {
		// With no history the section model mutes nothing, and it knows no forms.
		det, err := s.Detector(cif.Options{Model: cif.ModelSection, Scope: cif.ScopePage})
		if err != nil {
			return nil, err
		}
		results := slices.Repeat([]cif.Result{{Type: cif.TypeUnusable}}, len(s.Snapshots))
		var last cif.Capture
		var lastDoc *cif.Document
		for i, snapshot := range s.Snapshots {
			doc, err := det.Normalize(ctx, snapshot.Capture)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", snapshot.Name, err)
			}
			if fault, _ := doc.Fault(); fault == cif.FaultStatus {
				continue
			}
			results[i].Type = cif.TypeInitial
			if lastDoc != nil {
				results[i] = cif.BlockDiff(lastDoc, doc)
				results[i].Importance = "" // these methods have no grades
				results[i].Diff = everything(results[i])
				results[i].Changed = differs(last, snapshot.Capture, results[i].Diff)
			}
			last, lastDoc = snapshot.Capture, doc
		}
		return results, nil
	}}
}

// everything is a result's diff with the text that it ignored.
func everything(r cif.Result) cif.Diff {
	for _, i := range r.Ignored {
		if i.Before != i.After {
			r.Diff.Changed = append(r.Diff.Changed, cif.Change{Before: i.Before, After: i.After})
		}
	}
	return r.Diff
}
