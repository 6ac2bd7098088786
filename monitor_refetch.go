package cif

import (
	"cmp"
	"context"
	"slices"

	"github.com/cif/cif/internal/engine"
)

// Refetches only add evidence. A check holds its edits back while it learns from
// all its captures, and then judges each of them again. It reports the one with
// the most news, so a stale copy among them hides nothing.

// defaultRefetches is the fewest that can mute words which differ on every
// request. One pair of fetches may have an edit between them.
const defaultRefetches = 2

// refetches returns how often the check may fetch again.
func (c *check) refetches() int {
	if !c.target.isRepeatable() {
		return 0
	}
	return max(cmp.Or(c.Refetches, defaultRefetches), 0)
}

// observe captures the page and judges it, fetching again as Refetches says.
// With an error it returns only the capture, if there is one.
func (c *check) observe(ctx context.Context, from source, det *Detector, s State, v Validators) (observation, error) {
	render := from == fromRenderer
	first, err := c.fetch(ctx, det, s, Request{URL: c.target.URL, Validators: v}, render, false)
	if err != nil {
		return observation{capture: first.capture, isUnreadable: first.isUnreadable}, err
	}
	seen := first.conclude()
	if !seen.usable() {
		return seen, nil
	}
	c.validators = first.validators
	series := refetching{check: c, det: det, render: render}
	switch {
	case first.renews(): // a repeat would become the baseline, and hide what it adds
		seen.reportDifference()
	case !c.target.isRepeatable():
		if unmuted, found := unmuteWords(s, seen.result.Ignored); found {
			first.pending = det.compare(unmuted, first.doc)
			seen = first.conclude()
		}
	case c.refetches() == 0 || seen.next.known.Feed: // a feed learns nothing from them
	case !s.hasBaseline():
		seen = series.learnBaseline(ctx, seen)
	case s.outdated(): // only this capture is read as the baseline was, so its verdict stands
	case first.isInDoubt(seen.result):
		seen = series.reconsider(ctx, s, first, seen)
	}
	return seen, nil
}

// rebaseline takes a new baseline from a source, for a page that has just been judged.
func (c *check) rebaseline(ctx context.Context, from source, s State) (observation, error) {
	series := refetching{check: c, det: c.detector, render: from == fromRenderer}
	first, err := c.fetch(ctx, c.detector, s, Request{URL: c.target.URL}, series.render, false)
	if err != nil {
		return observation{}, err
	}
	seen := first.conclude()
	if !seen.usable() {
		return seen, nil
	}
	c.validators = first.validators
	if seen.next.known.Feed {
		return seen, nil
	}
	return series.learnBaseline(ctx, seen), nil
}

// auditEvery is how many checks apart a monitor sees whether what it has muted
// still varies by request.
const auditEvery = 8

// isInDoubt reports whether more fetches may change what a result says, or what is muted.
func (f *fetch) isInDoubt(r Result) bool {
	if len(newlyMutedEdits(r)) > 0 {
		return true
	}
	if r.Changed {
		// A new price or availability in the same place is never muted.
		return !slices.ContainsFunc(f.comparison.Edits, func(e engine.Edit) bool { return e.Protected && e.Kind == engine.Modified })
	}
	learned := func(i Ignored) bool {
		return i.Reason == ReasonCyclic || i.Reason == ReasonChaotic || i.Reason == ReasonOrder || i.Reason == ReasonVisualNoise
	}
	return slices.ContainsFunc(r.Ignored, learned) && f.state.known.Visits()%auditEvery == 0
}

// newlyMutedEdits returns the edits whose like will be ignored from now on, for
// being new on every visit.
func newlyMutedEdits(r Result) (edits []Ignored) {
	isMuted := map[string]bool{}
	for _, m := range r.Muted {
		if m.Reason == ReasonChaotic {
			isMuted[m.Key] = true
		}
	}
	for _, e := range r.Edits {
		if isMuted[e.Key] {
			edits = append(edits, e.ignoredAs(ReasonChaotic))
		}
	}
	return edits
}

// A refetching is the fetches of a check that follow its first.
type refetching struct {
	*check
	det    *Detector
	render bool
}

// again fetches the page once more. It returns nil if that gives no usable capture.
func (f refetching) again(ctx context.Context, s State) *fetch {
	next, err := f.fetch(ctx, f.det, s, Request{URL: f.target.URL}, f.render, true)
	if err != nil {
		f.logSetback(ctx, "refetch failed", err)
		return nil
	}
	if next.comparison == nil {
		return nil
	}
	return next
}

