package monitor

import (
	"context"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/fail"
)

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

// An Observation is a capture, its result, and the state that follows from it.
type Observation struct {
	Result  detect.Result
	Next    detect.State
	Capture detect.Capture
	// isNewVersion says that a change was accepted, if only one that fails a condition.
	isNewVersion bool
	// isUnreadable goes with an error, and says that it is that of reading the capture.
	isUnreadable bool
}

// Usable reports whether the capture is a version of the page.
func (o *Observation) Usable() bool { return o.Result.Type != detect.TypeUnusable }

// reportDifference makes a change of a new baseline whose text differs from the
// old one. Nothing has shown that the difference is due to the new way of reading.
func (o *Observation) reportDifference() {
	r := &o.Result
	if r.Type == detect.TypeRebaselined && len(r.Edits) > 0 {
		r.Changed, r.Type, r.InDoubt = true, detect.TypeContentChange, true
		r.Detail = "the page could not be read as before, so another selector, scope or source may have caused part of this"
	}
}

// examine gets the page from the right source and judges it. It notes in stored
// if the page turns out to need the Renderer.
func (c *Examination) examine(ctx context.Context, page *Page) (_ Observation, err error) {
	defer fail.CatchPanic(&err)
	c.baselineDetector = c.detectorOfBaseline(page.State)
	wanted := c.wantedSource(page)
	current := c.baselineSource(page.State, wanted)
	switch {
	case !c.Repeatable && (current != wanted || page.isTryingRenderer()):
		return c.switchSourceAtOnce(ctx, page, wanted)
	case current != wanted:
		return c.switchSource(ctx, page, current, wanted)
	}

	seen, err := c.observeLikeBaseline(ctx, page, current)
	switch {
	case !c.optionsChanged():
	case seen.isUnreadable || err == nil && !seen.Usable():
		seen, err = c.judgeByTargetOptions(ctx, page.State, seen.Capture)
		seen.reportDifference()
	case err == nil:
		seen, err = c.moveToTargetOptions(ctx, seen)
	}
	if err != nil {
		return seen, err
	}
	if current == fromRenderer || !c.CanRender {
		return seen, nil
	}
	switch {
	case needsScripts(seen.Result, page.State) && !c.Repeatable:
		page.Render = true // for the next check
	case needsScripts(seen.Result, page.State):
		return c.fallBackToRenderer(ctx, page)
	case c.isLargeChange(seen.Result):
		return c.confirmInRenderer(ctx, page, seen), nil
	}
	return seen, nil
}

// wantedSource returns the source that the target should have from now on.
func (c *Examination) wantedSource(page *Page) source {
	needsBothAtOnce := c.Detector.Visual != "" && !c.Repeatable // the page and its screenshot
	needsRenderer := c.AlwaysRendered || page.Render || needsBothAtOnce
	if !c.CanFetch || needsRenderer && c.CanRender {
		return fromRenderer
	}
	return fromFetcher
}

// baselineSource returns the source of the baseline, or fallback if there is no
// baseline or the monitor lacks that source.
func (c *Examination) baselineSource(s detect.State, fallback source) source {
	switch {
	case !s.HasBaseline():
		return fallback
	case s.Rendered && c.CanRender:
		return fromRenderer
	case !s.Rendered && c.CanFetch:
		return fromFetcher
	}
	return fallback
}

// needsScripts reports whether a fetched page seems to get its text from scripts.
func needsScripts(r detect.Result, s detect.State) bool {
	neverMatched := r.Fault == detect.FaultNoMatch && !s.HasBaseline()
	return r.Fault == detect.FaultScriptShell || neverMatched
}

func (c *Examination) isLargeChange(r detect.Result) bool {
	return r.Changed && c.RenderAbove > 0 && r.Percentage >= c.RenderAbove
}

