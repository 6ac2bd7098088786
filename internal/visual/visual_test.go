package visual

import (
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTextMasks(t *testing.T) {
	area := image.Rect(100, 10, 150, 20)
	for _, c := range []struct {
		why, box string
		block    Excused
		want     []image.Rectangle
	}{
		{"two letters and a margin wider", "09:07", Excused{"At 08:07", "At 09:07"}, []image.Rectangle{image.Rect(78, 8, 172, 22)}},
		{"wider still for text that shrank", " 1 \n min ", Excused{"59 secs", "1 min"}, []image.Rectangle{image.Rect(58, 8, 192, 22)}},
		{"text that was there before", "Posted", Excused{"Posted 08:07", "Posted 09:07"}, nil},
		{"a match by chance", "9", Excused{"Posted 08:07", "Posted 09:07"}, nil},
		{"no text", " ", Excused{"8", "9"}, nil},
	} {
		assert.Equal(t, c.want, TextMasks([]TextBox{{c.box, area}}, []Excused{c.block}), c.why)
	}
}

func TestAnAreaExplainsWhatAtMostDoublesIt(t *testing.T) {
	a := area{Rectangle: image.Rect(0, 0, 92, 92)}
	for region, want := range map[image.Rectangle]bool{
		image.Rect(10, 10, 20, 20): true,
		image.Rect(99, 0, 110, 10): true,
		image.Rect(100, 0, 110, 9): false,
		image.Rect(0, 0, 200, 100): true,
		image.Rect(0, 0, 201, 100): false,
	} {
		assert.Equal(t, want, a.explains(region), region)
	}
}

func TestAnAreaForgetsTheLookThatItSawLeastLately(t *testing.T) {
	var a area
	for hash := range uint32(maxLooks) {
		assert.True(t, a.see(look{hash: hash, accepted: true}))
	}
	assert.False(t, a.see(look{hash: 0}))
	assert.Equal(t, look{hash: 0, accepted: true}, a.latest(), "it stays accepted")

	a.see(look{hash: maxLooks})
	assert.Len(t, a.looks, maxLooks)
	assert.Equal(t, -1, a.find(1))
	assert.Equal(t, maxLooks-2, a.find(0))
}

// striped returns an image ten pixels wide, with a row for each grey.
func striped(greys ...uint8) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, 10, len(greys)))
	for i := range img.Pix {
		img.Pix[i] = greys[i/10]
	}
	return img
}

func TestRemovedRowsCountUnlessAMaskCoversTheirPlace(t *testing.T) {
	pair := Align(striped(0, 50, 100, 150), striped(0, 150))
	place := image.Rect(0, 1, 10, 2)

	d := pair.Diff(DefaultTolerance, nil)
	assert.InDelta(t, 0.5, d.Share, 0)
	assert.Equal(t, []image.Rectangle{place}, d.Regions)
	assert.Zero(t, pair.Diff(DefaultTolerance, []image.Rectangle{place}).Share)
}

func TestAPartIsReportedInTheCoordinatesOfTheWhole(t *testing.T) {
	before, after := striped(0, 50, 100), striped(200, 200, 50, 100)
	after.SetGray(6, 3, color.Gray{Y: 255})
	was, is := Boxes{Watched: []image.Rectangle{image.Rect(5, 1, 10, 3)}}, Boxes{Watched: []image.Rectangle{image.Rect(5, 2, 10, 4)}}

	d := alignParts(before, after, was, is).Diff(DefaultTolerance, nil)
	assert.Equal(t, []image.Rectangle{image.Rect(6, 3, 7, 4)}, d.Regions)
	assert.InDelta(t, 0.1, d.Share, 0)
}
