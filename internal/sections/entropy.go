// Package sections keeps the statistics of a page's sections over its last
// captures, and holds the section model, which mutes by those statistics.
package sections

import (
	"math"
	"slices"
)

// Params are those of cif.Learning.
type Params struct {
	Window                   int
	Alpha, Penalty           float64
	StableBelow, CyclicBelow float64
}

// A Class says how much a section varies, by its entropy.
type Class string

// The classes, from the least varying to the most.
const (
	Invariant Class = "invariant"
	Stable    Class = "stable"
	Cyclic    Class = "cyclic"
	Volatile  Class = "volatile"
	Chaotic   Class = "chaotic"
)

const (
	// minWeight keeps a section that often changes from leaving the ranking.
	minWeight = 0.05
	// keepWeight is the weight from which a missing section is remembered.
	keepWeight = 0.6
)

// entropy is the Shannon entropy of the counts of a section's states, over the
// most that so many states can have.
func entropy(counts []int) float64 {
	if len(counts) <= 1 {
		return 0
	}
	if slices.Min(counts) == slices.Max(counts) {
		return 1 // exactly, where the sum would give 0.9999999999999998
	}
	total, bits := float64(sum(counts)), 0.0
	for _, n := range counts {
		p := float64(n) / total
		bits -= float64(p * math.Log2(p))
	}
	return bits / math.Log2(float64(len(counts)))
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

// nextWeight moves a weight toward the share of the commonest state. The
// conversions forbid fused arithmetic, so that all machines store the same.
func (p *Params) nextWeight(weight float64, counts []int, changed bool) float64 {
	share := float64(slices.Max(counts)) / float64(sum(counts))
	weight += float64(p.Alpha * (share - weight))
	if changed {
		weight -= p.Penalty
	}
	return max(minWeight, weight)
}

func (p *Params) classify(entropy float64) Class {
	switch {
	case entropy == 0:
		return Invariant
	case entropy >= 1:
		return Chaotic
	case entropy < p.StableBelow:
		return Stable
	case entropy < p.CyclicBelow:
		return Cyclic
	}
	return Volatile
}
