package cif

import "context"

// A page has two sources: the Fetcher and the Renderer. The same page reads
// differently from each, and so it does under other options. A check therefore
// judges the page the way its baseline was made, and only then moves the
// baseline to the source and options that are wanted now. That way a switch
// raises no alert and hides no edit.

// A source is where captures come from.
type source int

const (
	fromFetcher source = iota
	fromRenderer
)

// An observation is a capture, its result, and the state that follows from it.
type observation struct {
	result  Result
	next    State
	capture Capture
}

func (o *observation) usable() bool { return o.result.Type != TypeUnusable }

// examine gets the page from the right source and judges it. It notes in stored
// if the page turns out to need the Renderer.
func (c *check) examine(ctx context.Context, stored *storedTarget) (observation, error) {
	wanted := c.wantedSource(stored)
	current := c.baselineSource(stored.State, wanted)
	if current != wanted {
		return c.switchSource(ctx, stored, current, wanted)
	}

	seen, err := c.observeLikeBaseline(ctx, stored, current)
	if err != nil {
		return observation{}, err
	}
	seen, err = c.moveToTargetOptions(ctx, seen)
	if err != nil {
		return observation{}, err
	}
	if current == fromRenderer || c.Renderer == nil {
		return seen, nil
	}
	switch {
	case needsScripts(seen.result, stored.State):
		return c.fallBackToRenderer(ctx, stored)
	case c.isLargeChange(seen.result):
		return c.confirmInRenderer(ctx, stored, seen), nil
	}
	return seen, nil
}

// wantedSource returns the source that the target should have from now on.
func (c *check) wantedSource(stored *storedTarget) source {
	needsRenderer := c.target.alwaysRendered() || stored.Render
	if c.Fetcher == nil || needsRenderer && c.Renderer != nil {
		return fromRenderer
	}
	return fromFetcher
}

// baselineSource returns the source of the baseline, or fallback if there is no
// baseline or the monitor lacks that source.
func (c *check) baselineSource(s State, fallback source) source {
	switch {
	case !s.hasBaseline():
		return fallback
	case s.rendered && c.Renderer != nil:
		return fromRenderer
	case !s.rendered && c.Fetcher != nil:
		return fromFetcher
	}
	return fallback
}

// needsScripts reports whether a fetched page seems to get its text from scripts.
func needsScripts(r Result, s State) bool {
	neverMatched := r.Fault == FaultNoMatch && !s.hasBaseline()
	return r.Fault == FaultScriptShell || neverMatched
}

func (c *check) isLargeChange(r Result) bool {
	return r.Changed && c.RenderAbove > 0 && r.EstimatedChangePercentage >= c.RenderAbove
}

// switchSource judges the page from the old source, and then takes the new
// baseline from the wanted one.
func (c *check) switchSource(ctx context.Context, stored *storedTarget, old, wanted source) (observation, error) {
	seen, err := c.observeLikeBaseline(ctx, stored, old)
	if err != nil {
		return c.observeAcrossSources(ctx, stored.State, wanted)
	}
	seen, err = c.moveToTargetOptions(ctx, seen)
	if err != nil {
		return observation{}, err
	}
	if old == fromFetcher && needsScripts(seen.result, stored.State) {
		return c.fallBackToRenderer(ctx, stored)
	}
	if !seen.usable() {
		return c.observeAcrossSources(ctx, stored.State, wanted)
	}

	// If the wanted source fails, the next check tries the switch again.
	moved, err := c.observeFrom(ctx, wanted, c.detector, seen.next, Validators{})
	if err == nil && moved.usable() {
		seen.next = moved.next
	}
	return seen, nil
}

// fallBackToRenderer judges a page that is of no use without its scripts, and
// keeps it with the Renderer if that helps.
func (c *check) fallBackToRenderer(ctx context.Context, stored *storedTarget) (observation, error) {
	seen, err := c.observeAcrossSources(ctx, stored.State, fromRenderer)
	if err == nil && seen.usable() {
		stored.Render = true
	}
	return seen, err
}

// confirmInRenderer looks at a large change again in the Renderer. If the page
// is unchanged there, its text has only moved into scripts, and it stays with
// the Renderer. Otherwise the fetched change stands.
func (c *check) confirmInRenderer(ctx context.Context, stored *storedTarget, fetched observation) observation {
	rendered, err := c.observeFrom(ctx, fromRenderer, c.detector, stored.State, Validators{})
	if err != nil || !rendered.usable() || len(rendered.result.Edits) > 0 {
		return fetched
	}
	stored.Render = true
	return rendered
}

// observeAcrossSources judges a capture against a baseline from the other
// source, which has failed. Nothing can show that a difference is due to the
// switch, so it counts as a change, unless the options have changed too.
func (c *check) observeAcrossSources(ctx context.Context, s State, from source) (observation, error) {
	seen, err := c.observeFrom(ctx, from, c.detector, s, Validators{})
	differs := seen.result.Type == TypeRebaselined && len(seen.result.Edits) > 0
	if differs && !c.optionsChanged() {
		seen.result.Changed = true
		seen.result.Type = TypeContentChange
	}
	return seen, err
}

// observeLikeBaseline judges the page by the options of its baseline. The
// request is conditional only if nothing needs the body.
func (c *check) observeLikeBaseline(ctx context.Context, stored *storedTarget, from source) (observation, error) {
	mustBeReadAnew := c.optionsChanged() || !c.detector.readsAlike(stored.State)
	var validators Validators
	if !mustBeReadAnew && !c.archiveIsBehind(stored) {
		validators = stored.validatorsFor(c.target)
	}
	c.conditional = validators != Validators{}
	return c.observeFrom(ctx, from, c.baselineDetector, stored.State, validators)
}

func (c *check) observeFrom(ctx context.Context, from source, det *Detector, s State, v Validators) (observation, error) {
	result, next, capture, err := c.observe(ctx, det, s, from == fromRenderer, v)
	return observation{result, next, capture}, err
}

// detectorOfBaseline returns a detector that watches the part of the page that
// the baseline of s holds. That is the target's own, unless its options have changed.
func (c *check) detectorOfBaseline(s State) *Detector {
	if !s.hasBaseline() {
		return c.detector
	}
	old, err := c.compile(*s.opts)
	if err != nil || old.selectsAlike(c.detector) {
		return c.detector
	}
	return old
}

// optionsChanged reports whether the target watches another part of the page
// than its baseline holds.
func (c *check) optionsChanged() bool { return c.baselineDetector != c.detector }

// moveToTargetOptions reads a capture that was judged by the baseline's options
// again by the target's, if those differ. A change that was found stands, even
// if the new options cannot read the page.
func (c *check) moveToTargetOptions(ctx context.Context, seen observation) (observation, error) {
	if !c.optionsChanged() {
		return seen, nil
	}
	result, next, err := c.detector.Detect(ctx, seen.next, seen.capture)
	if !seen.result.Changed {
		return observation{result, next, seen.capture}, err
	}
	if err == nil && result.Type != TypeUnusable {
		seen.next = next
	}
	return seen, nil
}
