package cif

import "context"

// examine judges the page by the source and options of its baseline, and only
// then moves the baseline to others, so that a switch hides no edit.
func (c *check) examine(ctx context.Context, f *dossier) (Result, State, error) {
	s := f.State
	render := c.Fetcher == nil || c.Renderer != nil && (c.target.Render || f.Render)
	rendered, det := render, c.detector
	if s.hasBaseline() {
		if s.rendered && c.Renderer != nil || !s.rendered && c.Fetcher != nil {
			rendered = s.rendered
		}
		det = c.baselineDetector(s)
	}
	var validators Validators
	if det == c.detector && det.readsAlike(s) {
		validators = f.Validators
	}
	r, next, capture, err := c.observe(ctx, det, s, rendered, validators)
	if err != nil && rendered == render {
		return r, s, err
	}
	if det != c.detector && err == nil {
		if r, next, err = c.reread(ctx, r, s, next, capture); err != nil {
			return r, s, err
		}
	}
	mayRender := c.Renderer != nil && !rendered
	needsScripts := mayRender && (r.Fault == FaultScriptShell || r.Fault == FaultNoMatch && !s.hasBaseline())
	doubtful := mayRender && r.Changed && c.RenderAbove > 0 && r.EstimatedChangePercentage >= c.RenderAbove
	switch {
	case err != nil || r.Type == TypeUnusable && (needsScripts || rendered != render):
		// The baseline's source cannot vouch for the page, so any difference counts.
		r, next, _, err = c.observe(ctx, c.detector, s, render || needsScripts, Validators{})
		f.Render = f.Render || needsScripts && err == nil && r.Type != TypeUnusable
		if r.Type == TypeRebaselined && len(r.Edits) > 0 && det == c.detector {
			r.Changed, r.Type = true, TypeContentChange
		}
	case doubtful && rendered == render:
		if again, moved, _, err := c.observe(ctx, c.detector, s, true, Validators{}); err == nil && again.Type != TypeUnusable && len(again.Edits) == 0 {
			f.Render, r, next = true, again, moved
		}
	case rendered != render:
		if again, moved, _, err := c.observe(ctx, c.detector, next, render, Validators{}); err == nil && again.Type != TypeUnusable {
			next = moved
		}
	}
	return r, next, err
}

// baselineDetector returns a detector that reads pages as the baseline was read.
func (c *check) baselineDetector(s State) *Detector {
	old, err := NewDetector(*s.opts, c.Engines...)
	if err != nil || old.selectsAlike(c.detector) {
		return c.detector
	}
	return old
}

// reread moves a state to the target's new options, with the capture that was
// just judged by the old ones as r.
func (c *check) reread(ctx context.Context, r Result, before, after State, capture Capture) (Result, State, error) {
	renewed, next, err := c.detector.Detect(ctx, after, capture)
	switch {
	case r.Changed && (err != nil || renewed.Type == TypeUnusable):
		return r, after, nil
	case err != nil:
		return r, before, err
	case r.Changed:
		return r, next, nil
	}
	return renewed, next, nil
}
