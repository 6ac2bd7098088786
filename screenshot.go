package cif

import (
	"fmt"
	"image"

	"github.com/cif/cif/internal/visual"
)

// A Screenshot is a picture of a whole page.
type Screenshot struct {
	PNG []byte
	// Text says where the page's text is, if the renderer knows. With it, text
	// that is ignored is masked in the picture at once, with no learning.
	Text []TextBox
	// Watched are the areas of the elements that the selector picks, and Ignored
	// those that an ignore selector matches, if the renderer knows. If there are
	// watched areas, only they are compared.
	Watched, Ignored []Region
}

// A TextBox is a text node and the area that it covers.
type TextBox struct {
	Text string
	Region
}

// A picture is a decoded screenshot.
type picture struct {
	png   string
	image image.Image
	text  []visual.TextBox
}

// NeedsScreenshot reports whether the visual layer wants a screenshot with a
// capture that normalizes to doc.
func (d *Detector) NeedsScreenshot(s State, doc *Document) bool {
	if d.opts.Visual != VisualOnChange {
		return d.opts.Visual == VisualAlways
	}
	differs := s.digest != doc.content.Digest || s.look != doc.content.Page.Look
	return s.visual.PNG == "" || differs && !s.saw(doc)
}

// attach gives a document its screenshot, if the visual layer is on.
func (d *Detector) attach(doc *Document, s *Screenshot) error {
	if s == nil || d.opts.Visual == "" {
		return nil
	}
	img, err := DecodePNG(s.PNG, d.normalizer.limits)
	if err != nil {
		return err
	}
	doc.picture = &picture{png: string(s.PNG), image: img}
	for _, box := range s.Text {
		doc.picture.text = append(doc.picture.text, visual.TextBox{Text: box.Text, Area: box.Rect()})
	}
	return nil
}

// comparePictures runs the visual layer. It adds its findings to r, and returns
// what to remember.
func (p *pending) comparePictures(r *Result, how ending) visual.State {
	known, now := p.state.visual, p.doc.picture
	if p.opts.Visual == "" {
		return visual.State{}
	}
	if now == nil {
		return known.Skip(p.doc.capture.Repeat)
	}
	accepted, err := DecodePNG([]byte(known.PNG), p.opts.Limits)
	if err != nil || p.renews() { // there is none yet, or none to compare with
		return visual.State{PNG: now.png}
	}
	excused := make([]visual.Excused, len(p.comparison.Ignored))
	for i, ignored := range p.comparison.Ignored {
		excused[i] = visual.Excused{Before: ignored.Before, After: ignored.After}
	}
	found := known.Compare(accepted, now.image, visual.TextMasks(now.text, excused), p.doc.capture.Repeat)
	for _, area := range found.Noise {
		where := describeArea(area)
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonVisualNoise, Before: where, After: where})
	}
	r.Layers.Visual, r.Score = found.Share, max(r.Score, found.Share)
	if found.Share == 0 || how == adopt {
		return found.Accept(now.png)
	}
	tooSmall := !r.Changed && found.Share < p.opts.Sensitivity
	if tooSmall || how == wait {
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonBelowThreshold, After: fmt.Sprintf("%.3g%% of the screenshot", 100*found.Share)})
		return known.Skip(p.doc.capture.Repeat)
	}
	r.Visual = new(newPixelResult(found.Diff, now.image))
	if !r.Changed {
		r.Changed, r.Type = true, TypeContentChange
	}
	return found.Accept(now.png)
}

func describeArea(r image.Rectangle) string {
	return fmt.Sprintf("%d×%d at %d,%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
}
