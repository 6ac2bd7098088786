package monitor

import (
	"cmp"
	"context"
	"slices"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/memory"
)

// Refetches only add evidence. A check holds its edits back while it learns from
// all its captures, and then judges each of them again. It reports the one with
// the most news, so a stale copy among them hides nothing.

// defaultRefetches is the fewest that can mute words which differ on every
// request. One pair of fetches may have an edit between them.
const defaultRefetches = 2

// refetches returns how often the check may fetch again.
func (c *Examination) refetches() int {
	if !c.Repeatable {
		return 0
	}
	return max(cmp.Or(c.Refetches, defaultRefetches), 0)
}

// observe captures the page and judges it, fetching again as Refetches says.
// With an error it returns only the capture, if there is one.
func (c *Examination) observe(ctx context.Context, from source, det *detect.Detector, s detect.State, v detect.Validators) (Observation, error) {
	render := from == fromRenderer
	first, err := c.fetch(ctx, det, s, Request{Validators: v}, render, false)
	if err != nil {
		return Observation{Capture: first.capture, isUnreadable: first.isUnreadable}, err
	}
	seen := first.conclude()
	if !seen.Usable() {
		return seen, nil
	}
	c.validators = first.validators
	series := refetching{Examination: c, det: det, render: render}
	switch {
	case first.Renews(): // a repeat would become the baseline, and hide what it adds
		seen.reportDifference()
	case !c.Repeatable:
		if unmuted, found := unmuteWords(s, seen.Result.Ignored); found {
			first.Pending = det.Compare(unmuted, first.Doc)
			seen = first.conclude()
		}
	case c.refetches() == 0 || seen.Next.Known.Feed: // a feed learns nothing from them
	case len(seen.Result.Edits) > memory.MostLearned: // too large for noise, and to hold three times
	case !s.HasBaseline():
		seen = series.learnBaseline(ctx, seen)
	case s.Outdated(): // a refetch would be compared with the new reading, so this verdict stands
	case first.isInDoubt(seen.Result):
		seen = series.reconsider(ctx, s, first, seen)
	}
	return seen, nil
}

// rebaseline takes a new baseline from a source, for a page that has just been judged.
func (c *Examination) rebaseline(ctx context.Context, from source, s detect.State) (Observation, error) {
	series := refetching{Examination: c, det: c.Detector, render: from == fromRenderer}
	first, err := c.fetch(ctx, c.Detector, s, Request{}, series.render, false)
	if err != nil {
		return Observation{}, err
	}
	seen := first.conclude()
	if !seen.Usable() {
		return seen, nil
	}
	c.validators = first.validators
	if seen.Next.Known.Feed {
		return seen, nil
	}
	return series.learnBaseline(ctx, seen), nil
}

// auditEvery is how many checks apart a monitor sees whether what it has muted
// still varies by request.
const auditEvery = 8

// isInDoubt reports whether more fetches may change what a result says, or what is muted.
func (f *fetch) isInDoubt(r detect.Result) bool {
	if len(newlyMutedEdits(r)) > 0 {
		return true
	}
	if r.Changed {
		// A new price or availability in the same place is never muted.
		return !slices.ContainsFunc(f.Comparison.Edits, func(e edit.Edit) bool { return e.Protected && e.Kind == edit.Modified })
	}
	learned := func(i detect.Ignored) bool {
		return i.Reason == detect.ReasonCyclic || i.Reason == detect.ReasonChaotic || i.Reason == detect.ReasonOrder || i.Reason == detect.ReasonVisualNoise
	}
	isUnproven := func(i detect.Ignored) bool { return f.State.Known.MutesUnprovenWords(detect.ParseKey(i.Key)) }
	return slices.ContainsFunc(r.Ignored, isUnproven) || slices.ContainsFunc(r.Ignored, learned) && f.State.Known.Visits%auditEvery == 0
}

// newlyMutedEdits returns the edits whose like will be ignored from now on, for
// being new on every visit.
func newlyMutedEdits(r detect.Result) (edits []detect.Ignored) {
	isMuted := map[string]bool{}
	for _, m := range r.Muted {
		if m.Reason == detect.ReasonChaotic {
			isMuted[m.Key] = true
		}
	}
	for _, e := range r.Edits {
		if isMuted[detect.FormatKey(e.Key)] {
			edits = append(edits, e.IgnoredAs(detect.ReasonChaotic))
		}
	}
	return edits
}

// A refetching is the fetches of a check that follow its first.
type refetching struct {
	*Examination
	det    *detect.Detector
	render bool
}

// again fetches the page once more. It returns nil if that gives no usable capture.
func (f refetching) again(ctx context.Context, s detect.State) *fetch {
	next, err := f.fetch(ctx, f.det, s, Request{}, f.render, true)
	if err != nil {
		f.Setback(ctx, "refetch failed", err)
		return nil
	}
	if next.Comparison == nil {
		return nil
	}
	return next
}

