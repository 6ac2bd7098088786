package cif

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/cif/cif/internal/memory"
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
	visual.Shot
	text []visual.TextBox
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
	boxes := visual.Boxes{Watched: rectangles(s.Watched), Ignored: rectangles(s.Ignored)}
	doc.picture = &picture{Shot: visual.Shot{PNG: string(s.PNG), Image: img, Boxes: boxes}}
	for _, box := range s.Text {
		doc.picture.text = append(doc.picture.text, visual.TextBox{Text: box.Text, Area: box.Rect()})
	}
	return nil
}

func rectangles(regions []Region) (areas []image.Rectangle) {
	for _, r := range regions {
		areas = append(areas, r.Rect())
	}
	return areas
}

// pictureFinding compares the document's screenshot with the accepted one, once.
// It returns nil if there are not two to compare.
func (p *pending) pictureFinding() *visual.Finding {
	now := p.doc.picture
	if p.finding != nil || now == nil || p.opts.Visual == "" || p.renews() {
		return p.finding
	}
	accepted, err := DecodePNG([]byte(p.state.visual.PNG), p.opts.Limits)
	if err != nil { // there is none yet, or it is past a limit that was lowered
		return nil
	}
	excused := make([]visual.Excused, len(p.comparison.Ignored))
	for i, ignored := range p.comparison.Ignored {
		excused[i] = visual.Excused{Before: ignored.Before, After: ignored.After}
	}
	p.finding = p.state.visual.Compare(accepted, &now.Shot, visual.TextMasks(now.text, excused), p.pictureVisit())
	return p.finding
}

func (p *pending) pictureVisit() *memory.Visit {
	occasion := p.doc.occasion()
	config := memory.NewConfig(0, cmp.Or(p.opts.Learning, DefaultLearning()).Window)
	v := p.state.nextVisit()
	v.Config, v.Repeat, v.Review = &config, occasion.Repeat, occasion.Review
	if v.Repeat {
		v.Number--
	}
	return v
}

func (s State) nextVisit() *memory.Visit { return &memory.Visit{Number: int32(s.known.Visits()) + 1} }

func (p *pending) pictureNews() visual.News {
	if found := p.pictureFinding(); found != nil {
		return found.News
	}
	return visual.NoNews
}

// comparePictures runs the visual layer. It adds its findings to r, and returns
// what to remember.
func (p *pending) comparePictures(r *Result, how ending) visual.State {
	found := p.pictureFinding()
	switch {
	case p.opts.Visual == "", p.doc.picture == nil && p.renews():
		return visual.State{}
	case p.doc.picture == nil:
		return p.state.visual
	case found == nil:
		return visual.Baseline(&p.doc.picture.Shot)
	}
	for _, noise := range found.Noise {
		where := describeArea(noise.Area)
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonVisualNoise, Before: where, After: where, Key: areaKey(noise.ID)})
	}
	r.Layers.Visual, r.Score = found.Share, max(r.Score, found.Share)
	tooSmall := !r.Changed && found.Share < p.opts.Sensitivity
	switch {
	case how == wait:
		return found.Hold()
	case found.Share == 0 || how == adopt:
		return found.Accept()
	case tooSmall:
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonBelowThreshold, After: fmt.Sprintf("%.3g%% of the screenshot", 100*found.Share)})
		return found.Hold()
	}
	r.Visual = new(newPixelResult(found.Diff, p.doc.picture.Image))
	if !r.Changed {
		r.Changed, r.Type = true, TypeContentChange
	}
	return found.Accept()
}

// mutedAreas lists the areas of the screenshot that a state with a baseline mutes.
func (s State) mutedAreas() (mutes []Mute) {
	for _, m := range s.visual.Muted(s.nextVisit()) {
		mutes = append(mutes, Mute{Key: areaKey(m.ID), Reason: ReasonVisualNoise, Text: describeArea(m.Area)})
	}
	return mutes
}

func (s State) areasMutedSince(earlier State) []Mute {
	old := earlier.mutedAreas()
	return slices.DeleteFunc(s.mutedAreas(), func(m Mute) bool {
		return slices.ContainsFunc(old, func(o Mute) bool { return o.Key == m.Key })
	})
}

// unmuteArea returns the state without the muted area that has the key, if there is one.
func (s State) unmuteArea(key string) (_ State, found bool) {
	for _, m := range s.visual.Muted(s.nextVisit()) {
		if areaKey(m.ID) == key {
			s.visual = s.visual.Unmute(m.ID)
			return s, true
		}
	}
	return s, false
}

func areaKey(id int32) string { return fmt.Sprint("area-", id) }

func describeArea(r image.Rectangle) string {
	return fmt.Sprintf("%d×%d at %d,%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
}
