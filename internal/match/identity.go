package match

import (
	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// An identity gives a hash by which to know a record, or zero.
type identity func(s *side, r int32) uint64

func both(a, b uint32) uint64 {
	if a == 0 || b == 0 {
		return 0
	}
	return uint64(a)<<32 | uint64(b)
}

func byContent(s *side, r int32) uint64      { return s.content[r] }
func byID(s *side, r int32) uint64           { return uint64(s.record(r).ID) }
func byLink(s *side, r int32) uint64         { return uint64(s.record(r).Link) }
func byTitle(s *side, r int32) uint64        { return uint64(s.record(r).Title) }
func byIDAndTitle(s *side, r int32) uint64   { return both(s.record(r).ID, s.record(r).Title) }
func byLinkAndTitle(s *side, r int32) uint64 { return both(s.record(r).Link, s.record(r).Title) }

// byTargets knows a record by all its links, should another of them have become its own.
func byTargets(s *side, r int32) uint64 { return uint64(s.targets[r]) }

func byContentAndLink(s *side, r int32) uint64 {
	if s.content[r] == 0 {
		return 0
	}
	return form.Mix(s.content[r], uint64(s.record(r).Link))
}

// differ reports whether two records both have an identity of one kind, and not the same.
func differ(a, b uint32) bool { return a != 0 && b != 0 && a != b }

func anyPair(_, _ *memory.Record) bool { return true }

func bothLinked(a, b *memory.Record) bool { return a.Link != 0 && b.Link != 0 && !differ(a.ID, b.ID) }

func idOrTitleAgrees(a, b *memory.Record) bool {
	return !differ(a.ID, b.ID) || !differ(a.Title, b.Title)
}

func linkOrTitleAgrees(a, b *memory.Record) bool {
	return !differ(a.Link, b.Link) || !differ(a.Title, b.Title)
}

func nothingDiffers(a, b *memory.Record) bool { return !differ(a.Link, b.Link) && !differ(a.ID, b.ID) }

// titleSuffices returns the test for two records with one title. Another link or
// id makes them two, unless the page draws those anew for most of its records, or
// has handed the id on from another record, as it does one that is a position.
func (m *recordMatcher) titleSuffices(g siblings) func(old, now *memory.Record) bool {
	hadID := map[uint32]bool{}
	for _, old := range m.before.unpaired(g.olds) {
		hadID[m.before.record(old).ID] = true
	}
	kept, renewed := 0, 0
	for k, i := range align.Unique(m.hashes(m.before, g.olds, byTitle), m.hashes(m.after, g.news, byTitle)) {
		switch {
		case i == None:
		case nothingDiffers(m.before.record(g.olds[i]), m.after.record(g.news[k])):
			kept++
		default:
			renewed++
		}
	}
	if renewed > max(kept, 1) {
		return anyPair
	}
	return func(old, now *memory.Record) bool {
		return nothingDiffers(old, now) || hadID[now.ID] && !differ(old.Link, now.Link)
	}
}
