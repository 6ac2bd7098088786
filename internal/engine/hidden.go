package engine

import (
	"slices"

	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
)

// keepHidden notes the text that the document holds and does not show. That never
// alerts, so a field, which lists nothing, has no use for it.
func (c *Comparison) keepHidden() {
	hidden := c.doc.Page.Hidden
	if !c.engine.KeepText {
		hidden = nil
	}
	c.next.hidden = make([]history.Block, len(hidden))
	for i := range hidden {
		c.next.hidden[i] = history.Block{Hash: hidden[i].Hash, Text: hidden[i].Text, Size: int32(len(hidden[i].Text))}
	}
}

// Hides reports whether a document's hidden text is that of the last capture.
func (k *Knowledge) Hides(hidden []page.Block) bool {
	return slices.EqualFunc(k.hidden, hidden, func(a history.Block, b page.Block) bool { return a.Hash == b.Hash })
}

// listHidden lists the changes of hidden text. Where as many blocks came as went,
// each is shown with the one that it replaced.
func (c *Comparison) listHidden() {
	old, now := c.before.hidden, c.next.hidden
	sameText := func(a, b history.Block) bool { return a.Hash == b.Hash }
	if c.before.Edition != page.CurrentEdition || slices.EqualFunc(old, now, sameText) {
		return
	}
	reported := map[uint64]bool{}
	for _, e := range c.Edits {
		reported[page.Hash(e.Before)], reported[page.Hash(e.After)] = true, true
	}
	went, came := missingFrom(now, old, reported), missingFrom(old, now, reported)
	if len(went) == len(came) {
		for i := range went {
			c.Ignored = append(c.Ignored, Ignored{Reason: reason.Hidden, Before: went[i], After: came[i]})
		}
		return
	}
	for _, text := range came {
		c.Ignored = append(c.Ignored, Ignored{Reason: reason.Hidden, After: text})
	}
	for _, text := range went {
		c.Ignored = append(c.Ignored, Ignored{Reason: reason.Hidden, Before: text})
	}
}

// missingFrom returns the texts of the blocks that others lack, but for some.
func missingFrom(others, blocks []history.Block, except map[uint64]bool) (texts []string) {
	counts := make(map[uint64]int, len(others))
	for i := range others {
		counts[others[i].Hash]++
	}
	for i := range blocks {
		b := &blocks[i]
		counts[b.Hash]--
		if counts[b.Hash] < 0 && !except[b.Hash] {
			texts = append(texts, b.Text)
		}
	}
	return texts
}
