package match

import (
	"slices"

	"github.com/cif/cif/internal/align"
)

// Moved returns the equal blocks, of those that count, that must have moved for
// the others to stay in order.
func (p *pairing) Moved(counts func(j int) bool) []int {
	return p.MovedAmong(func(j int) bool { return p.Ties[j] == Equal && counts(j) })
}

// MovedAmong is Moved for blocks that need not be equal to their partners.
func (p *pairing) MovedAmong(counts func(j int) bool) []int {
	counted := func(j int) bool { return p.OldOf[j] != None && counts(j) }
	if p.inOrder(counted) {
		return nil
	}
	positions := slices.Clone(p.OldOf)
	for j := range positions {
		if !counted(j) {
			positions[j] = None
		}
	}
	var moved []int
	for j, stayed := range align.Rising(positions) {
		if !stayed && positions[j] != None {
			moved = append(moved, j)
		}
	}
	return moved
}

func (p *pairing) inOrder(counted func(j int) bool) bool {
	last := None
	for j, i := range p.OldOf {
		if !counted(j) {
			continue
		}
		if i < last {
			return false
		}
		last = i
	}
	return true
}

// Crossed marks the blocks that moved, and those that they moved past.
func (p *pairing) Crossed(moved []int) []bool {
	origin := make([]int, len(p.NewOf)) // where each slot's block would be, had it stayed
	afterLastStayed := 0
	for i, j := range p.NewOf {
		if _, hasMoved := slices.BinarySearch(moved, j); j != None && !hasMoved {
			afterLastStayed = j + 1
		}
		origin[i] = afterLastStayed
	}
	// Each move adds one where its range starts, and takes one where it ends.
	steps := make([]int32, len(p.OldOf)+1)
	for _, j := range moved {
		from := origin[p.OldOf[j]]
		steps[min(j, from)]++
		steps[max(j+1, from)]--
	}
	crossed := make([]bool, len(p.OldOf))
	moves := int32(0)
	for j := range crossed {
		moves += steps[j]
		crossed[j] = moves > 0
	}
	return crossed
}

// Passed returns a test for whether a block has gone past one of the equal blocks
// that count.
func (p *pairing) Passed(counts func(j int) bool) func(j int) bool {
	counted := func(j int) bool { return j != None && p.OldOf[j] != None && p.Ties[j] == Equal && counts(j) }
	before := make([]int32, len(p.NewOf)+len(p.OldOf))
	oldBefore, newBefore := before[:len(p.NewOf)], before[len(p.NewOf):]
	count := int32(0)
	for i, j := range p.NewOf {
		oldBefore[i] = count
		if counted(j) {
			count++
		}
	}
	count = 0
	for j := range p.OldOf {
		newBefore[j] = count
		if counted(j) {
			count++
		}
	}
	return func(j int) bool { return oldBefore[p.OldOf[j]] != newBefore[j] }
}
