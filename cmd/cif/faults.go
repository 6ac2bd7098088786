package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/inert"
)

// A faultList gathers the steps that a method gets wrong.
type faultList struct {
	mu sync.Mutex
	// bySeries holds the lines of each series as one text.
	bySeries []string
}

// watch returns a method that does what m does, and adds its faults to the list.
func (l *faultList) watch(m eval.Method) eval.Method {
	return eval.Method{Name: m.Name, Run: func(ctx context.Context, s *eval.Series) ([]cif.Result, error) {
		results, err := m.Run(ctx, s)
		if err != nil || len(results) != len(s.Snapshots) {
			return results, err // Evaluate reports either
		}
		var lines strings.Builder
		for i, step := range s.Snapshots {
			if fault := new(eval.Counts).Add(step.Truth, results[i]); fault != "" {
				fmt.Fprintf(&lines, "%s/%s: %s%s\n", s.Name, step.Name, fault, particulars(step.Truth, results[i]))
			}
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.bySeries = append(l.bySeries, lines.String())
		return results, nil
	}}
}

// particulars says what the detector told, and what the label wants shown.
func particulars(t eval.Truth, r cif.Result) (text string) {
	if r.Importance == cif.Minor {
		text += " (minor)"
	}
	if r.Changed && r.Headline != "" {
		text += fmt.Sprintf("; said %q", r.Headline)
	}
	if wanted := slices.Concat(t.Removed, t.Added); len(wanted) > 0 {
		text += fmt.Sprintf("; the edit is %.80q", wanted)
	}
	return text
}

func (l *faultList) print(w io.Writer) {
	slices.Sort(l.bySeries)
	fmt.Fprint(w, inert.Lines(strings.Join(l.bySeries, "")))
}
