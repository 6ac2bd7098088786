package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/reason"
)

// An empty array of JSON is a block, "jobs: []", which goes when the first element
// comes, "jobs[].name: …". That element is the edit, and the list has not changed.

// An emptyList is the edit of such a block.
type emptyList struct {
	path   string
	kind   Kind
	record int32
}

// dropEmptyLists moves those edits to the ignored ones.
func (c *Comparison) dropEmptyLists() {
	if !slices.ContainsFunc(c.Edits, func(e Edit) bool { _, is := c.asEmptyList(&e); return is }) {
		return
	}
	explained := map[emptyList]bool{}
	for i := range c.Edits {
		c.noteListsAround(&c.Edits[i], explained)
	}
	c.Edits = slices.DeleteFunc(c.Edits, func(e Edit) bool {
		list, is := c.asEmptyList(&e)
		if is && explained[list] {
			c.Ignored = append(c.Ignored, Ignored{reason.Reflow, e.Before, e.After, e.Section, e.Key})
		}
		return is && explained[list]
	})
}

func (c *Comparison) asEmptyList(e *Edit) (list emptyList, is bool) {
	slot := &c.next.slots[e.slot]
	if e.Kind != Added && e.Kind != Removed || !slot.Is(history.Keyed) {
		return emptyList{}, false
	}
	path, is := strings.CutSuffix(cmp.Or(e.After, e.Before), "[]")
	return emptyList{strings.TrimSuffix(path, ": "), e.Kind, slot.Record}, is
}

// noteListsAround notes the empty lists that would have to go for an edit to come,
// or to come for it to go.
func (c *Comparison) noteListsAround(e *Edit, lists map[emptyList]bool) {
	slot := &c.next.slots[e.slot]
	if e.Kind != Added && e.Kind != Removed || slot.Record == 0 {
		return
	}
	opposite := Added
	if e.Kind == Added {
		opposite = Removed
	}
	path, _, _ := strings.Cut(cmp.Or(e.After, e.Before), ": ")
	for record := slot.Record; record != 0; {
		end := strings.LastIndex(path, "[]")
		if end < 0 {
			return
		}
		path, record = path[:end], c.next.records[record-1].Parent
		lists[emptyList{path, opposite, record}] = true
	}
}

func (c *Comparison) isEmptyArray(k int) bool {
	block := c.marks[k].block
	return block != match.None && c.next.slots[k].Is(history.Keyed) && strings.HasSuffix(c.blocks[block].Text, "[]")
}
