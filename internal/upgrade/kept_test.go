package upgrade_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

const story = `<h1>Harbour news</h1><p>The harbour office is open on weekdays, and the crew answers questions about moorings and tides.</p>
	<p>Visitors may tie up at the north quay for a night, and should report to the office when they arrive.</p>`

const boats = `<ul><li><h3>Tern</h3><a href="/1">More</a><li><h3>Skua</h3><a href="/2">More</a><li><h3>Auk</h3><a href="/3">More</a>
	<li><h3>Shag</h3><a href="/4">More</a><li><h3>Eider</h3><a href="/5">More</a></ul>`

func visitTime(visit int) time.Time {
	return time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(visit) * time.Hour)
}

func capture(visit int, body string) cif.Capture {
	return cif.Capture{Body: []byte("<main>" + story + body + "</main>"), ContentType: "text/html", Time: visitTime(visit)}
}

// A pupil is a detector with its state.
type pupil struct {
	*testing.T
	det   *cif.Detector
	state cif.State
}

func newPupil(t *testing.T, opts cif.Options) *pupil {
	det, err := cif.NewDetector(opts)
	require.NoError(t, err)
	return &pupil{T: t, det: det}
}

func (p *pupil) see(c cif.Capture) cif.Result {
	r, next, err := p.det.Detect(context.Background(), p.state, c)
	p.take(next, err)
	return r
}

func (p *pupil) take(s cif.State, err error) {
	require.NoError(p, err)
	p.state = s
}

// A lesson is something that a state learns or is told, and that decides the next visit.
type lesson struct {
	opts   cif.Options
	page   func(visit int) cif.Capture
	visits int
	// tell gives feedback on the last result, and may be nil.
	tell   func(*pupil, cif.Result)
	alerts bool
}

func inTurn(format string, texts ...string) func(int) cif.Capture {
	return func(visit int) cif.Capture { return capture(visit, fmt.Sprintf(format, texts[visit%len(texts)])) }
}

var (
	birds   = strings.Fields("heron gannet puffin curlew plover petrel fulmar dunlin avocet osprey")
	slogans = inTurn("<p>%s</p>", "Plan the week in minutes", "One shared board for everything")
)

func blinking(visit int) cif.Capture {
	picture := image.NewRGBA(image.Rect(0, 0, 320, 320))
	draw.Draw(picture, picture.Bounds(), image.White, image.Point{}, draw.Src)
	shade := []color.RGBA{{R: 200, A: 255}, {B: 200, A: 255}}[visit%2]
	draw.Draw(picture, image.Rect(32, 32, 160, 128), image.NewUniform(shade), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // a buffer does not fail
	c := capture(visit, fmt.Sprintf(`<img src="/banner-%d.png">`, visit%2))
	c.Screenshot = &cif.Screenshot{PNG: encoded.Bytes()}
	return c
}

var lessons = map[string]lesson{
	"cyclic":  {page: slogans, visits: 6},
	"chaotic": {page: inTurn("<p>The bird of the moment is the %s, say our wardens.</p>", birds...), visits: 8},
	"clock": {visits: 6, page: func(visit int) cif.Capture {
		c := capture(visit, "")
		stamp := visitTime(visit).Add(23 * time.Minute).Format("15:04")
		c.Body = []byte("<main><h1>Boats</h1><p>Zato " + stamp + "</p>" + boats + "</main>")
		return c
	}},
	"screenshot": {opts: cif.Options{Visual: cif.VisualAlways}, page: blinking, visits: 6},
	"mark-noise": {page: inTurn("<p>The bird of the moment is the %s, say our wardens.</p>", birds...), visits: 2, tell: func(p *pupil, r cif.Result) {
		p.take(p.det.MarkNoise(p.state, r.Edits...))
	}},
	"unmute": {page: slogans, visits: 6, alerts: true, tell: func(p *pupil, _ cif.Result) {
		p.take(p.det.Unmute(p.state, p.state.Muted()[0].Key))
	}},
	"never-mute": {page: slogans, visits: 7, alerts: true, tell: func(p *pupil, r cif.Result) {
		p.take(p.det.NeverMute(p.state, r.Ignored[0].Section))
	}},
}

func (l lesson) teach(t *testing.T) *pupil {
	p := newPupil(t, l.opts)
	var last cif.Result
	for visit := range l.visits {
		last = p.see(l.page(visit))
	}
	if l.tell != nil {
		l.tell(p, last)
	}
	return p
}

// kept returns a pupil for what each release stored of the one that taught makes.
func kept(t *testing.T, name string, opts cif.Options, taught func(*testing.T) *pupil) (pupils []*pupil) {
	name = "lesson-" + name + ".state.json"
	if *ciftest.Record != "" {
		ciftest.Keep(t, name, ciftest.Marshal(t, taught(t).state))
	}
	for _, data := range ciftest.Kept(t, name) {
		p := newPupil(t, opts)
		require.NoError(t, p.state.UnmarshalJSON(data))
		pupils = append(pupils, p)
	}
	return pupils
}

func TestWhatAReleaseLearnedOrWasToldStillDecides(t *testing.T) {
	for name, l := range lessons {
		t.Run(name, func(t *testing.T) {
			for _, p := range kept(t, name, l.opts, l.teach) {
				for visit := l.visits; visit < l.visits+2; visit++ {
					assert.Equal(t, l.alerts, p.see(l.page(visit)).Changed, "visit %d", visit)
				}
			}

			without := l
			if without.tell = nil; l.tell == nil {
				without.visits = 1
			}
			assert.NotEqual(t, l.alerts, without.teach(t).see(l.page(without.visits)).Changed, "without the lesson")
		})
	}
}

func TestHiddenTextOfAReleaseIsKept(t *testing.T) {
	page := inTurn("<div hidden>%s</div>", "The ferry is late", "The ferry is cancelled")
	for _, p := range kept(t, "hidden", cif.Options{}, lesson{page: page, visits: 1}.teach) {
		r := p.see(page(1))
		assert.False(t, r.Changed)
		require.Len(t, r.Ignored, 1)
		assert.Equal(t, cif.ReasonHidden, r.Ignored[0].Reason)
		assert.Equal(t, "The ferry is late", r.Ignored[0].Before)
	}
}
