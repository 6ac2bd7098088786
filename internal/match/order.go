package match

import (
	"slices"

	"github.com/cif/cif/internal/memory"
)

// A Move is a block that may have changed its place, and all that the order of the page says of that.
type Move struct {
	Slot int
	// IsOutOfPlace says that it has moved among the blocks whose order is fixed, or away
	// from its neighbours. Otherwise it may only have been overtaken.
	IsOutOfPlace bool
	// LeftItsRun says that it has gone past a block whose order is fixed, while those kept theirs.
	LeftItsRun bool
}

func (p *Page) slotAt(j int) *memory.Slot { return &p.Slots[p.slotOf[j]] }
func (p *Page) changeAt(j int) *Change    { return &p.Changes[p.slotOf[j]] }

func (p *Page) staysContent(j int) bool {
	return p.slotAt(j).IsContent() && p.changeAt(j).Was.IsContent()
}

// Moves returns the blocks that moved. isFree says of a slot whether it may stand anywhere
// in its run. Those must not serve as cover for a move among the others.
func (p *Page) Moves(isFree func(k int) bool) (moves []Move) {
	if p.Doc == nil || p.IsFeed {
		return nil
	}
	for _, j := range p.pairs.Moved(func(int) bool { return true }) {
		if !p.staysContent(j) { // content is judged among the content alone
			moves = append(moves, Move{Slot: int(p.slotOf[j]), IsOutOfPlace: true})
		}
	}
	for j, tie := range p.pairs.Ties {
		if tie == Stray {
			moves = append(moves, Move{Slot: int(p.slotOf[j]), IsOutOfPlace: true, LeftItsRun: true})
		}
	}
	moved := p.pairs.Moved(p.staysContent)
	isFixed := func(j int) bool { return p.staysContent(j) && !isFree(int(p.slotOf[j])) }
	outOfPlace := moved
	if slices.ContainsFunc(moved, func(j int) bool { return !isFixed(j) }) {
		outOfPlace = p.pairs.Moved(isFixed)
	}
	for _, j := range outOfPlace {
		moves = append(moves, Move{Slot: int(p.slotOf[j]), IsOutOfPlace: true})
	}
	if moved == nil {
		return moves
	}
	hasPassed := p.pairs.Passed(isFixed)
	for _, j := range moved {
		if _, isListed := slices.BinarySearch(outOfPlace, j); !isListed {
			moves = append(moves, Move{Slot: int(p.slotOf[j]), LeftItsRun: outOfPlace == nil && hasPassed(j)})
		}
	}
	return moves
}

// A Reordering is a run of blocks whose order changed: those that a move crossed, and
// their neighbours in the same markup, which stayed by chance.
type Reordering struct {
	Slots    []int32
	Disorder memory.Disorder
}

// Reorderings returns those of the page. An edited block of a record counts as moved,
// so that a shuffle is seen though a count changes in every row.
func (p *Page) Reorderings() (runs []Reordering) {
	if p.Doc == nil || p.IsFeed {
		return nil
	}
	moved := p.pairs.MovedAmong(func(j int) bool {
		tie := p.pairs.Ties[j]
		isRow := tie == Edited && p.slotAt(j).Record != 0 && p.changeAt(j).Was.Now.Present()
		return (tie == Equal || isRow) && p.staysContent(j)
	})
	if moved == nil {
		return nil
	}
	crossed, done := p.pairs.Crossed(moved), 0
	for j := 0; j < len(crossed); j++ {
		if crossed[j] {
			first, end := p.runAround(j, done, crossed)
			runs = append(runs, Reordering{p.slotOf[first:end], p.disorder(first, end, crossed, moved)})
			done, j = end, end
		}
	}
	return runs
}

// runAround returns the run that starts with the crossed block j, or before it
// and not before from.
func (p *Page) runAround(j, from int, crossed []bool) (first, end int) {
	paths := map[uint32]bool{}
	inRun := func(j int) bool { return paths[p.changeAt(j).Block.Path] && p.slotAt(j).IsContent() }
	for end = j; end < len(crossed) && (crossed[end] || inRun(end)); end++ {
		paths[p.changeAt(end).Block.Path] = true
	}
	for first = j; first > from && inRun(first-1); {
		first--
	}
	return first, end
}

// rankedLength is the fewest entries of which chance hardly ever swaps only two neighbours.
const rankedLength = 5

// disorder says how much the order of a run changed.
func (p *Page) disorder(first, end int, crossed []bool, moved []int) memory.Disorder {
	from, _ := slices.BinarySearch(moved, first)
	to, _ := slices.BinarySearch(moved, end)
	moved = moved[from:to]
	entries := 0
	for k, j := range moved {
		movedWithLast := k > 0 && moved[k-1] == j-1 && p.pairs.OldOf[j-1] == p.pairs.OldOf[j]-1
		if !movedWithLast {
			entries++
		}
	}
	passed := 0
	for _, wasCrossed := range crossed[first:end] {
		if wasCrossed {
			passed++
		}
	}
	switch {
	case entries > 1:
		return memory.Shuffled
	case rankedLength*len(moved) <= end-first && passed <= 2*len(moved):
		return memory.Swapped
	}
	return memory.Shifted
}
