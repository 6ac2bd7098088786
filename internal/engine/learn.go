package engine

import (
	"github.com/cif/cif/internal/judge"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/recent"
	"github.com/cif/cif/internal/survey"
)

// enter writes each difference into its slot's history, and returns the slots that
// have something to judge. What a field does in several records counts at once.
func (c *Comparison) enter(around *survey.Survey) (cases []judge.Case) {
	count := c.countNew()
	if count > memory.MostLearned {
		c.rewrite, c.visit.Learns = memory.Rewrite{}, false
	}
	if c.visit.Learns {
		around.JoinPools()
		around.LearnFields()
	}
	cases = make([]judge.Case, 0, count)
	for k := range c.page.Slots {
		slot, change := &c.page.Slots[k], &c.page.Changes[k]
		was, isWatched := &change.Was.Now, !c.page.IsOutOfScope(k)
		if isWatched && slot.IsAdvert() && !change.Was.Is(memory.Watched) {
			slot.Past = nil // the caller has widened the scope, which is no edit of the page
		}
		isNew := was.Hash != slot.Now.Hash
		if isWatched && !isNew {
			slot.KeepStill(&c.visit)
		}
		isAsAccepted := slot.Past == nil || isWatched && !slot.Differs() && !slot.Is(memory.Mattered)
		if !isNew && isAsAccepted && was.Target == slot.Now.Target && change.Tie != match.Reflow && !change.Was.Is(memory.Respelled) {
			continue
		}
		slot.Name(c.visit.Number, k)
		cases = append(cases, judge.Case{K: k, Difference: memory.NewDifference(slot, was, memory.Clues{}, &c.visit)})
		if isWatched {
			c.enterWatched(&cases[len(cases)-1], around)
		}
	}
	return cases
}

// countNew counts the slots whose block is not the last capture's.
func (c *Comparison) countNew() (count int) {
	for k, change := range c.page.Changes {
		if change.Was.Now.Hash != c.page.Slots[k].Now.Hash {
			count++
		}
	}
	return count
}

func (c *Comparison) enterWatched(own *judge.Case, around *survey.Survey) {
	text := ""
	if block := c.page.Changes[own.K].Block; block != nil {
		text = block.Text
	}
	if own.IsNew() {
		own.Clues = around.Clues(own.K)
	}
	own.Enter(text, c.rewrite)
}

// learn counts the capture as evidence.
func (c *Comparison) learn(around *survey.Survey, cases []judge.Case) {
	if !c.visit.Learns {
		return
	}
	around.LearnLists()
	for i := range cases {
		cases[i].Learn()
	}
	if c.visit.Repeat {
		c.visit.Confirm()
	}
}

// settle does to the slots what their verdicts ask, but for accepting the edits.
func (c *Comparison) settle(cases []judge.Case) {
	for i := range cases {
		own, verdict := &cases[i], c.verdicts[cases[i].K]
		switch slot := own.Slot; {
		case verdict.Edited:
			own.Remember()
		case c.page.IsOutOfScope(own.K):
			slot.KeepUnwatched(own.Was, c.engine.KeepText, &c.visit)
			continue
		case verdict.Ignored == reason.Dropped && !slot.Now.Present():
			c.drop(slot, own.Was)
			continue
		default:
			own.Settle(verdict.Absorbs)
		}
		own.NameEmptySlot()
	}
	for k, verdict := range c.verdicts {
		slot := &c.page.Slots[k]
		if verdict.IsEdit() || verdict.Ignored != reason.None {
			slot.Name(c.visit.Number, k)
			slot.NoteMask(verdict.Ignored)
		}
		if slot.IsAdvert() && !slot.Is(memory.Watched) && !c.page.IsOutOfScope(k) {
			slot.Remember(&c.visit) // an entry has been marked as an advert
		}
	}
}

// drop notes an item that has dropped off the end of a feed.
func (c *Comparison) drop(slot *memory.Slot, was *memory.Block) {
	if !c.ownsDropped {
		c.next.Dropped, c.ownsDropped = c.next.Dropped.Clone(), true
	}
	c.next.Dropped.Add(was.Key(), recent.Limit)
	slot.Await(was, &c.visit)
}

// An Outcome is what the caller does with a comparison's edits.
type Outcome uint8

// The outcomes.
const (
	Accept Outcome = iota // they are reported, and become the accepted version
	Defer                 // they are too small: edits add up, and moves are let go
	Hold                  // the verdict waits for another fetch
)

// Outcome is what becomes of the edits in the usual course.
func (c *Comparison) Outcome() Outcome {
	if c.Alerts || c.before.Sections.Observations() == 0 {
		return Accept
	}
	return Defer
}

// Learn returns the knowledge after the visit, and the visit's stable hash under
// it. Call it once.
func (c *Comparison) Learn(o Outcome) (*memory.Knowledge, [32]byte) {
	next := c.next
	if c.page != nil {
		c.conclude(o)
		next.Slots, next.Records = c.page.Slots, c.page.Records
		next.Tidy()
	}
	accepted := o == Accept || len(c.Edits) == 0
	if accepted {
		next.Stable = c.hash
	}
	e := c.engine
	next.Sections = c.before.Sections.Observe(&c.sections, c.visit.At, &e.Params)
	next.Sections.Trim(len(next.Slots))
	return &next, e.Model.settle(c, &next.Sections, accepted, &e.Params)
}

func (c *Comparison) conclude(o Outcome) {
	for k, verdict := range c.verdicts {
		slot := &c.page.Slots[k]
		if verdict.Edited && o != Hold {
			slot.Report(o == Accept, &c.visit)
		}
		slot.MoveIsHeld = verdict.Moved && o == Hold
	}
}
