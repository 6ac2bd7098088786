package read

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// switches finds the prices that a click puts in the place of those that are shown,
// as a yearly price takes that of a monthly one.
type switches struct {
	hasSwitch bool // a control has been shown
	// switched holds the hidden blocks that a control before them may show, in ascending order.
	switched []int
}

func isSwitch(e *markup.Element, a *attributes, f *frame) bool {
	switch e.Atom {
	case atom.Button, atom.Label, atom.Select:
		return true
	case atom.Input:
		return a.hasType("checkbox", "radio")
	}
	isPressed := e.Atom == atom.A && f.toggle != noToggle || a.role == "button"
	return isPressed || a.toggles || a.clickable || a.role == "switch" || a.role == "tab"
}

// noteSwitched takes the setting of hidden text that has just been written.
func (h *htmlSink) noteSwitched(f *frame) {
	mayShow := h.hasSwitch && f.text == readText && !f.inPopUp && h.w.Always&page.Excluded == 0
	isNoted := len(h.switched) > 0 && h.switched[len(h.switched)-1] == h.hidden.Len()
	if mayShow && !isNoted && h.hidden.Pending() > 0 {
		h.switched = append(h.switched, h.hidden.Len())
	}
}

// noteSwitchedPrices writes each such price beside its shown twin, and returns the blocks that stay hidden.
func (h *htmlSink) noteSwitchedPrices(shown, hidden []page.Block) []page.Block {
	for rest := h.switched; len(rest) > 0; {
		place, size := hidden[rest[0]].ShownBefore, 1
		for size < len(rest) && hidden[rest[size]].ShownBefore == place {
			size++
		}
		h.notePricesAt(int(place), rest[:size], shown, hidden)
		rest = rest[size:]
	}
	return slices.DeleteFunc(hidden, func(b page.Block) bool { return b.Text == "" })
}

// notePricesAt takes the hidden blocks that stand at one place, and empties those that it notes.
func (h *htmlSink) notePricesAt(place int, run []int, shown, hidden []page.Block) {
	twin := nearestPrice(shown, place, len(run)) // what they replace is about as long as they are
	if twin < 0 {
		return
	}
	for _, i := range run {
		b := &hidden[i]
		if isPriceLine(b.Text) && !strings.Contains(shown[twin].Text, b.Text) {
			h.notes = append(h.notes, page.Note{Block: int32(twin), Text: "[hidden: " + bracketless.Replace(b.Text) + "]"})
			b.Text = ""
		}
	}
}

// nearestPrice returns the line with a price that is nearest to a place between blocks, or -1.
func nearestPrice(blocks []page.Block, place, reach int) int {
	for distance := range reach {
		for _, i := range [...]int{place - 1 - distance, place + distance} {
			if 0 <= i && i < len(blocks) && isPriceLine(blocks[i].Text) {
				return i
			}
		}
	}
	return -1
}

// besideFigure captures the sign or word before a figure, and the one after it.
var besideFigure = pattern(`(\p{Sc}|\pL*)\.? ?\d[\d.,]* ?(\p{Sc}|\pL*)`)

// isPriceLine reports whether text is short and holds a price. One of zero only waits for a script to fill it in.
func isPriceLine(text string) bool {
	if len(text) > longestLine || !strings.ContainsAny(text, "123456789") {
		return false
	}
	return slices.ContainsFunc(besideFigure().FindAllStringSubmatch(text, -1), func(words []string) bool {
		return isCurrency([]byte(words[1])) || isCurrency([]byte(words[2]))
	})
}