// learnBaseline learns from repeats of a capture that has become the baseline.
func (f refetching) learnBaseline(ctx context.Context, seen observation) observation {
	for range f.refetches() {
		repeat := f.again(ctx, seen.next)
		if repeat == nil {
			break
		}
		_, seen.next = repeat.finish(adopt)
		seen.capture, f.validators = repeat.capture, repeat.validators
	}
	seen.result.setHashes(seen.next.contentHash, seen.next.stableHash)
	seen.result.Muted = seen.next.Muted()
	return seen
}

// reconsider learns from repeats of a capture, and judges them all by that. If
// there is no repeat to be had, the first judgement stands, but mutes no words.
func (f refetching) reconsider(ctx context.Context, s State, first *fetch, judged observation) observation {
	held, learned := f.det.compare(s, first.doc).finish(wait)
	fetches, ignored, omitted := []*fetch{first}, held.Ignored, held.IgnoredOmitted
	for range f.refetches() {
		repeat := f.again(ctx, learned)
		if repeat == nil {
			break
		}
		held, learned = repeat.finish(wait)
		fetches, ignored, omitted = append(fetches, repeat), append(ignored, held.Ignored...), omitted+held.IgnoredOmitted
	}
	if len(fetches) == 1 {
		judged.next, _ = unmuteWords(judged.next, newlyMutedEdits(judged.result))
		judged.result.Muted = judged.next.mutedSince(s)
		return judged
	}
	best := f.mostNews(ctx, learned, fetches)
	seen := best.conclude()
	f.validators = best.validators
	r := &seen.result
	r.Muted = seen.next.mutedSince(s)
	r.IgnoredOmitted += omitted
	r.setIgnored(settleHeld(ignored, r, seen.next), f.det.normalizer.limits.MaxDiffBytes)
	return seen
}

// mostNews judges the captures again, and returns the one with the most edits that
// the caller has never been shown. Of equals it takes the first, unless the last
// has the same edits.
func (f refetching) mostNews(ctx context.Context, learned State, fetches []*fetch) *fetch {
	last := f.review(ctx, learned, fetches[len(fetches)-1])
	best := last
	for _, earlier := range slices.Backward(fetches[:len(fetches)-1]) {
		other := f.review(ctx, learned, earlier)
		if other == nil || other.isLike(last) {
			continue
		}
		inText := compareNews(other.comparison, best.comparison)
		if cmp.Or(inText, cmp.Compare(other.pictureNews(), best.pictureNews())) >= 0 {
			best = other
		}
	}
	return best
}

// review compares a capture of this check with what all of them have taught. It
// returns nil if the capture has no body to read.
func (f refetching) review(ctx context.Context, learned State, old *fetch) *fetch {
	doc := old.doc
	wasNotRead := old.state.saw(doc)
	if wasNotRead && old.state.body != learned.body {
		if old.capture.Status == statusNotModified {
			return nil
		}
		var err error
		doc, err = f.det.readInGrace(ctx, learned, &old.capture)
		if err != nil {
			return nil
		}
	}
	again := *doc
	again.review = true
	return &fetch{pending: f.det.compareText(learned, &again), capture: old.capture, validators: old.validators}
}

// isLike reports whether two captures would give the same report.
func (f *fetch) isLike(other *fetch) bool {
	return sameEdits(f.comparison, other.comparison) && f.pictureNews() == other.pictureNews()
}

func sameEdits(a, b *engine.Comparison) bool {
	return slices.EqualFunc(a.Edits, b.Edits, func(x, y engine.Edit) bool {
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
func settleHeld(held []Ignored, r *Result, s State) (all []Ignored) {
	type difference struct{ before, after string }
	listed := map[difference]bool{}
	for _, e := range r.Edits {
		listed[difference{e.Before, e.After}] = true
	}
	for _, i := range r.Ignored {
		listed[difference{i.Before, i.After}] = true
	}
	reasons := map[string]Reason{}
	for _, m := range s.Muted() {
		reasons[m.Key] = m.Reason
	}
	for _, i := range held {
		wasHeld := i.Reason == ReasonBelowThreshold
		if listed[difference{i.Before, i.After}] || wasHeld && i.Key == "" {
			continue
		}
		listed[difference{i.Before, i.After}] = true
		switch {
		case wasHeld && i.Before == i.After:
			i.Reason = ReasonOrder
		case wasHeld:
			i.Reason = cmp.Or(reasons[i.Key], ReasonCyclic)
		}
		all = append(all, i)
	}
	return append(all, r.Ignored...)
}
