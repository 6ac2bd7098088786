package engine

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// A wish is the caller's word that a place matters. It is watched and major from then
// on, and the rule that last silenced it does so no more.

// Wish returns knowledge with a wish for what has the key: a mute, or the place of
// an edit or of something ignored. It returns false if nothing has. k must hold text.
func (e *Engine) Wish(k *Knowledge, key uint32) (*Knowledge, bool) {
	next, found := k.Unmute(key)
	if !found {
		found = slices.ContainsFunc(k.lessons, func(l memory.Lesson) bool { return l.Unmuted() && l.Key() == key })
		next = new(*k)
		next.slots = slices.Clone(k.slots)
	}
	reader, visit := e.lastReader(k), &memory.Visit{Config: &e.learning, Number: k.visits}
	for i := range next.slots {
		slot := &next.slots[i]
		switch {
		case key == 0:
		case slot.ID == key:
			found = true
			slot.Wish(reader, visit)
		case k.slots[i].Order.Key == key:
			found = true
			slot.Order = memory.Order{Unmuted: true, Key: key}
		}
	}
	next.nameLearners()
	return next, found
}

// Withdraw returns knowledge without the wish that has the key, or false if there is none.
func (k *Knowledge) Withdraw(key uint32) (*Knowledge, bool) {
	next := new(*k)
	next.slots, next.lessons = slices.Clone(k.slots), slices.Clone(k.lessons)
	if i := slices.IndexFunc(k.lessons, func(l memory.Lesson) bool { return l.Unmuted() && l.Key() == key }); i >= 0 {
		next.lessons = slices.Delete(next.lessons, i, i+1)
		return next, true
	}
	found := false
	for i := range next.slots {
		slot := &next.slots[i]
		if slot.Is(memory.Mattered) && slot.ID == key {
			found = true
			slot.Withdraw(&memory.Visit{Number: k.visits})
		}
		if slot.Order.IsWished() && slot.Order.Key == key {
			found, slot.Order = true, memory.Order{}
		}
	}
	return next, found
}

// Wishes lists them, as mutes with the reason Mattered.
func (k *Knowledge) Wishes() (wishes []Mute) {
	lists := map[uint32][]memory.Topic{}
	for _, l := range k.lessons {
		if l.Unmuted() {
			lists[l.List] = append(lists[l.List], l.Topic)
		}
	}
	orders := map[uint32]bool{}
	for i := range k.slots {
		slot := &k.slots[i]
		wish := Mute{slot.ID, reason.Mattered, slot.Text(), document.SectionID(slot.Section)}
		if slot.Is(memory.Mattered) {
			wishes = append(wishes, wish)
		}
		if order := slot.Order; order.IsWished() && !orders[order.Key] {
			orders[order.Key], wish.Key = true, order.Key
			wishes = append(wishes, wish)
		}
		if slot.Record != 0 && slot.Now.Present() {
			list := k.records[slot.Record-1].List
			for _, topic := range lists[list] {
				wish.Key = topic.Key()
				wishes = append(wishes, wish)
			}
			delete(lists, list)
		}
	}
	return wishes
}

// awaitFeedback keeps an empty slot that is out of scope for a while, so that its key holds.
func (c *Comparison) awaitFeedback(k int) {
	slot, was := &c.next.slots[k], c.marks[k].was
	switch {
	case !c.engine.KeepText:
		slot.Past = nil
	case was.Now.Present():
		slot.Await(&was.Now, &c.visit)
	default:
		slot.JudgeStill(&c.visit) // which forgets it in time
	}
}

// noteMask notes whether a form of noise was the last thing to silence a slot.
func noteMask(slot *memory.Slot, m *mark) {
	isForm := reason.None < m.ignored && m.ignored <= reason.PriceFormat || m.ignored == reason.Target
	if m.edit != 0 || m.ignored != reason.None {
		slot.Role &^= memory.Masked
	}
	if isForm && m.edit == 0 {
		slot.Role |= memory.Masked
	}
}

// readWished reads the blocks that are content though their labels say otherwise.
func (c *Comparison) readWished() {
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		if slot.Is(memory.Mattered|memory.Hidden) && slot.IsContent() && slot.Now.Present() && !slot.Now.IsRead() {
			slot.Now.Reading = c.reader().Read(c.blocks[c.marks[k].block].Text, slot.Flags())
		}
	}
}

// hasOtherAddress reports whether slot k is watched to the letter, and only its link has changed.
func (c *Comparison) hasOtherAddress(k int) bool {
	slot, was := &c.next.slots[k], c.marks[k].was
	isExact := slot.Is(memory.Mattered) && slot.Is(memory.Pinned)
	accepted := was.Accepted()
	if !isExact || accepted.Hash != slot.Now.Hash || accepted.Target == slot.Now.Target {
		return false
	}
	slot.Remember(&c.visit) // a wish has given it a history
	return true
}

// addressesOf returns those of the block in slot k, as text to follow its own.
func (c *Comparison) addressesOf(k int) string {
	if c.marks[k].block == match.None {
		return " <another address>"
	}
	b := c.blocks[c.marks[k].block]
	return " <" + strings.Join(c.doc.Page.Targets[b.FirstTarget:b.EndTarget], " ") + ">"
}
