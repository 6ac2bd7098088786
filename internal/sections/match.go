package sections

import "github.com/cif/cif/internal/align"

const none = align.None

// A Match pairs the sections of a capture with the entries of one table.
type Match struct {
	Sections []Summary
	entryOf  []int // for each section, or none
}

// Match finds each section's entry: by its text or heading wherever it is, and
// else as the one of its kind after the same neighbour.
func (t *Table) Match(sections []Summary) Match {
	m := matcher{Match{sections, make([]int, len(sections))}, t.entries, make([]bool, len(t.entries))}
	if m.pairUnchanged() {
		return m.Match
	}
	m.pairBy(func(s *Summary) uint64 { return s.hash })
	m.pairBy(func(s *Summary) uint64 { return uint64(s.heading) })
	m.pairByPlace()
	return m.Match
}

// Pinned reports whether section j of a match is never to be muted.
func (t *Table) Pinned(m *Match, j int) bool {
	i := m.entryOf[j]
	return i != none && t.entries[i].pinned
}

type matcher struct {
	Match
	entries []entry
	taken   []bool
}

func (m *matcher) pair(i, j int) { m.entryOf[j], m.taken[i] = i, true }

// pairUnchanged pairs the sections that are as and where they were, and reports
// whether that is all of them.
func (m *matcher) pairUnchanged() (all bool) {
	all = true
	for j, s := range m.Sections {
		if j < len(m.entries) && m.entries[j].heading == s.heading && m.entries[j].hash == s.hash {
			m.pair(j, j)
		} else {
			m.entryOf[j], all = none, false
		}
	}
	return all
}

func (m *matcher) pairBy(key func(*Summary) uint64) {
	waiting := map[uint64][]int{}
	for i := range m.entries {
		if k := key(&m.entries[i].Summary); !m.taken[i] && k != 0 {
			waiting[k] = append(waiting[k], i)
		}
	}
	for j := range m.Sections {
		if k := key(&m.Sections[j]); m.entryOf[j] == none && len(waiting[k]) > 0 {
			m.pair(waiting[k][0], j)
			waiting[k] = waiting[k][1:]
		}
	}
}

func (m *matcher) pairByPlace() {
	next := 0
	for j, s := range m.Sections {
		bothFree := m.entryOf[j] == none && next < len(m.taken) && !m.taken[next]
		if bothFree && m.entries[next].ID.Type().Main() == s.ID.Type().Main() {
			m.pair(next, j)
		}
		if m.entryOf[j] != none {
			next = m.entryOf[j] + 1
		}
	}
}
