package match

import "slices"

// A gap is unpaired slots and blocks that may belong together.
type gap struct{ olds, news []int }

// eachGap calls f for each run of unpaired blocks with the unpaired slots that
// follow the same predecessor, and then with those before the same successor.
func (m *matcher) eachGap(f func(gap)) {
	var g gap
	for start := 0; start < len(m.New); start++ {
		end := start
		for end < len(m.New) && m.OldOf[end] == None {
			end++
		}
		if end == start {
			continue
		}
		try := func(firstOld, endOld int) {
			g.olds = appendWhere(g.olds[:0], firstOld, endOld, m.Emptied)
			if len(g.olds) == 0 {
				return
			}
			g.news = appendWhere(g.news[:0], start, end, m.unplaced)
			if len(g.news) > 0 {
				f(g)
			}
		}
		predecessor, successor := -1, len(m.Old)
		if start > 0 {
			predecessor = m.OldOf[start-1]
		}
		if end < len(m.New) {
			successor = m.OldOf[end]
		}
		endOfRun := m.unpairedFrom(predecessor + 1)
		try(predecessor+1, endOfRun)
		if endOfRun != successor {
			try(m.unpairedUpTo(successor), successor)
		}
		start = end
	}
}

// unpairedFrom returns the end of the run of unpaired slots that starts at i.
func (m *matcher) unpairedFrom(i int) int {
	for i < len(m.Old) && m.NewOf[i] == None {
		i++
	}
	return i
}

// unpairedUpTo returns the start of the run of unpaired slots that ends before i.
func (m *matcher) unpairedUpTo(i int) int {
	for i > 0 && m.NewOf[i-1] == None {
		i--
	}
	return i
}

// unpaired returns all that is unpaired, as one gap.
func (m *matcher) unpaired() gap {
	return gap{appendWhere(nil, 0, len(m.Old), m.Emptied), appendWhere(nil, 0, len(m.New), m.unplaced)}
}

func appendWhere(list []int, first, end int, wanted func(int) bool) []int {
	for i := first; i < end; i++ {
		if wanted(i) {
			list = append(slices.Grow(list, end-i), i)
		}
	}
	return list
}
