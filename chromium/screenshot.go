package chromium

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/cif/cif"
)

const (
	// maxHeight is the tallest surface that Chromium draws in one piece.
	maxHeight = 16384
	// scrollTime is ample for scrolling through that height.
	scrollTime = 5 * time.Second
	// lazyTime is the longest wait for lazy images, which a page that is never
	// quiet adds to MaxWait.
	lazyTime = 5 * time.Second
)

// measures are what the script measure.js returns.
type measures struct {
	Height int `json:"height"`
	Text   []struct {
		Text string `json:"text"`
		cif.Region
	} `json:"text"`
	Watched []cif.Region `json:"watched"`
	Ignored []cif.Region `json:"ignored"`
}

func (v *visit) screenshot(ctx context.Context) (*cif.Screenshot, error) {
	if err := v.loadLazyImages(); err != nil {
		return nil, err
	}
	type selectors struct {
		Watch  string `json:"watch"`
		Ignore string `json:"ignore"`
		XPath  string `json:"xpath"`
	}
	got, err := evaluate[measures](ctx, measureScript, selectors{v.Watch, v.Ignore, v.WatchXPath})
	if err != nil {
		return nil, err
	}
	height := min(max(got.Height, v.opts.Height), maxHeight)
	clip := &page.Viewport{Width: float64(v.opts.Width), Height: float64(height), Scale: 1}
	image, err := chromedp.Call(ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{Clip: clip, CaptureBeyondViewport: new(true)})
	if err != nil {
		return nil, err
	}
	shot := &cif.Screenshot{PNG: image.Data, Watched: got.Watched, Ignored: got.Ignored}
	for _, box := range got.Text {
		shot.Text = append(shot.Text, cif.TextBox(box))
	}
	return shot, nil
}

func (v *visit) loadLazyImages() error {
	ctx, cancel := v.answerBy(time.Now().Add(max(scrollTime, v.opts.MaxWait)))
	defer cancel()
	type bounds struct {
		MaxHeight int `json:"maxHeight"`
	}
	if _, err := evaluate[bool](ctx, lazyScript, bounds{maxHeight}); err != nil {
		return err
	}
	v.traffic.waitForQuiet(v.tab, time.Now().Add(min(lazyTime, v.opts.MaxWait)))
	return nil
}
