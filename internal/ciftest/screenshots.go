package ciftest

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

// Button is where ButtonShot paints.
var Button = cif.Region{X: 60, Y: 20, Width: 20, Height: 10}

// ButtonShot is a page whose button has the colour of a letter. With "." it is hidden.
func ButtonShot(t *testing.T, look rune) cif.Capture {
	img := image.NewRGBA(image.Rect(0, 0, 100, 60))
	Paint(img, img.Rect, color.White)
	if look != '.' {
		Paint(img, Button.Rect(), color.RGBA{uint8(look%6) * 40, uint8(look/6%6) * 40, 0, 255})
	}
	c := Capture(Site(""))
	c.Screenshot = &cif.Screenshot{PNG: Encode(t, img)}
	return c
}

// Paint fills an area with a colour.
func Paint(img draw.Image, area image.Rectangle, c color.Color) {
	draw.Draw(img, area, image.NewUniform(c), image.Point{}, draw.Src)
}

// Encode returns a PNG.
func Encode(t *testing.T, img image.Image) []byte {
	var b bytes.Buffer
	require.NoError(t, png.Encode(&b, img))
	return b.Bytes()
}
