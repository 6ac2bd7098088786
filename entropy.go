package cif

import (
	"math"
	"slices"
)

// A Class says how much a section varies, by its entropy.
type Class string

// The classes, with the entropies of [DefaultLearning].
const (
	ClassInvariant Class = "invariant" // 0
	ClassStable    Class = "stable"    // below 0.3
	ClassCyclic    Class = "cyclic"    // below 0.7
	ClassVolatile  Class = "volatile"  // below 1
	ClassChaotic   Class = "chaotic"   // 1: two or more states, equally often
)

const (
	// minWeight keeps a restless section from vanishing from the ranking.
	minWeight = 0.05
	// keepWeight is the weight from which a missing section is remembered.
	keepWeight = 0.6
)

// entropy is the Shannon entropy of the counts of a section's states, over the
// most that so many states can have.
func entropy(counts []int) float64 {
	if len(counts) < 2 {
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

// weigh moves a weight toward the share of the commonest state. The
// conversions forbid fused arithmetic, so that all machines store the same.
func (l *Learning) weigh(weight float64, counts []int, changed bool) float64 {
	share := float64(slices.Max(counts)) / float64(sum(counts))
	if weight += float64(l.Alpha * (share - weight)); changed {
		weight -= l.Penalty
	}
	return max(minWeight, weight)
}

func (l *Learning) classify(entropy float64) Class {
	switch {
	case entropy == 0:
		return ClassInvariant
	case entropy >= 1:
		return ClassChaotic
	case entropy < l.StableBelow:
		return ClassStable
	case entropy < l.CyclicBelow:
		return ClassCyclic
	}
	return ClassVolatile
}
