package match

import (
	"github.com/cif/cif/internal/align"
)

// A record with no partner is a group of its own, whose blocks all come or go. But
// if the other capture has its text all the same, then only the markup has changed,
// or the readers have drawn other lines. Its blocks then join those around it.

// findGroups sets the groups of both sides.
func findGroups(before, after *side) {
	var oldKept, newKept []bool
	if before.hasUnpaired() || after.hasUnpaired() {
		oldKept, newKept = make([]bool, len(before.slots)), make([]bool, len(after.slots))
		for j, i := range align.Unique(before.ids, after.ids) {
			if i != None && IsDistinctive(&after.slots[j].Now) {
				oldKept[i], newKept[j] = true, true
			}
		}
	}
	before.setGroups(after, oldKept)
	after.setGroups(before, newKept)
}

// isUnpaired reports whether a record is on the page, and has no partner.
func (s *side) isUnpaired(r int32) bool {
	return s.holder[r] == r && s.partners[r] == 0 && s.content[r] != 0
}

func (s *side) hasUnpaired() bool {
	for r := int32(1); int(r) < len(s.holder); r++ {
		if s.isUnpaired(r) {
			return true
		}
	}
	return false
}

// setGroups sets the side's groups. kept marks the distinctive blocks that both
// captures have once.
func (s *side) setGroups(other *side, kept []bool) {
	s.group = make([]int32, len(s.holder))
	shares := s.keptShares(kept)
	onlyThere := map[int32]map[uint64]bool{}
	for r := int32(1); int(r) < len(s.holder); r++ {
		around := s.group[s.record(r).Parent]
		s.group[r] = r
		if s.holder[r] != r {
			s.group[r] = around
		}
		aroundIsPaired := around == 0 || s.partners[around] != 0
		if !s.isUnpaired(r) || !aroundIsPaired {
			continue
		}
		if onlyThere[around] == nil {
			onlyThere[around] = s.lacks(other, around)
		}
		name := s.namingSlot(r)
		namedThere := name != None && onlyThere[around][s.ids[name]]
		if namedThere || s.textStays(r, shares[r]) {
			s.group[r] = around
		}
	}
}

// A share is how many of a record's bytes are in kept blocks, and in how many.
type share struct{ kept, all, blocks int32 }

func (s *side) keptShares(kept []bool) []share {
	if kept == nil {
		return nil
	}
	shares := make([]share, len(s.holder))
	for i := range s.slots {
		own := &shares[s.holder[s.slots[i].Record]]
		own.all += s.slots[i].Now.Size
		if kept[i] {
			own.kept += s.slots[i].Now.Size
			own.blocks++
		}
	}
	for r := int32(len(shares) - 1); r > 0; r-- {
		parent := &shares[s.parent(r)]
		parent.all += shares[r].all
		parent.kept += shares[r].kept
		parent.blocks += shares[r].blocks
	}
	return shares
}

const (
	// largestCard is the most bytes in a record that its link identifies. A larger
	// one is a part of the page, whose first link says little.
	largestCard = 400
	// mostByChance is how many lines two cards may share, as a title and a place.
	mostByChance = 2
)

// textStays reports whether the other capture has so much of a record's text that
// it cannot be an entry that came or went.
func (s *side) textStays(r int32, text share) bool {
	record := s.record(r)
	if record.ID != 0 {
		return false
	}
	isOtherCard := record.Link != 0 && text.all <= largestCard && text.blocks <= mostByChance
	return !isOtherCard && leastSharedPart*text.kept >= text.all
}

// lacks returns the IDs of the content that a record's partner has, and it has not.
func (s *side) lacks(other *side, r int32) map[uint64]bool {
	ids := map[uint64]bool{}
	for _, i := range other.own.of(s.partners[r]) {
		if other.slots[i].IsContent() {
			ids[other.ids[i]] = true
		}
	}
	for _, i := range s.own.of(r) {
		delete(ids, s.ids[i])
	}
	return ids
}
