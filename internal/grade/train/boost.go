package main

import (
	"math"

	"github.com/cif/cif/internal/grade"
)

const (
	treeCount = 64
	// learningRate is how much of its best fit each tree adds.
	learningRate = 0.25
	// damping draws a leaf toward zero as if it held this much more weight, about
	// that of four pages, so that no leaf is fitted to one site.
	damping = 200
)

// A row is one labelled block.
type row struct {
	features grade.Features
	isCore   bool
	weight   float64
	// odds are what the trees so far give it, and node is where it is in the tree that grows.
	odds int
	node int
}

// A slope holds the first and the second derivative of the loss.
type slope struct{ first, second float64 }

func (s slope) plus(t slope) slope  { return slope{s.first + t.first, s.second + t.second} }
func (s slope) minus(t slope) slope { return slope{s.first - t.first, s.second - t.second} }
func (s slope) step() float64       { return s.first / (s.second + damping) }
func (s slope) gain() float64       { return s.first * s.step() }

func sigmoid(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }

// slopeOf returns that of the logistic loss, for an example with a weight.
func slopeOf(odds float64, isTrue bool, weight float64) slope {
	chance := sigmoid(odds)
	miss := -chance
	if isTrue {
		miss++
	}
	return slope{weight * miss, weight * chance * (1 - chance)}
}

// boost fits trees to the logistic loss, each to what the earlier ones have left.
func boost(rows []row) []grade.Tree {
	trees, slopes := make([]grade.Tree, treeCount), make([]slope, len(rows))
	for t := range trees {
		for i := range rows {
			r := &rows[i]
			r.node, slopes[i] = 0, slopeOf(float64(r.odds)/grade.Unit, r.isCore, r.weight)
		}
		for level := range grade.Depth {
			growLevel(&trees[t], level, rows, slopes)
		}
		setLeaves(&trees[t], rows, slopes)
	}
	return trees
}

// A histogram sums the slopes of a node's rows, for each value of each feature.
type histogram [grade.NumFeatures][grade.Largest + 1]slope

func growLevel(tree *grade.Tree, level int, rows []row, slopes []slope) {
	first := 1<<level - 1
	histograms := make([]histogram, 1<<level)
	for i := range rows {
		h := &histograms[rows[i].node-first]
		for feature, value := range &rows[i].features {
			h[feature][value] = h[feature][value].plus(slopes[i])
		}
	}
	for n := range histograms {
		tree.Splits[first+n] = histograms[n].bestSplit()
	}
	for i := range rows {
		r := &rows[i]
		split := tree.Splits[r.node]
		r.node = 2*r.node + 1
		if r.features[split.Feature] > split.Above {
			r.node++
		}
	}
}

func (h *histogram) bestSplit() grade.Split {
	var all slope
	for _, s := range h[0] {
		all = all.plus(s)
	}
	best, most := grade.Split{Above: grade.Largest}, all.gain()
	for feature := range h {
		var left slope
		for value, s := range h[feature] {
			left = left.plus(s)
			if gain := left.gain() + all.minus(left).gain(); gain > most {
				best, most = grade.Split{Feature: grade.Feature(feature), Above: uint8(value)}, gain
			}
		}
	}
	return best
}

func setLeaves(tree *grade.Tree, rows []row, slopes []slope) {
	var sums [len(tree.Leaves)]slope
	for i := range rows {
		leaf := rows[i].node - len(tree.Splits)
		sums[leaf] = sums[leaf].plus(slopes[i])
	}
	for leaf, sum := range sums {
		tree.Leaves[leaf] = int16(math.Round(learningRate * sum.step() * grade.Unit))
	}
	for i := range rows {
		rows[i].odds += int(tree.Leaves[rows[i].node-len(tree.Splits)])
	}
}
