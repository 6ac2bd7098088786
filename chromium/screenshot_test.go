package chromium

import (
	"fmt"
	"image/color"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func TestLazyImagesAreInTheScreenshot(t *testing.T) {
	t.Parallel()
	server := site(t, map[string]string{"/": `<style>img { position: absolute; left: 0; width: 50px; height: 50px }</style>
		<img style="top: 1700px" data-src=/scripted><img style="top: 4000px" loading=lazy src=/native><script>
		const image = document.images[0];
		new IntersectionObserver(([entry]) => {
			if (entry.isIntersecting) { image.src = image.dataset.src; document.body.append("More") }
		}).observe(image)</script>`,
	}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/svg+xml")
		fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg"><rect width="50" height="50" fill="red"/></svg>`)
	})
	c := render(t, cif.Request{URL: server.URL, Screenshot: true})
	img, err := cif.DecodePNG(c.Screenshot.PNG, cif.Limits{})
	require.NoError(t, err)
	for _, y := range []int{1725, 4025} {
		assert.Equal(t, color.RGBA{R: 255, A: 255}, color.RGBAModel.Convert(img.At(25, y)), y)
	}
	assert.Empty(t, words(c.Body), "the text is that of a visit with no screenshot")
}

func TestTheBoxesOfSelectors(t *testing.T) {
	t.Parallel()
	server := site(t, map[string]string{"/": `<style>body { margin: 0 } div, iframe { display: block; border: 0; width: 100px; height: 40px }</style>
		<div id=offer></div><div title="a,b" style="margin-top: 1000px"></div><div class=ad hidden style="display: none"></div>
		<section class=ad style="display: contents"><div></div></section>
		<iframe srcdoc="<div class=ad style='width: 20px; height: 10px'>"></iframe>`}, nil)
	c := render(t, cif.Request{URL: server.URL, Screenshot: true, Watch: "#offer", Ignore: `[title="a,b"],p:contains("x"),.ad`})
	assert.Equal(t, []cif.Region{{Width: 100, Height: 40}}, c.Screenshot.Watched)
	assert.Equal(t, []cif.Region{
		{Y: 1040, Width: 100, Height: 40}, {Y: 1080, Width: 100, Height: 40}, {X: 8, Y: 1128, Width: 20, Height: 10},
	}, c.Screenshot.Ignored)

	c = render(t, cif.Request{URL: server.URL, Screenshot: true, WatchXPath: "//div[@id] | //div/@title"})
	assert.Equal(t, []cif.Region{{Width: 100, Height: 40}, {Y: 1040, Width: 100, Height: 40}}, c.Screenshot.Watched)
}
