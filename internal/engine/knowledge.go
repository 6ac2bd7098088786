package engine

import (
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/recent"
	"github.com/cif/cif/internal/sections"
)

// Knowledge is all that has been learned about a URL. It is immutable, and the
// zero Knowledge has seen nothing.
type Knowledge struct {
	Sections sections.Table
	// Edition is the way in which the blocks were read from their bytes.
	Edition uint8
	// Feed says that the last capture was a feed.
	Feed bool
	// Dialect is that of the last capture, if it was a table of CSV or TSV.
	Dialect *page.Dialect

	slots    []memory.Slot   // in page order; an empty slot stays where its block was
	records  []memory.Record // those that the slots are in
	lessons  []memory.Lesson // what whole lists have learned
	hidden   []memory.Block  // the text that the page does not show, from format 2 until it has its text
	language string          // of the last capture
	visits   int32           // not counting repeats
	rules    uint64          // those of the engine that read the blocks' text
	stable   [32]byte        // the stable hash of the accepted version
	dropped  recent.Set      // items that left a feed
}

// StoredSize estimates the bytes that Code writes.
func (k *Knowledge) StoredSize() int {
	const perSlot = 20
	return perSlot * len(k.slots)
}

// Code writes or reads all but the text.
func (k *Knowledge) Code(c *pack.Codec) {
	pack.Int(c, &k.visits)
	pack.Hash(c, &k.rules, 8)
	c.Array(k.stable[:])
	isTable := k.Dialect != nil
	c.Flags(&k.Feed, &isTable)
	if dialect := pack.Optional(c, &k.Dialect, isTable); dialect != nil {
		dialect.Code(c)
	}
	k.dropped.Code(c)
	memory.Code(c, &k.slots, k.visits)
	k.Sections.Code(c)
	if c.Version() == pack.FirstVersion {
		k.Edition = 1
		k.nameLearners()
		return
	}
	pack.Int(c, &k.Edition)
	c.String(&k.language)
	memory.CodeRecords(c, &k.records)
	memory.CodeLessons(c, &k.lessons, k.visits)
	if c.Version() == pack.SecondVersion {
		memory.CodeBlocks(c, &k.hidden)
	}
	for i := range k.slots {
		c.Require(0 <= k.slots[i].Record && int(k.slots[i].Record) <= len(k.records))
	}
}

// AppendText appends the text that Code leaves out.
func (k *Knowledge) AppendText(text []byte) []byte {
	text = memory.AppendText(text, k.slots)
	return memory.AppendRecordText(text, k.records)
}

// SetText gives knowledge that was just read the text of AppendText, and
// reports whether it fits.
func (k *Knowledge) SetText(text string) bool {
	text, slotsFit := memory.SetText(k.slots, text)
	text, recordsFit := memory.SetRecordText(k.records, text)
	text, hiddenFits := memory.SetBlockText(k.hidden, text)
	for _, b := range k.hidden {
		k.slots = append(k.slots, memory.Slot{Now: b, Place: memory.Place{Role: memory.Hidden}})
	}
	k.hidden = nil
	return slotsFit && recordsFit && hiddenFits && text == ""
}

// Visits counts the usable captures, but for repeats.
func (k *Knowledge) Visits() int { return int(k.visits) }
