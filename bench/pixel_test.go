package bench

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"testing"
	"time"

	"github.com/orisano/pixelmatch"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/cif/cif"
)

// screenshot draws a price list of 1280 by 4000 in smoothed type.
func screenshot(b *testing.B, price, shift int) *image.RGBA {
	typeface, err := opentype.Parse(goregular.TTF)
	require.NoError(b, err)
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 16, DPI: 72})
	require.NoError(b, err)
	img := image.NewRGBA(image.Rect(0, 0, 1280, 4000))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(0, 0, 1280, shift), image.NewUniform(color.RGBA{250, 200, 0, 255}), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: img, Src: image.Black, Face: face}
	for line := range 140 {
		pen.Dot = fixed.P(80, 40+shift+28*line)
		pen.DrawString(fmt.Sprintf("Item %d is cut from one plank of ash and shaped by hand, and leaves our workshop on a weekday by tracked post. Price: $%d",
			line, map[bool]int{true: price, false: 10 + line}[line == 70]))
	}
	return img
}

// BenchmarkPixelDiff reports how many times as fast PixelDiff is as pixelmatch.
// Neither draws an overlay.
func BenchmarkPixelDiff(b *testing.B) {
	before := screenshot(b, 49, 0)
	for name, after := range map[string]*image.RGBA{"PriceChanged": screenshot(b, 59, 0), "Shifted": screenshot(b, 49, 13)} {
		b.Run(name, func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				result := cif.PixelDiff(before, after, cif.PixelOptions{})
				middle := time.Now()
				differing, err := pixelmatch.MatchPixel(before, after)
				ours, theirs = ours+middle.Sub(start), theirs+time.Since(middle)
				require.NoError(b, err)
				require.Positive(b, differing)
				require.NotEmpty(b, result.Regions)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.Seconds()*1000/float64(b.N), "ms")
			b.ReportMetric(float64(theirs)/float64(ours), "x-speed")
		})
	}
}
