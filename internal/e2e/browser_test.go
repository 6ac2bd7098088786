package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/chromium"
	"github.com/cif/cif/internal/testenv"
)

// These tests mostly wait for a quiet network, so they run at once, in one browser.
func TestInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Chromium(t)
	browser := chromium.New(chromium.Options{AllowPrivate: true})
	defer func() { assert.NoError(t, browser.Close()) }()
	var group sync.WaitGroup
	for name, test := range map[string]func(*testing.T, *rig){
		"a script-built page is rendered":                 testScriptBuiltPage,
		"the visual layer":                                testVisualLayer,
		"refetches mask a rotating advert from the start": testRefetchedAdvert,
		"the visual layer obeys the selectors":            testSelectedScreenshot,
	} {
		group.Go(func() {
			t.Run(name, func(t *testing.T) {
				r := newRig(t)
				r.monitor.Renderer = browser
				test(t, r)
			})
		})
	}
	group.Wait()
}

func testScriptBuiltPage(t *testing.T, r *rig) {
	price := "£64"
	r.handle(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/content" {
			r.locked(func() { fmt.Fprint(w, shop("<p>"+price)) })
			return
		}
		fmt.Fprint(w, `<!DOCTYPE html><div id=app>Loading…</div><script>
			fetch("/content").then(r => r.text()).then(html => app.innerHTML = html)</script>`)
	})
	assert.Equal(t, cif.TypeInitial, r.check().Type)
	r.locked(func() { price = "£69" })
	result := r.check()
	assert.Equal(t, priceRise, result.Diff.Changed)
	assert.Equal(t, cif.Usage{Renders: 1}, result.Usage)
}

// A look is a long page whose text stays the same, but for its clock.
type look struct {
	minutes                      int
	advert, photo, badge, notice string
}

func (l *look) html() string {
	image := func(colour string) string {
		return `<img width=300 height=120 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><rect width='300' height='120' fill='` + colour + `'/></svg>">`
	}
	filler := strings.Repeat("<p>Each oar is cut from one plank, and shaped by hand over a week.</p>", 40)
	return fmt.Sprintf(`<style>.notice { %s }</style><p>Updated %d minutes ago</p><p>%s</p>%s<p>%s</p>%[4]s
		<p class=notice>Closed on Sundays</p>%[4]s<p>Kiln <span style="display:inline-block;width:10px;height:10px;background:%[6]s"></span></p>`,
		l.notice, l.minutes, image(l.advert), filler, image(l.photo), l.badge)
}

func testVisualLayer(t *testing.T, r *rig) {
	testenv.Long(t)
	l := &look{minutes: 8, advert: "gold", photo: "navy", badge: "green"}
	r.target.Options.Visual = cif.VisualOnChange
	r.serve(l.html)
	visit := func(change func()) cif.Result {
		r.locked(change)
		return r.check()
	}
	assert.Equal(t, 1, r.check().Usage.Screenshots)
	assert.Zero(t, r.check().Usage.Screenshots, "nothing has changed")
	for range 2 {
		assert.False(t, visit(func() { l.minutes++ }).Changed, "a clock is quiet at once")
	}
	colours := strings.Fields("red teal plum black orange lime gray blue")
	noise := func() { l.minutes, l.advert, colours = l.minutes+7, colours[0], colours[1:] }
	visit(noise)
	visit(noise)
	assert.False(t, visit(noise).Changed, "an advert is quiet once learned")

	for _, c := range []struct {
		name    string
		change  func()
		tallest int
	}{
		{"a swapped image", func() { l.photo = "maroon" }, 120},
		{"a badge", func() { l.badge = "red" }, 11},
		{"an element hidden by CSS", func() { l.notice = "display: none" }, 40},
	} {
		result := visit(func() { noise(); c.change() })
		require.True(t, result.Changed, c.name)
		assert.Empty(t, result.Edits, c.name)
		require.Len(t, result.Visual.Regions, 1, c.name)
		assert.Greater(t, result.Visual.Regions[0].Y, 1000, c.name)
		assert.LessOrEqual(t, result.Visual.Regions[0].Height, c.tallest, c.name)
	}
	assert.False(t, visit(noise).Changed)
}

func testRefetchedAdvert(t *testing.T, r *rig) {
	testenv.Long(t)
	l := &look{photo: "navy", badge: "green"}
	r.target.Render, r.target.Options.Visual, r.monitor.Refetches = true, cif.VisualAlways, 1
	r.serve(func() string {
		l.minutes++
		l.advert = fmt.Sprintf("hsl(%d,90%%25,50%%25)", l.minutes*67)
		return l.html()
	})
	for range 3 {
		assert.False(t, r.check().Changed)
	}
}

func testSelectedScreenshot(t *testing.T, r *rig) {
	r.target.Options = cif.Options{Visual: cif.VisualAlways, Selector: cif.Selector{Expr: "#oars"}, IgnoreSelectors: []string{".carousel"}}
	r.target.Render = true
	see := func(noise string, height float64, button string) cif.Result {
		page := fmt.Sprintf(`<div style="background: %[1]s; height: %[2]gpx"></div><div id=oars><h1>Oars</h1>
			<div class=carousel style="background: %[1]s; width: 300px; height: %[2]gpx"></div>
			<p>Each oar is cut from one plank.</p><button style="background: %[3]s">Buy</button></div>`, noise, height, button)
		r.serve(func() string { return page })
		return r.check()
	}
	see("gold", 100, "green")
	assert.False(t, see("navy", 160, "green").Changed)
	result := see("teal", 80, "grey")
	require.True(t, result.Changed)
	require.Len(t, result.Visual.Regions, 1)
	assert.Less(t, result.Visual.Regions[0].Width, 60, "the button")
}
