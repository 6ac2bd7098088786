package visual

import (
	"image"
	"strings"
)

// A TextBox is a text node and the area that it covers.
type TextBox struct {
	Text string
	Area image.Rectangle
}

// An Excused is a block whose change a rule has explained.
type Excused struct{ Before, After string }

const (
	// mostExcused bounds the blocks that are searched for every box.
	mostExcused = 200
	// A box must hold a third of its block, or a third of ampleBytes: a shorter
	// text is in the block by chance.
	leastPart, ampleBytes = 3, 12
	// margin is the pixels, and spareBytes the letters, by which a mask is wider
	// than its text.
	margin, spareBytes = 2, 2
)

// TextMasks covers the text whose change has been excused. The boxes are
// widened, since the text that was there may have been longer.
func TextMasks(boxes []TextBox, excused []Excused) (masks []image.Rectangle) {
	excused = excused[:min(len(excused), mostExcused)]
	for _, box := range boxes {
		text := strings.Join(strings.Fields(box.Text), " ")
		for _, block := range excused {
			isNew := text != "" && strings.Contains(block.After, text) && !strings.Contains(block.Before, text)
			if !isNew || leastPart*len(text) < min(len(block.After), ampleBytes) {
				continue
			}
			lostBytes := max(len(block.Before)-len(block.After), 0)
			spare := box.Area.Dx() * (lostBytes + spareBytes) / len(text)
			mask := box.Area.Inset(-margin)
			mask.Min.X -= spare
			mask.Max.X += spare
			masks = append(masks, mask)
			break
		}
	}
	return masks
}
