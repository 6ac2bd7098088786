package engine

import (
	"cmp"
	"strings"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
)

// An Ignored is a difference and the rule that excuses it.
type Ignored struct {
	Reason        reason.Reason
	Before, After string
	Section       document.SectionID
	// Key names the mute that excuses it, or else its slot.
	Key uint32
}

// whyUnwatched returns the reason for ignoring a slot that is out of scope.
func whyUnwatched(s *memory.Slot) reason.Reason {
	if s.Is(memory.Excluded) {
		return reason.Selector
	}
	if s.Is(memory.Hidden) {
		return reason.Hidden
	}
	return reason.Chrome
}

// decide finds what is an edit: slot by slot, and then for whole lists and records.
func (c *Comparison) decide() {
	c.visit.Page = c.survey()
	c.lists.presence = c.presences()
	if c.next.Feed {
		c.feed.window = c.feedWindow()
	}
	c.openLessons()
	c.joinPools()

	// A field that moves in most records is evidence for this very verdict, as is
	// all that differs between repeats. A list's turnover between visits is
	// evidence only for the next.
	drawn := c.surveyRotations()
	if c.visit.Repeat {
		c.learnLists(append(c.surveyFields(), drawn...))
	} else {
		c.learnLists(c.surveyFields())
	}
	for k := range c.next.slots {
		c.decideSlot(k)
	}
	c.decideRotations()
	c.decideWholes()
	if !c.visit.Repeat {
		c.learnLists(drawn)
	}
}

func (c *Comparison) decideSlot(k int) {
	slot, m := &c.next.slots[k], &c.marks[k]
	was := &m.was.Now
	if c.outOfScope(m.was, slot) {
		c.decideUnwatched(k)
		if m.edit != 0 {
			return
		}
		if was.Hash != slot.Now.Hash || was.Target != slot.Now.Target {
			m.ignored = whyUnwatched(slot)
		}
		return
	}
	if isAdvert(slot) && !m.was.Is(memory.Watched) {
		slot.Past = nil // the caller has widened the scope, which is no edit of the page
	}
	verdict := c.judge(k)
	if isAdvert(slot) && !slot.Is(memory.Watched) {
		slot.Remember(&c.visit)
	}
	if verdict.Ignored != reason.None {
		m.ignored = verdict.Ignored
	}
	if verdict.Edit {
		m.edit = kindOf(slot.Accepted(), &slot.Now)
	} else if slot.Order.Pending {
		m.edit = Moved
	}
}

// outOfScope reports whether a slot is not watched, or is a rotating link that
// has only been given another address, or none.
func (c *Comparison) outOfScope(was, now *memory.Slot) bool {
	if was.IsContent() || now.IsContent() {
		return false
	}
	// What an earlier release watched is watched once more, whatever today's label.
	isUpgrade := c.successor != nil
	staysWatched := was.Is(memory.Watched) && (now.Is(memory.Watched) || isUpgrade)
	return !staysWatched || was.Now.Target != now.Now.Target
}

func (c *Comparison) judge(k int) memory.Verdict {
	slot, m := &c.next.slots[k], &c.marks[k]
	was := &m.was.Now
	if c.hasOtherAddress(k) {
		return memory.Verdict{Edit: true}
	}
	if was.Hash == slot.Now.Hash {
		verdict := slot.JudgeStill(&c.visit)
		if was.Target != slot.Now.Target && m.ignored == reason.None {
			verdict.Ignored = reason.Target
		}
		return verdict
	}
	m.muteKey = 0
	if c.next.Feed && !slot.Is(memory.Mattered) && c.rollsOverFeed(slot, m) {
		return memory.Verdict{Ignored: reason.Dropped}
	}
	return slot.JudgeChange(was, c.clues(k), &c.visit)
}

// clues returns what the page around slot k says of its change.
func (c *Comparison) clues(k int) memory.Clues {
	slot, m := &c.next.slots[k], &c.marks[k]
	clues := memory.Clues{
		Guessed:    m.guessed,
		Shared:     c.sharedMotion(k),
		IsThePoint: c.isThePoint(slot),
		IsStatus:   c.isStatus(k),
	}
	if slot.Now.Present() {
		clues.Text = c.blocks[m.block].Text
	}
	if slot.Is(memory.Keyed) { // data has no quotation of the day
		clues.IsThePoint = clues.IsThePoint || !c.visit.Repeat && isPhrase(page.KeyedValue(clues.Text))
	}
	return clues
}

// isPhrase reports whether a value is words, and no token.
func isPhrase(value string) bool {
	return strings.Contains(value, " ") || !strings.ContainsAny(value, "0123456789")
}

// listIgnored lists what the marks excuse.
func (c *Comparison) listIgnored() {
	for k := range c.marks {
		slot, m := &c.next.slots[k], &c.marks[k]
		noteMask(slot, m)
		if m.ignored == reason.None {
			continue
		}
		c.name(k)
		before := m.was.Now.Text
		if m.ignored == reason.Reflow {
			before = ""
		}
		c.Ignored = append(c.Ignored, Ignored{m.ignored, before, slot.Now.Text, document.SectionID(slot.Section), cmp.Or(m.muteKey, slot.ID)})
	}
	if len(c.Edits) > 0 && len(c.Ignored) > 0 {
		c.dropRevealed()
	}
}

// SawChange reports whether anything differs from the last capture or the accepted version.
func (c *Comparison) SawChange() bool { return len(c.Edits)+len(c.Ignored) > 0 }
