package match

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// pairRemembered pairs blocks with slots that held them before. With onlyDistinctive
// it passes over small blocks and bare data.
func (m *matcher) pairRemembered(g gap, onlyDistinctive bool) {
	olds := slices.DeleteFunc(g.olds, func(i int) bool { return m.Old[i].Past == nil })
	if len(olds) == 0 {
		return
	}
	news := slices.DeleteFunc(g.news, func(j int) bool {
		return onlyDistinctive && (!IsDistinctive(&m.New[j].Now) || !m.New[j].Is(memory.Watched))
	})
	holders := map[uint64][]int{} // only of the keys that are looked for
	for _, j := range news {
		holders[m.New[j].Now.Key()] = nil
	}
	for _, i := range olds {
		for key := range m.Old[i].Past.Known {
			if others, isWanted := holders[key]; isWanted {
				holders[key] = append(others, i)
			}
		}
	}
	for _, j := range news {
		key := m.New[j].Now.Key()
		for len(holders[key]) > 0 && m.unplaced(j) {
			if i := holders[key][0]; m.Emptied(i) {
				m.pair(i, j, Edited)
			}
			holders[key] = holders[key][1:]
		}
	}
}

// pairLines pairs the priced lines of a list that have the same words, wherever they
// are, if no other line has those. One with another price and other figures too may
// be another offer.
func (m *matcher) pairLines() {
	isLine := func(s *memory.Slot) bool {
		return s.Is(memory.Title) && s.Now.Get().Prices != 0 && IsDistinctive(&s.Now)
	}
	if !slices.ContainsFunc(m.New, isLine) {
		return
	}
	skeletons := func(slots []*memory.Slot) []uint64 {
		hashes := make([]uint64, len(slots))
		for k, s := range slots {
			hashes[k] = s.Now.Skeleton
		}
		return hashes
	}
	for j, i := range align.Unique(skeletons(m.Old), skeletons(m.New)) {
		areFree := i != None && m.unplaced(j) && m.Emptied(i)
		if !areFree || !isLine(m.New[j]) || !isLine(m.Old[i]) {
			continue
		}
		x, y := m.Old[i].Now.Get(), m.New[j].Now.Get()
		if x.Prices == y.Prices || slices.EqualFunc(x.Numerals, y.Numerals, form.Numeral.Follows) {
			m.pair(i, j, Edited)
		}
	}
}

// reach is how many slots each block tries, which keeps a long gap linear,
// and lookBack how many of them lie before the last one that was taken.
const reach, lookBack = 24, 8

// pairAlike pairs the blocks of a gap with earlier versions of themselves:
// first those that differ only in values, then those that share most words.
func (m *matcher) pairAlike(g gap) {
	oldSkeleton := func(i int) uint64 { return m.Old[i].Now.Skeleton }
	newSkeleton := func(j int) uint64 { return m.New[j].Now.Skeleton }
	m.pairInOrder(g, Edited, oldSkeleton, newSkeleton)

	olds := slices.DeleteFunc(g.olds, func(i int) bool { return !m.Emptied(i) || !m.Old[i].Now.IsRead() })
	for _, least := range [...]int{memory.NearlySame, memory.Alike} {
		from := 0
		for _, j := range g.news {
			if !m.unplaced(j) {
				continue
			}
			if best := m.mostAlike(olds[from:min(from+reach, len(olds))], j, least); best != None {
				m.pair(olds[from+best], j, Edited)
				from += max(best-lookBack, 0)
			}
		}
	}
}

// mostAlike returns the position in olds of the unpaired slot that is most like
// block j, or None if none has the least likeness.
func (m *matcher) mostAlike(olds []int, j, least int) (best int) {
	best = None
	for k, i := range olds {
		if likeness := memory.Likeness(&m.Old[i].Now, &m.New[j].Now); likeness >= least && m.Emptied(i) {
			best, least = k, likeness+1
		}
	}
	return best
}

// smallGap is the most blocks among which a guess is likely to be right.
const smallGap = 6

// pairByPlace pairs what is left of a gap. If there are as many blocks as
// slots, each has replaced the other. If not, pairs are guessed in small gaps,
// so that variants of different lengths can be learned.
func (m *matcher) pairByPlace(g gap, t Tie) {
	for _, content := range [...]bool{true, false} {
		olds := slices.DeleteFunc(slices.Clone(g.olds), func(i int) bool { return m.OldID[i] == 0 || m.Old[i].IsInScope() != content })
		news := slices.DeleteFunc(slices.Clone(g.news), func(j int) bool { return m.New[j].IsInScope() != content })
		replaced := t == Edited && len(olds) == len(news)
		guessable := t == Guessed && content && max(len(olds), len(news)) <= smallGap
		if replaced || guessable {
			m.pairInTurn(olds, news, t)
		}
	}
}

// pairInTurn pairs from the top. The longer side gives up what fits worse.
func (m *matcher) pairInTurn(olds, news []int, t Tie) {
	for len(olds) > 0 && len(news) > 0 {
		misfit := m.misfit(olds[0], news[0])
		switch {
		case len(olds) > len(news) && m.misfit(olds[1], news[0]) < misfit:
			olds = olds[1:]
		case len(news) > len(olds) && m.misfit(olds[0], news[1]) < misfit:
			news = news[1:]
		default:
			m.pair(olds[0], news[0], t)
			olds, news = olds[1:], news[1:]
		}
	}
}

// What speaks against a guess. Each outweighs all that follow it.
const (
	otherKindMisfit = 2000 // a heading goes with a heading
	stableMisfit    = 1000 // a slot that keeps changing has probably changed again
	mostSizeMisfit  = 500  // sizes tend to stay
)

func (m *matcher) misfit(i, j int) int32 {
	was, now := m.Old[i], m.New[j]
	growth := now.Now.Size - was.Now.Size
	misfit := min(max(growth, -growth), mostSizeMisfit)
	if was.Is(memory.Heading) != now.Is(memory.Heading) {
		misfit += otherKindMisfit
	}
	if was.Past == nil {
		misfit += stableMisfit
	}
	return misfit
}