// switchSource judges the page from the old source, and then takes the new
// baseline from the wanted one.
func (c *Examination) switchSource(ctx context.Context, page *Page, old, wanted source) (Observation, error) {
	seen, err := c.observeLikeBaseline(ctx, page, old)
	if old == fromFetcher && needsScripts(seen.Result, page.State) {
		return c.fallBackToRenderer(ctx, page)
	}
	if err != nil || !seen.Usable() {
		return c.observe(ctx, wanted, c.Detector, page.State, detect.Validators{})
	}

	// If the wanted source fails, the next check tries the switch again.
	moved, err := c.rebaseline(ctx, wanted, seen.Next)
	switch {
	case err == nil && moved.Usable():
		seen.Next = moved.Next
	case c.optionsChanged() && !seen.Result.Changed: // what is wanted now is not being watched
		return moved, err
	case err != nil:
		c.Setback(ctx, "source not switched", err)
	}
	return seen, nil
}

// switchSourceAtOnce spends a check's only request on the wanted source. If the
// Renderer was on trial and does not help, the next check goes back to the Fetcher.
func (c *Examination) switchSourceAtOnce(ctx context.Context, page *Page, wanted source) (Observation, error) {
	seen, err := c.observe(ctx, wanted, c.Detector, page.State, detect.Validators{})
	if page.isTryingRenderer() && (err != nil || !seen.Usable()) {
		page.Render = false
	}
	return seen, err
}

// isTryingRenderer reports whether the page seems to need a browser, and has yet
// to get a baseline from one.
func (s *Page) isTryingRenderer() bool { return s.Render && !s.State.Rendered }

// fallBackToRenderer judges a page that is of no use without its scripts, and
// keeps it with the Renderer if that helps.
func (c *Examination) fallBackToRenderer(ctx context.Context, page *Page) (Observation, error) {
	seen, err := c.observe(ctx, fromRenderer, c.Detector, page.State, detect.Validators{})
	if err == nil && seen.Usable() {
		page.Render = true
	}
	return seen, err
}

// confirmInRenderer looks at a large change again in the Renderer. If the page
// is unchanged there, its text has only moved into scripts, and it stays with
// the Renderer. Otherwise the fetched change stands.
func (c *Examination) confirmInRenderer(ctx context.Context, page *Page, fetched Observation) Observation {
	rendered, err := c.observe(ctx, fromRenderer, c.Detector, page.State, detect.Validators{})
	if err != nil || !rendered.Usable() || len(rendered.Result.Edits) > 0 {
		return fetched
	}
	page.Render = true
	return rendered
}

// observeLikeBaseline judges the page by the options of its baseline. The
// request is conditional only if nothing needs the body.
func (c *Examination) observeLikeBaseline(ctx context.Context, page *Page, from source) (Observation, error) {
	mustBeReadAnew := c.optionsChanged() || !c.Detector.ReadsAlike(page.State)
	var validators detect.Validators
	if !mustBeReadAnew && !c.archiveIsBehind(page) {
		validators = page.validatorsFor(c.RequestDigest)
	}
	c.conditional = validators != detect.Validators{}
	return c.observe(ctx, from, c.baselineDetector, page.State, validators)
}

// detectorOfBaseline returns a detector that watches the part of the page that
// the baseline of s holds. That is the target's own, unless its options have changed.
func (c *Examination) detectorOfBaseline(s detect.State) *detect.Detector {
	if !s.HasBaseline() {
		return c.Detector
	}
	old, err := c.Compile(s.Recipe)
	if err != nil || old.SelectsAlike(c.Detector) {
		return c.Detector
	}
	return old
}

// optionsChanged reports whether the target watches another part of the page
// than its baseline holds.
func (c *Examination) optionsChanged() bool { return c.baselineDetector != c.Detector }

// moveToTargetOptions reads a capture that was judged by the baseline's options
// again by the target's. A change that was found stands, even if the new options
// cannot read the page.
func (c *Examination) moveToTargetOptions(ctx context.Context, seen Observation) (Observation, error) {
	moved, err := c.judgeByTargetOptions(ctx, seen.Next, seen.Capture)
	if !seen.Result.Changed {
		moved.isNewVersion = seen.isNewVersion
		return moved, err
	}
	if err == nil && moved.Usable() {
		seen.Next = moved.Next
	}
	return seen, nil
}

func (c *Examination) judgeByTargetOptions(ctx context.Context, s detect.State, capture detect.Capture) (Observation, error) {
	ctx, cancel := WithGrace(ctx, readingGrace)
	defer cancel()
	result, next, err := c.Detector.Detect(ctx, s, &capture)
	return Observation{Result: result, Next: next, Capture: capture}, err
}
