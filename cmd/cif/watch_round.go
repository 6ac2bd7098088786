package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/redact"
	"github.com/cif/cif/internal/targetfile"
	"github.com/cif/cif/report"
	"github.com/cif/cif/site"
)

// A watcher holds what all jobs share.
type watcher struct {
	*console
	folder   *folder
	fetcher  cif.Fetcher
	renderer cif.Renderer
	archiver cif.Archiver
	delay    time.Duration
}

// run checks a job's pages in one round, and each of its sites in another.
func (w *watcher) run(ctx context.Context, j *job) error {
	unlock, err := w.folder.takeTurn(ctx, j.entries)
	if errors.Is(err, errAlreadyWaiting) {
		w.tell(err.Error() + "\n")
		return nil
	}
	if err != nil {
		return err
	}
	defer unlock()

	m := &cif.Monitor{
		Fetcher: w.fetcher, Renderer: w.renderer, Archiver: w.archiver,
		Store: w.folder.monitor.Store, Notifier: j.notifier, Engines: engines(),
	}
	var pages []cif.Target
	var sites []site.Site
	var failures []error
	for _, entry := range j.entries {
		target, err := targetfile.Expand(entry.Target, os.LookupEnv)
		switch {
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", nameOf(target), err))
		case entry.Site:
			sites = append(sites, site.Site{Target: target, Include: entry.Include, Exclude: entry.Exclude, MaxPages: entry.MaxPages})
		default:
			pages = append(pages, target)
		}
	}
	if len(pages) > 0 {
		t := tally{watcher: w, total: len(pages)}
		failures = append(failures, t.finish(m.Round(ctx, pages, t.options(ctx))))
	}
	for _, s := range sites {
		t := tally{watcher: w, site: cif.Target{ID: s.Target.ID, URL: s.Target.URL}}
		failures = append(failures, t.finish(site.Check(ctx, m, s, t.options(ctx))))
	}
	return withAdvice(errors.Join(failures...))
}

func keyOf(t cif.Target) string { return cmp.Or(t.ID, t.URL) }

func nameOf(t cif.Target) string { return redact.Text(keyOf(t)) }

// tell writes to standard error if a person is looking, in place of the last line of progress.
func (c *console) tell(text string) {
	if isTerminal(c.err) {
		fmt.Fprint(c.err, "\r\x1b[K", text)
	}
}

// A clearingWriter wipes the line of progress before an alert is printed.
type clearingWriter struct{ *console }

func (w clearingWriter) Write(p []byte) (int, error) {
	w.tell("")
	return w.out.Write(p)
}

// A tally follows one round.
type tally struct {
	*watcher
	// site is zero for a round of single pages, and total for that of a site.
	site  cif.Target
	total int

	checked, fresh, changed, failed int
	// failures are those that the round does not return itself.
	failures []error
}

func (t *tally) options(ctx context.Context) cif.RoundOptions {
	return cif.RoundOptions{Delay: t.delay, Progress: func(page cif.Target, r cif.Result, err error) {
		t.count(r)
		if r.Type == cif.TypeUnusable && err == nil {
			t.failures = append(t.failures, fmt.Errorf("%s: %s", nameOf(page), report.Headline(r)))
		}
		if r.Changed {
			t.failures = append(t.failures, t.folder.keepEdits(ctx, page, t.site, r.DiffEdits))
		}
	}}
}

func (t *tally) count(r cif.Result) {
	t.checked++
	switch {
	case r.Changed:
		t.changed++
	case r.Type == cif.TypeInitial:
		t.fresh++
	case r.Type == cif.TypeUnusable || r.Type == "":
		t.failed++
	}
	progress := fmt.Sprintf("Checked %d", t.checked)
	if t.total > 0 {
		progress += fmt.Sprintf(" of %d", t.total)
	}
	t.tell(progress)
}

// finish sums the round up, and returns all that went wrong in it.
func (t *tally) finish(err error) error {
	t.tell(fmt.Sprintf("Checked %d: %d new, %d changed, %d failed\n", t.checked, t.fresh, t.changed, t.failed))
	return errors.Join(append(t.failures, err)...)
}
