package visual_test

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

// sheet is a white page with lines of speckled ink.
func sheet(width, height int) *image.RGBA {
	img, random := image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 2))
	ciftest.Paint(img, img.Rect, color.White)
	for y := range height {
		for x := 10; y%20 >= 10 && x < 100; x++ {
			if random.IntN(3) == 0 {
				img.Set(x, y, color.Black)
			}
		}
	}
	return img
}

func painted(area image.Rectangle, c color.Color) *image.RGBA {
	img := sheet(200, 400)
	ciftest.Paint(img, area, c)
	return img
}

var red, green = color.RGBA{200, 0, 0, 255}, color.RGBA{0, 200, 0, 255}

func TestPixelDiff(t *testing.T) {
	badge, plain := image.Rect(150, 100, 170, 110), sheet(200, 400)
	pushed := sheet(200, 413)
	draw.Draw(pushed, pushed.Rect.Add(image.Pt(0, 13)), plain, image.Point{}, draw.Src)
	ciftest.Paint(pushed, image.Rect(0, 0, 200, 13), red)
	grey := image.NewGray(image.Rect(-5, -5, 195, 395))
	draw.Draw(grey, grey.Rect, plain, image.Point{}, draw.Src)
	smoothed := func(edge uint8) image.Image {
		img := painted(badge, color.Black)
		ciftest.Paint(img, image.Rect(170, 100, 171, 110), color.Gray{edge})
		return img
	}
	for _, c := range []struct {
		why           string
		before, after image.Image
		opts          cif.PixelOptions
		share         float64
		regions       []cif.Region
	}{
		{why: "a badge", before: painted(badge, green), after: painted(badge, red), share: 200.0 / 80_000, regions: []cif.Region{{X: 150, Y: 100, Width: 20, Height: 10}}},
		{why: "a masked badge", before: plain, after: painted(badge, red), opts: cif.PixelOptions{Masks: []image.Rectangle{badge}}},
		{why: "a banner", before: plain, after: pushed, share: 13.0 / 413, regions: []cif.Region{{X: 0, Y: 0, Width: 200, Height: 13}}},
		{why: "a banner that goes", before: pushed, after: plain, share: 13.0 / 413, regions: []cif.Region{{X: 0, Y: 0, Width: 200, Height: 1}}},
		{why: "a wider page", before: plain, after: sheet(250, 400), share: 0.2, regions: []cif.Region{{X: 200, Y: 0, Width: 50, Height: 400}}},
		{why: "another kind of image, at another origin", before: plain, after: grey},
		{why: "an edge smoothed another way", before: smoothed(80), after: smoothed(170)},
		{why: "a shade", before: plain, after: painted(badge, color.Gray{250})},
		{why: "a shade, strictly", before: plain, after: painted(badge, color.Gray{250}), opts: cif.PixelOptions{Tolerance: -1}, share: 200.0 / 80_000, regions: []cif.Region{{X: 150, Y: 100, Width: 20, Height: 10}}},
		{why: "nothing at all", before: &image.RGBA{}, after: &image.RGBA{}},
	} {
		r := cif.PixelDiff(c.before, c.after, c.opts)
		assert.InDelta(t, c.share, r.Share, 1e-12, c.why)
		assert.ElementsMatch(t, c.regions, r.Regions, c.why)
	}
}

// stripes has rows of two colours in turn, and a grey one for every so many.
func stripes(height, greyEvery int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 4, height))
	for y, stripe := 0, 0; y < height; y++ {
		shade := uint8(100)
		if y%greyEvery != greyEvery-1 {
			shade = uint8(stripe % 2 * 255)
			stripe++
		}
		ciftest.Paint(img, image.Rect(0, y, 4, y+1), color.Gray{shade})
	}
	return img
}

func TestStripesAreAlignedAtAnyHeight(t *testing.T) {
	for _, height := range []int{400, 4000, 40_000} {
		r := cif.PixelDiff(stripes(height-height/20, height), stripes(height, 20), cif.PixelOptions{})
		assert.InDelta(t, 1.0/20, r.Share, 0.005, "only the grey rows differ, of %d", height)
	}
}

func TestOverlay(t *testing.T) {
	r := cif.PixelDiff(sheet(200, 400), painted(image.Rect(150, 100, 170, 110), green), cif.PixelOptions{})
	overlay := r.Overlay()
	assert.Equal(t, image.Rect(0, 0, 200, 400), overlay.Bounds())
	inside := overlay.At(160, 105).(color.RGBA)
	assert.Greater(t, inside.R, inside.G)
	assert.Equal(t, color.RGBA{255, 255, 255, 255}, overlay.At(160, 300))
}

func TestPixelsAreCountedBeforeDecoding(t *testing.T) {
	header := ciftest.Encode(t, sheet(200, 400))[:40]
	_, err := cif.DecodePNG(header, cif.Limits{MaxPixels: 79_999})
	require.ErrorIs(t, err, cif.ErrLimit)
	assert.ErrorContains(t, err, "MaxPixels")
}

func TestTheVisualLayerLearnsRestlessAreas(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{Visual: cif.VisualAlways})
	see := func(visit uint8, badge color.Color) cif.Result {
		img, c := painted(image.Rect(150, 100, 170, 110), badge), ciftest.Capture(ciftest.Site(""))
		ciftest.Paint(img, image.Rect(120, 300, 190, 340), color.Gray{visit * 30})
		c.Screenshot = &cif.Screenshot{PNG: ciftest.Encode(t, img)}
		return w.Take(c)
	}
	for visit, want := range []bool{false, true, true, false, false} {
		assert.Equal(t, want, see(uint8(visit), green).Changed, visit)
	}
	r := see(5, red)
	assert.Equal(t, cif.TypeContentChange, r.Type)
	assert.Equal(t, []cif.Region{{X: 150, Y: 100, Width: 20, Height: 10}}, r.Visual.Regions)
	assert.Equal(t, cif.Layers{Visual: 200.0 / 80_000}, r.Layers)
	assert.InDelta(t, r.Layers.Visual, r.Score, 0)
	assert.Equal(t, []cif.Reason{cif.ReasonVisualNoise}, ciftest.Reasons(r))
}

func TestWhenAScreenshotIsNeeded(t *testing.T) {
	opts := cif.Options{Visual: cif.VisualOnChange}
	w, c := ciftest.Watch(t, opts), ciftest.Capture(ciftest.Site(`<p class="a">Text`))
	assert.True(t, w.Det.NeedsScreenshot(w.State, ciftest.Normalize(t, c, opts)))
	c.Screenshot = &cif.Screenshot{PNG: ciftest.Encode(t, sheet(20, 20))}
	w.Take(c)
	for content, want := range map[string]bool{
		`<p class="a" data-token="1">Text`: false, `<p class="a">Other`: true, `<p class="b">Text`: true,
		`<p class="a" style="color:red">Text`: true, `<p class="a">Text<img src="x.png">`: true,
		`<p class="a">Text<style>p{}</style>`: true, `<p class="a">Text<link rel=stylesheet href="a.css">`: true,
	} {
		doc := ciftest.Normalize(t, ciftest.Capture(ciftest.Site(content)), opts)
		assert.Equal(t, want, w.Det.NeedsScreenshot(w.State, doc), content)
		assert.False(t, ciftest.Detector(t, cif.Options{}).NeedsScreenshot(w.State, doc), content)
	}
}
