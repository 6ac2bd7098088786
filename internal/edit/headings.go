package edit

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/page"
)

// A heading is one that is in force at some place in the page.
type heading struct {
	level  int
	record int32 // the one that it is in, and ends with
	text   string
	// isStory says that it is the title of a teaser, and so above no other record.
	isStory bool
}

const (
	// HeadingSeparator stands between the headings of an edit.
	HeadingSeparator = " › "
	// longestHeading is the bytes past which a heading is a paragraph in large print.
	longestHeading = 200
)

func (l *List) addHeadings() {
	var open []heading
	edits := l.Edits
	for k := 0; len(edits) > 0; k++ {
		slot := &l.Slots[k]
		level := slot.Level()
		isHeading := level > 0 && slot.IsContent() && slot.Text() != "" && len(slot.Text()) <= longestHeading
		hasEdit := int(edits[0].slot) == k
		if !isHeading && !hasEdit {
			continue
		}
		for len(open) > 0 {
			top := open[len(open)-1]
			isWithin := slot.Record == top.record || !top.isStory && l.isWithin(slot.Record, top.record)
			if isWithin && (!isHeading || top.level < level) {
				break
			}
			open = open[:len(open)-1]
		}
		for ; len(edits) > 0 && int(edits[0].slot) == k; edits = edits[1:] {
			if !offer.IsLine(slot.Text()) && !slot.Is(memory.Hidden) { // those stand last
				edits[0].Heading = joinHeadings(open, edits[0].Record)
			}
		}
		if isHeading {
			open = append(open, heading{level, slot.Record, slot.Text(), l.opensTeaser(k)})
		}
	}
}

// opensTeaser reports whether the block of slot k is in a link that goes on in the next.
func (l *List) opensTeaser(k int) bool {
	own := l.Changes[k].Block
	following := slices.IndexFunc(l.Changes[k+1:min(k+1+deepestRecord, len(l.Changes))], func(c match.Change) bool { return c.Block != nil })
	if own == nil || following < 0 {
		return false
	}
	next := l.Changes[k+1+following].Block
	return own.Linked > 0 && next.Linked > 0 && next.TargetHash == 0 && next.Flags&page.Control == 0
}

// deepestRecord bounds the search for the records around a block.
const deepestRecord = 16

// isWithin reports whether a record is another one, or inside it.
func (l *List) isWithin(inner, outer int32) bool {
	for range deepestRecord {
		if inner == outer || outer == 0 {
			return true
		}
		if inner == 0 {
			break
		}
		inner = l.Records[inner-1].Parent
	}
	return false
}

// joinHeadings leaves out the title of a card, which its record gives.
func joinHeadings(open []heading, record *Record) string {
	texts := make([]string, 0, len(open))
	for _, h := range open {
		isCardTitle := record != nil && record.Link != "" && h.text == record.Title
		if !isCardTitle {
			texts = append(texts, h.text)
		}
	}
	return strings.Join(texts, HeadingSeparator)
}
