package judge

import (
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/survey"
)

// A Verdict is that on one slot. The zero Verdict says that nothing happened there.
type Verdict struct {
	// Edited says that its text is an edit, and Moved that its place is.
	Edited, Moved bool
	// Ignored is why its difference from the last capture is none. Key names the mute
	// behind that, unless it is the slot's own.
	Ignored reason.Reason
	// Absorbs says that its text becomes the accepted one with no report.
	Absorbs bool
	// IsDrawn says that it is in a list that is muted whole.
	IsDrawn bool
	Key     uint32
}

// IsEdit reports whether there is something to report.
func (v Verdict) IsEdit() bool { return v.Edited || v.Moved }

// A Case is a slot whose text or address is not the last capture's, or not the accepted one.
type Case struct {
	K int
	memory.Difference
}

// A court holds what the changes of one capture share.
type court struct {
	survey *survey.Survey
	visit  *memory.Visit
	// drawn is by slot; see survey.Survey.DrawnLists.
	drawn    []uint32
	anyMoved bool
}

// Page returns the verdict on each slot. It changes neither the slots nor the evidence.
func Page(s *survey.Survey, cases []Case, v *memory.Visit) []Verdict {
	all := &court{survey: s, visit: v, drawn: s.DrawnLists()}
	verdicts := make([]Verdict, len(s.Slots))
	for k, key := range all.drawn {
		verdicts[k].IsDrawn = key != 0
	}
	wholes := s.Wholes()
	news := all.findNews(cases, wholes)
	var c change // one for all, since the rules make it escape to the heap
	for i := range cases {
		k := cases[i].K
		c = change{Difference: &cases[i].Difference, court: all, k: k}
		c.inNews = news[wholes[c.Slot.Record]] && !c.isInDrawnList()
		c.judgeText(&verdicts[k])
	}
	all.judgeMoves(verdicts)
	return verdicts
}

// findNews marks the records that came or went, and are reported. That is with all
// their text, if any of it is an edit or if they have not yet come and gone often enough.
func (all *court) findNews(cases []Case, wholes []int32) []bool {
	news := make([]bool, len(wholes))
	var c change
	for i := range cases {
		c = change{Difference: &cases[i].Difference, court: all, k: cases[i].K}
		whole := wholes[c.Slot.Record]
		if whole != 0 && !news[whole] && c.Slot.Differs() && !c.isInDrawnList() {
			news[whole] = firstThatHolds(textRules, &c).answer == report || c.returnsTooRarely(&all.survey.Records[whole-1])
		}
	}
	return news
}

func (c *change) returnsTooRarely(record *memory.Record) bool {
	slot, v := c.Slot, c.visit
	isListed := record.IsEntry() || record.IsListed(slot) && !v.FlipsWhole
	isOnlyCyclic := slot.Cyclic(v) && slot.Muted(v) != reason.Feedback
	return isListed && isOnlyCyclic && !slot.LongCyclic(v)
}

func (c *change) judgeText(verdict *Verdict) {
	rule := firstThatHolds(textRules, c)
	verdict.Edited, verdict.Absorbs = rule.answer == report, rule.answer == absorb
	switch {
	case verdict.Edited:
	case c.IsNew() || c.isReflowed() || c.isRespelled() || rule.answer == skip && c.Was.Target != c.Slot.Now.Target:
		verdict.Ignored, verdict.Key = rule.reason, c.keyOfMute(rule)
	case c.Was.Target != c.Slot.Now.Target:
		verdict.Ignored = reason.Target
	}
}

func (all *court) judgeMoves(verdicts []Verdict) {
	slots := all.survey.Slots
	shared := &change{Difference: &memory.Difference{}, court: all}
	about := func(k int) *change { // it lasts until the next call
		shared.Slot, shared.k, shared.move = &slots[k], k, nil
		return shared
	}
	moves := all.survey.Moves(func(k int) bool {
		c := about(k)
		return c.orderIsNoise() || c.orderIsMuted() || c.flips()
	})
	all.anyMoved = len(moves) > 0
	judged := make([]bool, len(slots))
	for i := range moves {
		c := about(moves[i].Slot)
		c.move, judged[c.k] = &moves[i], true
		c.judgeMove(&verdicts[c.k])
	}
	for k := range slots {
		if slots[k].MoveIsHeld && !judged[k] {
			about(k).judgeMove(&verdicts[k])
		}
	}
}

func (c *change) judgeMove(verdict *Verdict) {
	rule := firstThatHolds(moveRules, c)
	verdict.Moved = rule.answer == report
	if !verdict.Moved && c.move != nil && verdict.Ignored == reason.None && !verdict.Edited {
		verdict.Ignored, verdict.Key = rule.reason, c.keyOfMute(rule)
	}
}

// keyOfMute returns the key of what a list has learned, if a rule rests on that.
func (c *change) keyOfMute(r *rule) uint32 {
	field, hasField := c.survey.FieldTopic(c.k)
	switch {
	case r.reason == reason.Chaotic && c.isInDrawnList():
		return c.drawn[c.k]
	case c.move != nil && (c.orderIsNoise() || c.orderIsMuted()):
		return c.Slot.Run
	case hasField && c.Shared != 0 && r.reason == field.Reason():
		return field.Key()
	}
	return 0
}
