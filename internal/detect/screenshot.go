package detect

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"

	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/visual"
)

// A VisualMode says when screenshots are compared. Empty means never.
type VisualMode string

// The modes of the visual layer.
const (
	VisualOnChange VisualMode = "on_change"
	VisualAlways   VisualMode = "always"
)

// A Screenshot is a picture of a whole page, and where things are in it.
type Screenshot struct {
	PNG   []byte
	Text  []visual.TextBox
	Boxes visual.Boxes
}

// HasPicture reports whether a screenshot has been accepted.
func (s State) HasPicture() bool { return s.visual.PNG != "" }

// DecodePNG checks the size of an image before it allocates.
func DecodePNG(data []byte, most int) (image.Image, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && int64(config.Width)*int64(config.Height) > int64(most) {
		return nil, fail.Limit("MaxPixels", most)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("cif: unreadable screenshot: %w", err)
	}
	return img, nil
}

// A picture is a decoded screenshot.
type picture struct {
	visual.Shot
	text []visual.TextBox
}

// NeedsScreenshot reports whether the visual layer wants a screenshot with a
// capture that normalizes to doc.
func (d *Detector) NeedsScreenshot(s State, doc *Document) bool {
	if d.Visual != VisualOnChange {
		return d.Visual == VisualAlways
	}
	differs := s.digest != doc.Content.Digest || s.look != doc.Content.Page.Look
	return s.visual.PNG == "" || differs && !s.saw(doc)
}

// Attach gives a document its screenshot, if the visual layer is on.
func (d *Detector) Attach(doc *Document, s *Screenshot) error {
	if s == nil || d.Visual == "" {
		return nil
	}
	img, err := DecodePNG(s.PNG, d.Limits.MaxPixels)
	if err != nil {
		return err
	}
	doc.picture = &picture{visual.Shot{PNG: string(s.PNG), Image: img, Boxes: s.Boxes}, s.Text}
	return nil
}

// pictureFinding compares the document's screenshot with the accepted one, once.
// It returns nil if there are not two to compare.
func (p *Pending) pictureFinding() *visual.Finding {
	now := p.Doc.picture
	if p.finding != nil || now == nil || p.Visual == "" || p.Renews() {
		return p.finding
	}
	accepted, err := DecodePNG([]byte(p.State.visual.PNG), p.Limits.MaxPixels)
	if err != nil { // there is none yet, or it is past a limit that was lowered
		return nil
	}
	excused := make([]visual.Excused, len(p.Comparison.Ignored))
	for i, ignored := range p.Comparison.Ignored {
		excused[i] = visual.Excused{Before: ignored.Before, After: ignored.After}
	}
	p.finding = p.State.visual.Compare(accepted, &now.Shot, visual.TextMasks(now.text, excused), p.pictureVisit())
	return p.finding
}

func (p *Pending) pictureVisit() *memory.Visit {
	occasion := p.Doc.occasion()
	config := memory.NewConfig(0, p.Window)
	v := p.State.nextVisit()
	v.Config, v.Scoring, v.Repeat, v.Review = &config, p.Engine.Scoring, occasion.Repeat, occasion.Review
	if v.Repeat {
		v.Number--
	}
	return v
}

// PictureNews says how much the screenshot has that the caller has not been shown.
func (p *Pending) PictureNews() visual.News {
	if found := p.pictureFinding(); found != nil {
		return found.News
	}
	return visual.NoNews
}

// comparePictures runs the visual layer. It adds its findings to r, and returns
// what to remember.
func (p *Pending) comparePictures(r *Result, how Ending) visual.State {
	found := p.pictureFinding()
	switch {
	case p.Visual == "", p.Doc.picture == nil && p.Renews():
		return visual.State{}
	case p.Doc.picture == nil:
		return p.State.visual
	case found == nil:
		return visual.Baseline(&p.Doc.picture.Shot)
	}
	for _, noise := range found.Noise {
		where := describeArea(noise.Area)
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonVisualNoise, Before: where, After: where, Key: areaKey(noise.ID)})
	}
	r.VisualScore, r.Score = found.Share, max(r.Score, found.Share)
	tooSmall := !r.Changed && found.Share < p.Sensitivity
	switch {
	case how == Wait:
		return found.Hold()
	case found.Share == 0 || how == Adopt:
		return found.Accept()
	case tooSmall:
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonBelowThreshold, After: fmt.Sprintf("%.3g%% of the screenshot", 100*found.Share)})
		return found.Hold()
	}
	r.Visual = &PictureChange{found.Diff, p.Doc.picture.Image}
	if !r.Changed {
		r.Changed, r.Type = true, TypeContentChange
	}
	return found.Accept()
}

func (s State) nextVisit() *memory.Visit {
	return &memory.Visit{Scoring: s.Known.Scoring, Number: s.Known.Visits + 1}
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

// UnmuteArea returns the state without the muted area that has the key, if there is one.
func (s State) UnmuteArea(key string) (_ State, found bool) {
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
