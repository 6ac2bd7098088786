package engine

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// A count that grows is noise on a card, and news in a row of
// data. So a slot has a motion only if its record is of a kind that allows it.

// A recordContent sums up the blocks of a record.
type recordContent struct {
	blocks int
	// hasPriceLine says that one of them is a price.
	hasPriceLine bool
}

// recordContents returns that of each record, by its number.
func (c *Comparison) recordContents() []recordContent {
	all := make([]recordContent, len(c.lists.presence))
	for k := range c.next.slots {
		slot := &c.next.slots[k]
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

// motionOf returns the slot's motion, if its record is of a kind in which that may
// be noise. A count is so only beside something that it is about: in a row of
// figures or of data, it is the point.
func (c *Comparison) motionOf(k int, content recordContent) memory.Motion {
	slot := &c.next.slots[k]
	record := &c.next.records[slot.Record-1]
	if record.Loose {
		return memory.NoMotion
	}
	motion := memory.MotionOf(&c.marks[k].was.Now, &slot.Now, &c.visit)
	if motion != memory.CountGrows {
		return motion
	}
	besidePrice := content.hasPriceLine && !isPriceLine(&slot.Now)
	isCard := (record.Link != 0 || besidePrice) && !slot.Is(memory.Keyed)
	if !isCard || content.blocks == 1 && c.isRowOfFigures(k) {
		return memory.NoMotion
	}
	return motion
}

func isBareFigure(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789.,;|\" ") == ""
}

// isRowOfFigures reports whether slot k is a row that has only a name and its figures.
func (c *Comparison) isRowOfFigures(k int) bool {
	names, figures := 0, 0
	for cell := range strings.SplitSeq(c.blocks[c.marks[k].block].Text, "\t") {
		if isBareFigure(cell) {
			figures++
		} else if cell != "" {
			names++
		}
	}
	return names == 1 && figures > 0 && !slices.ContainsFunc(c.next.slots[k].Now.Numerals, form.Numeral.IsTime)
}