// learnBaseline learns from repeats of a capture that has become the baseline.
func (f refetching) learnBaseline(ctx context.Context, seen Observation) Observation {
	for range f.refetches() {
		repeat := f.again(ctx, seen.Next)
		if repeat == nil {
			break
		}
		_, seen.Next = repeat.Finish(detect.Adopt)
		seen.Capture, f.validators = repeat.capture, repeat.validators
	}
	seen.Result.SetHashes(seen.Next)
	seen.Result.Muted = seen.Next.Muted()
	return seen
}

// reconsider learns from repeats of a capture, and judges them all by that. If
// there is no repeat to be had, the first judgement stands, but mutes no words.
func (f refetching) reconsider(ctx context.Context, s detect.State, first *fetch, judged Observation) Observation {
	first.Comparison = nil // it has served, and is most of a fetch's memory
	held, learned := f.det.Compare(s, first.Doc).Finish(detect.Wait)
	fetches, ignored := []*fetch{first}, held.Ignored
	for range f.refetches() {
		repeat := f.again(ctx, learned)
		if repeat == nil {
			break
		}
		held, learned = repeat.Finish(detect.Wait)
		repeat.Comparison = nil
		fetches, ignored = append(fetches, repeat), append(ignored, held.Ignored...)
	}
	if len(fetches) == 1 {
		judged.Next, _ = unmuteWords(judged.Next, newlyMutedEdits(judged.Result))
		judged.Result.Muted = judged.Next.MutedSince(s)
		return judged
	}
	best := f.mostNews(ctx, learned, fetches)
	seen := best.conclude()
	f.validators = best.validators
	r := &seen.Result
	r.Muted = seen.Next.MutedSince(s)
	r.Ignored = settleHeld(ignored, r, seen.Next)
	return seen
}

// mostNews judges the captures again, and returns the one with the most edits that
// the caller has never been shown. Of equals it takes the first, unless the last
// has the same edits.
func (f refetching) mostNews(ctx context.Context, learned detect.State, fetches []*fetch) *fetch {
	last := f.review(ctx, learned, fetches[len(fetches)-1])
	best := last
	for _, earlier := range slices.Backward(fetches[:len(fetches)-1]) {
		other := f.review(ctx, learned, earlier)
		if other == nil || other.isLike(last) {
			continue
		}
		inText := compareNews(other.Comparison, best.Comparison)
		if cmp.Or(inText, cmp.Compare(other.PictureNews(), best.PictureNews())) >= 0 {
			best = other
		}
	}
	return best
}

// review compares a capture of this check with what all of them have taught. It
// returns nil if the capture has no body to read.
func (f refetching) review(ctx context.Context, learned detect.State, old *fetch) *fetch {
	doc := old.Doc
	if old.NeedsReading(learned) {
		if old.capture.Status == detect.StatusNotModified {
			return nil
		}
		var err error
		doc, err = readInGrace(ctx, f.det, learned, &old.capture)
		if err != nil {
			return nil
		}
	}
	return &fetch{Pending: f.det.Review(learned, doc), capture: old.capture, validators: old.validators}
}

// isLike reports whether two captures would give the same report.
func (f *fetch) isLike(other *fetch) bool {
	return sameEdits(f.Comparison, other.Comparison) && f.PictureNews() == other.PictureNews()
}

func sameEdits(a, b *engine.Comparison) bool {
	return slices.EqualFunc(a.Edits, b.Edits, func(x, y edit.Edit) bool {
		return x.Kind == y.Kind && x.Before == y.Before && x.After == y.After
	})
}

func compareNews(a, b *engine.Comparison) int {
	novel := func(c *engine.Comparison) (count int) {
		for _, e := range c.Edits {
			if e.Novel {
				count++
			}
		}
		return count
	}
	return cmp.Or(cmp.Compare(novel(a), novel(b)), cmp.Compare(len(a.Edits), len(b.Edits)))
}

// settleHeld returns all that a check ignored, each thing once. An edit that was
// held back and is not in the result gets the reason that the repeats gave it.
func settleHeld(held []detect.Ignored, r *detect.Result, s detect.State) (all []detect.Ignored) {
	type difference struct{ before, after string }
	listed := map[difference]bool{}
	for _, e := range r.Edits {
		listed[difference{e.Before, e.After}] = true
	}
	for _, i := range r.Ignored {
		listed[difference{i.Before, i.After}] = true
	}
	reasons := map[string]detect.Reason{}
	for _, m := range s.Muted() {
		reasons[m.Key] = m.Reason
	}
	for _, i := range held {
		wasHeld := i.Reason == detect.ReasonBelowThreshold
		if listed[difference{i.Before, i.After}] || wasHeld && i.Key == "" {
			continue
		}
		listed[difference{i.Before, i.After}] = true
		switch {
		case wasHeld && i.Before == i.After:
			i.Reason = detect.ReasonOrder
		case wasHeld:
			i.Reason = cmp.Or(reasons[i.Key], detect.ReasonCyclic)
		}
		all = append(all, i)
	}
	return append(all, r.Ignored...)
}
