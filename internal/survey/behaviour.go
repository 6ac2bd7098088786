package survey

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// A count that grows is noise on a card, and news in a row of
// data. So a slot has a behaviour only if its record is of a kind that allows it.

// A recordContent sums up the blocks of a record.
type recordContent struct {
	blocks int
	// hasPriceLine says that one of them is a price.
	hasPriceLine bool
}

// recordContents returns that of each record, by its number.
func (s *Survey) recordContents() []recordContent {
	all := make([]recordContent, len(s.Presence))
	for k := range s.Slots {
		slot := &s.Slots[k]
		if slot.Record == 0 || !slot.Now.Present() {
			continue
		}
		own := &all[slot.Record]
		own.blocks++
		if slot.Is(memory.Title) {
			continue
		}
		own.hasPriceLine = own.hasPriceLine || isPriceLine(&slot.Now)
	}
	return all
}

// behaviourOf returns the slot's behaviour, if its record is of a kind in which that may
// be noise. A count is so only beside something that it is about: in a row of
// figures or of data, it is the point.
func (s *Survey) behaviourOf(k int, content recordContent) memory.Behaviour {
	slot := &s.Slots[k]
	record := &s.Records[slot.Record-1]
	if record.Loose {
		return 0
	}
	behaviour := memory.BehaviourOf(&s.Changes[k].Was.Now, &slot.Now, s.visit)
	if behaviour != memory.Grows {
		return behaviour
	}
	besidePrice := content.hasPriceLine && !isPriceLine(&slot.Now)
	isCard := (record.Link != 0 || besidePrice) && !slot.Is(memory.Keyed)
	if !isCard || content.blocks == 1 && s.isRowOfFigures(k) {
		return 0
	}
	return behaviour
}

func isBareFigure(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789.,;|\" ") == ""
}

// isRowOfFigures reports whether slot k is a row that has only a name and its figures.
func (s *Survey) isRowOfFigures(k int) bool {
	names, figures := 0, 0
	for cell := range strings.SplitSeq(s.Changes[k].Block.Text, "\t") {
		if isBareFigure(cell) {
			figures++
		} else if cell != "" {
			names++
		}
	}
	return names == 1 && figures > 0 && !slices.ContainsFunc(s.Slots[k].Now.Numerals, form.Numeral.IsTime)
}

// priceWords is the most words in a line that states a price, with its tax and its unit.
const priceWords = 8

func isPriceLine(b *memory.Block) bool { return b.Get().Prices != 0 && b.Words <= priceWords }
