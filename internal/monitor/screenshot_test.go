package monitor_test

import (
	"fmt"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

// screenshotWorld returns a monitor with two refetches, whose renderer shows shot.
func screenshotWorld(t *testing.T, mode cif.VisualMode, shot func() cif.Capture) *world {
	w := newWorld(t, "")
	w.target.Render, w.target.Options.Visual, w.monitor.Refetches = true, mode, 2
	w.monitor.Renderer = fetcherFunc(func(cif.Request) (cif.Capture, error) { return shot(), nil })
	return w
}

func TestRefetchesTellAButtonFromAnAdvert(t *testing.T) {
	// Each word is what the fetches of one check show. Its last look holds for any more.
	for name, c := range map[string]struct{ checks, want string }{
		"a button that flips on every check": {". a . a . a . a", ".!!!!!!!"},
		"an advert":                          {"abc d e f g", "....."},
		"variants":                           {"aba b a b a", "....."},
		"a variant that shows late":          {"a a a bab aba b a", "...!..."},
		"a stale copy":                       {"a a ba b", "..!."},
	} {
		var looks string
		w := screenshotWorld(t, cif.VisualAlways, func() cif.Capture {
			look := rune(looks[0])
			if len(looks) > 1 {
				looks = looks[1:]
			}
			return ciftest.ButtonShot(t, look)
		})
		got := ""
		for looks = range strings.FieldsSeq(c.checks) {
			got += map[bool]string{true: "!", false: "."}[w.check().Changed]
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestRefetchesKeepAClockMasked(t *testing.T) {
	minutes, look := 2, 'a'
	clock := cif.Region{X: 5, Y: 45, Width: 30, Height: 10}
	w := screenshotWorld(t, cif.VisualAlways, func() cif.Capture {
		img, err := cif.DecodePNG(ciftest.ButtonShot(t, look).Screenshot.PNG, cif.Limits{})
		require.NoError(t, err)
		ciftest.Paint(img.(draw.Image), clock.Rect(), color.Gray{uint8(minutes * 40)})
		text := fmt.Sprintf("Updated %d minutes ago", minutes)
		c := ciftest.Capture(ciftest.Site("<p>" + text + "</p>"))
		c.Screenshot = &cif.Screenshot{PNG: ciftest.Encode(t, img), Text: []cif.TextBox{{Text: text, Region: clock}}}
		return c
	})
	w.check()
	minutes, look = 3, 'b'
	r := w.check()
	require.True(t, r.Changed)
	assert.Equal(t, []cif.Region{ciftest.Button}, r.Visual.Regions)
}
