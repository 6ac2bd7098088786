// Package survey finds what the page around a change says of it: how its list and its
// field behave, whether it is a status, and how far it is from the page's core.
// It gathers the evidence on lists, and decides nothing.
package survey

import (
	"strings"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/recent"
)

// A Survey is that of one capture.
type Survey struct {
	*match.Page
	// Size is the length of the watched text, and AcceptedSize what it was.
	Size, AcceptedSize int

	visit     *memory.Visit
	dropped   *recent.Set
	grader    Grader
	turnovers map[uint32]*turnover // by the key of the list
	// behaviours and statuses are by slot, for those of lasting records that changed.
	behaviours map[int]memory.Behaviour
	statuses   map[int]bool
	// headingsTurn says that several headings have just been replaced.
	headingsTurn bool

	// These are made when first needed.
	core      *Core
	window    *feedWindow
	oneOfMany []bool          // by the number of the record
	boards    map[uint32]bool // by the key of the list
}

// A Grader reports whether an edit with some signs is major.
type Grader func(*grade.Signs) bool

// New surveys a page, and tells the visit what the page as a whole shows. dropped holds
// the items that have left a feed.
func New(p *match.Page, dropped *recent.Set, v *memory.Visit, isMajor Grader) *Survey {
	s := &Survey{Page: p, visit: v, dropped: dropped, grader: isMajor}
	v.Page = s.takeCensus()
	s.shareRuns()
	s.surveyTurnovers()
	s.surveyFields()
	return s
}

// Clues returns what the page says of the change of slot k.
func (s *Survey) Clues(k int) memory.Clues {
	slot, change := &s.Slots[k], &s.Changes[k]
	clues := memory.Clues{Guessed: change.Tie == match.Guessed, IsThePoint: s.isThePoint(slot), IsStatus: s.isStatus(k)}
	if topic, has := s.FieldTopic(k); has && s.visit.Muted(topic) {
		clues.Shared = topic.Behaviour
	}
	if slot.Is(memory.Keyed) && change.Block != nil && !s.visit.Repeat { // data has no quotation of the day
		clues.IsThePoint = clues.IsThePoint || isPhrase(page.KeyedValue(change.Block.Text))
	}
	return clues
}

// isPhrase reports whether a value is words, and no token.
func isPhrase(value string) bool {
	return strings.Contains(value, " ") || !strings.ContainsAny(value, "0123456789")
}

// Matters reports whether the caller has said so of slot k, or of its list.
func (s *Survey) Matters(k int) bool {
	slot := &s.Slots[k]
	if slot.Is(memory.Mattered) || slot.Record == 0 {
		return slot.Is(memory.Mattered)
	}
	field, has := s.FieldTopic(k)
	return s.visit.Matters(memory.ListTopic(s.listOf(k))) || has && s.visit.Matters(field)
}

func (s *Survey) listOf(k int) uint32 { return s.Records[s.Slots[k].Record-1].List }
