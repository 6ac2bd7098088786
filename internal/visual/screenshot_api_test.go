package visual_test

import (
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

// seeButton shows the button's looks in turn, and returns "!" for each alert and
// "." for each quiet visit.
func seeButton(w *ciftest.Watcher, t *testing.T, looks string) string {
	marks := []byte(strings.Repeat(".", len(looks)))
	for i, look := range looks {
		if w.Take(ciftest.ButtonShot(t, look)).Changed {
			marks[i] = '!'
		}
	}
	return string(marks)
}

func TestAreasAreMutedOnlyOnEvidence(t *testing.T) {
	for name, c := range map[string]struct{ looks, want string }{
		"shown now and then": {
			"...aaa...aaa...aaa...aaa...aaa",
			"...!..!..!..!..!..!..!..!..!..",
		},
		"shown for one visit": {
			"......a......a......a......a.",
			"......!!.....!!.....!!.....!!",
		},
		"two variants, then news": {
			"ababbabaabcab",
			".!........!..",
		},
		"new on every visit, then calm": {
			"abcdefgggggggggggggggh",
			".!!..................!",
		},
	} {
		assert.Equal(t, c.want, seeButton(ciftest.Watch(t, cif.Options{Visual: cif.VisualAlways}), t, c.looks), name)
	}
}

func TestAMutedAreaIsListedAndUndone(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{Visual: cif.VisualAlways})
	seeButton(w, t, "ab")
	assert.Empty(t, w.State.Muted())
	r := w.Take(ciftest.ButtonShot(t, 'a'))
	mute := cif.Mute{Key: "area-1", Reason: cif.ReasonVisualNoise, Text: "20×10 at 60,20"}
	assert.Equal(t, []cif.Mute{mute}, r.Muted)
	assert.Equal(t, []cif.Ignored{{Reason: mute.Reason, Before: mute.Text, After: mute.Text, Key: mute.Key}}, r.Ignored)
	assert.Empty(t, w.Take(ciftest.ButtonShot(t, 'b')).Muted, "it is no longer new")
	assert.Equal(t, []cif.Mute{mute}, w.State.Muted())

	next, err := w.Det.Unmute(w.State, mute.Key)
	require.NoError(t, err)
	assert.NotEmpty(t, w.State.Muted(), "a state is a value")
	w.State = next
	assert.Equal(t, ".!!!!!!!", seeButton(w, t, "bababcde"))
	assert.Empty(t, w.State.Muted())
	_, err = w.Det.Unmute(w.State, mute.Key)
	assert.ErrorIs(t, err, cif.ErrNotFound)
}

// The state is from the first release, after the button's looks "abcd".
func TestAreasOfTheFirstReleaseStayMuted(t *testing.T) {
	data, err := os.ReadFile("../../testdata/screenshot-v1.json")
	require.NoError(t, err)
	for looks, want := range map[string]string{"efg": "...", "ddddddddddddddddddde": "...................!"} {
		w := ciftest.Watch(t, cif.Options{Visual: cif.VisualAlways})
		require.NoError(t, w.State.UnmarshalJSON(data))
		assert.Len(t, w.State.Muted(), 1)
		assert.Equal(t, want, seeButton(w, t, looks))
	}
}

// A stack is a page of blocks, one under another with a margin between them.
type stack []block

type block struct {
	height, left int
	ink          uint64 // the seed of its speckles
	role         string // "watched", "ignored" or none
}

func (s stack) capture(t *testing.T) cif.Capture {
	const width, margin, leastHeight = 60, 6, 150
	height := margin
	for _, b := range s {
		height += b.height + margin
	}
	img := image.NewRGBA(image.Rect(0, 0, 100, max(height, leastHeight)))
	ciftest.Paint(img, img.Rect, color.White)
	shot, top := &cif.Screenshot{}, margin
	for _, b := range s {
		box := cif.Region{X: b.left, Y: top, Width: width, Height: b.height}
		random := rand.New(rand.NewPCG(b.ink, 1))
		for i := range width * b.height {
			img.Set(box.X+i%width, box.Y+i/width, color.Gray{uint8(random.IntN(2) * 255)})
		}
		switch b.role {
		case "watched":
			shot.Watched = append(shot.Watched, box)
		case "ignored":
			shot.Ignored = append(shot.Ignored, box)
		}
		top += b.height + margin
	}
	shot.PNG = ciftest.Encode(t, img)
	c := ciftest.Capture(ciftest.Site(""))
	c.Screenshot = shot
	return c
}

func TestOnlyTheSelectedPartOfAScreenshotCounts(t *testing.T) {
	text, otherText := block{height: 20, ink: 1}, block{height: 20, ink: 2}
	slide, tallSlide := block{height: 30, ink: 3, role: "ignored"}, block{height: 130, ink: 4, role: "ignored"}
	otherSlide := block{height: 30, ink: 5, role: "ignored"}
	offer, terms := block{height: 15, ink: 6, role: "watched"}, block{height: 15, ink: 7, role: "watched"}
	movedOffer, shortOffer := offer, offer
	movedOffer.left, shortOffer.height = 25, 10
	for name, c := range map[string]struct {
		before, after stack
		// top is that of the first region, or zero if nothing has changed.
		top int
	}{
		"another slide":                 {stack{slide, text}, stack{otherSlide, text}, 0},
		"a taller slide":                {stack{slide, text}, stack{tallSlide, text}, 0},
		"a shorter slide":               {stack{tallSlide, text}, stack{slide, text}, 0},
		"a slide that comes":            {stack{text, otherText}, stack{text, slide, otherText}, 0},
		"a slide that goes":             {stack{text, slide, otherText}, stack{text, otherText}, 0},
		"an edit under a slide":         {stack{slide, text}, stack{otherSlide, otherText}, 42},
		"an edit under a taller slide":  {stack{slide, text}, stack{tallSlide, otherText}, 142},
		"an edit outside the selection": {stack{text, offer}, stack{otherText, offer}, 0},
		"a selection that moves":        {stack{offer}, stack{text, movedOffer}, 0},
		"two that move apart":           {stack{offer, terms}, stack{offer, text, terms}, 0},
		"two that move together":        {stack{offer, text, terms}, stack{offer, terms}, 0},
		"an edit in the selection":      {stack{offer}, stack{text, terms}, 32},
		"a selection that shrinks":      {stack{offer}, stack{shortOffer}, 15},
		"a selection that is hidden":    {stack{text, offer}, stack{text}, 32},
		"one of two that is hidden":     {stack{offer, terms}, stack{offer}, 20},
	} {
		t.Run(name, func(t *testing.T) {
			w := ciftest.Watch(t, cif.Options{Visual: cif.VisualAlways})
			w.Take(c.before.capture(t))
			r := w.Take(c.after.capture(t))
			require.Equal(t, c.top != 0, r.Changed, "%+v", r.Visual)
			if r.Changed {
				assert.Equal(t, c.top, r.Visual.Regions[0].Y)
			}
			assert.False(t, w.Take(c.after.capture(t)).Changed)
		})
	}
}
