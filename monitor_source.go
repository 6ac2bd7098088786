package cif

import "context"

// A page has two sources: the Fetcher and the Renderer. The same page reads
// differently from each, and so it does under other options. A check therefore
// judges the page the way its baseline was made, and only then moves the
// baseline to the source and options that are wanted now. That way a switch
// raises no alert and hides no edit. If the old way cannot judge the page, any
// difference in the text is a change.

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
	// isNewVersion says that a change was accepted, if only one that fails a condition.
	isNewVersion bool
	// isUnreadable goes with an error, and says that it is that of reading the capture.
	isUnreadable bool
}

func (o *observation) usable() bool { return o.result.Type != TypeUnusable }

// reportDifference makes a change of a new baseline whose text differs from the
// old one. Nothing has shown that the difference is due to the new way of reading.
func (o *observation) reportDifference() {
	r := &o.result
	if r.Type == TypeRebaselined && len(r.Edits) > 0 {
		r.Changed, r.Type, r.Importance = true, TypeContentChange, Major
		r.Detail = "the page could not be read as before, so another selector, scope or source may have caused part of this"
	}
}

// examine gets the page from the right source and judges it. It notes in stored
// if the page turns out to need the Renderer.
func (c *check) examine(ctx context.Context, stored *storedTarget) (_ observation, err error) {
	defer catchPanic(&err)
	c.baselineDetector = c.detectorOfBaseline(stored.State)
	wanted := c.wantedSource(stored)
	current := c.baselineSource(stored.State, wanted)
	switch {
	case !c.target.isRepeatable() && (current != wanted || stored.isTryingRenderer()):
		return c.switchSourceAtOnce(ctx, stored, wanted)
	case current != wanted:
		return c.switchSource(ctx, stored, current, wanted)
	}

	seen, err := c.observeLikeBaseline(ctx, stored, current)
	switch {
	case !c.optionsChanged():
	case seen.isUnreadable || err == nil && !seen.usable():
		seen, err = c.judgeByTargetOptions(ctx, stored.State, seen.capture)
		seen.reportDifference()
	case err == nil:
		seen, err = c.moveToTargetOptions(ctx, seen)
	}
	if err != nil {
		return seen, err
	}
	if current == fromRenderer || c.Renderer == nil {
		return seen, nil
	}
	switch {
	case needsScripts(seen.result, stored.State) && !c.target.isRepeatable():
		stored.Render = true // for the next check
	case needsScripts(seen.result, stored.State):
		return c.fallBackToRenderer(ctx, stored)
	case c.isLargeChange(seen.result):
		return c.confirmInRenderer(ctx, stored, seen), nil
	}
	return seen, nil
}

// wantedSource returns the source that the target should have from now on.
func (c *check) wantedSource(stored *storedTarget) source {
	needsBothAtOnce := c.target.Options.Visual != "" && !c.target.isRepeatable() // the page and its screenshot
	needsRenderer := c.target.alwaysRendered() || stored.Render || needsBothAtOnce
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
	if old == fromFetcher && needsScripts(seen.result, stored.State) {
		return c.fallBackToRenderer(ctx, stored)
	}
	if err != nil || !seen.usable() {
		return c.observe(ctx, wanted, c.detector, stored.State, Validators{})
	}

	// If the wanted source fails, the next check tries the switch again.
	moved, err := c.rebaseline(ctx, wanted, seen.next)
	switch {
	case err == nil && moved.usable():
		seen.next = moved.next
	case c.optionsChanged() && !seen.result.Changed: // what is wanted now is not being watched
		return moved, err
	case err != nil:
		c.logSetback(ctx, "source not switched", err)
	}
	return seen, nil
}

// switchSourceAtOnce spends a check's only request on the wanted source. If the
// Renderer was on trial and does not help, the next check goes back to the Fetcher.
func (c *check) switchSourceAtOnce(ctx context.Context, stored *storedTarget, wanted source) (observation, error) {
	seen, err := c.observe(ctx, wanted, c.detector, stored.State, Validators{})
	if stored.isTryingRenderer() && (err != nil || !seen.usable()) {
		stored.Render = false
	}
	return seen, err
}

// isTryingRenderer reports whether the page seems to need a browser, and has yet
// to get a baseline from one.
func (s *storedTarget) isTryingRenderer() bool { return s.Render && !s.State.rendered }

// fallBackToRenderer judges a page that is of no use without its scripts, and
// keeps it with the Renderer if that helps.
func (c *check) fallBackToRenderer(ctx context.Context, stored *storedTarget) (observation, error) {
	seen, err := c.observe(ctx, fromRenderer, c.detector, stored.State, Validators{})
	if err == nil && seen.usable() {
		stored.Render = true
	}
	return seen, err
}

// confirmInRenderer looks at a large change again in the Renderer. If the page
// is unchanged there, its text has only moved into scripts, and it stays with
// the Renderer. Otherwise the fetched change stands.
func (c *check) confirmInRenderer(ctx context.Context, stored *storedTarget, fetched observation) observation {
	rendered, err := c.observe(ctx, fromRenderer, c.detector, stored.State, Validators{})
	if err != nil || !rendered.usable() || len(rendered.result.Edits) > 0 {
		return fetched
	}
	stored.Render = true
	return rendered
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
	return c.observe(ctx, from, c.baselineDetector, stored.State, validators)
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
// again by the target's. A change that was found stands, even if the new options
// cannot read the page.
func (c *check) moveToTargetOptions(ctx context.Context, seen observation) (observation, error) {
	moved, err := c.judgeByTargetOptions(ctx, seen.next, seen.capture)
	if !seen.result.Changed {
		moved.isNewVersion = seen.isNewVersion
		return moved, err
	}
	if err == nil && moved.usable() {
		seen.next = moved.next
	}
	return seen, nil
}

func (c *check) judgeByTargetOptions(ctx context.Context, s State, capture Capture) (observation, error) {
	ctx, cancel := withGrace(ctx, readingGrace)
	defer cancel()
	result, next, err := c.detector.Detect(ctx, s, capture)
	return observation{result: result, next: next, capture: capture}, err
}
