package main

import (
	"fmt"
	"math"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/grade"
)

// strongest returns a step's edit with the highest odds, which decides its grade.
func (s *step) strongest(w *grade.Weights) (best *edit.Edit, odds int) {
	odds = math.MinInt
	for i := range s.edits {
		e := &s.edits[i]
		if e.Certain {
			return e, math.MaxInt
		}
		if own := w.Odds(&e.Signs); own > odds {
			best, odds = e, own
		}
	}
	return best, odds
}

// prior is what the design expects of each sign, in log odds. The histories come from few
// sites, and some signs are rare in them, so the fit starts here and is drawn back here.
var prior = [grade.NumSigns]float64{
	grade.Always: 3, grade.Far: -0.25, grade.FarAround: -0.25, grade.OnlyMoved: -4, grade.Cosmetic: -4, grade.Recurs: -1,
}

const (
	// pull is how strongly the prior draws, in steps.
	pull = 3
	// sweeps is how often each weight is improved.
	sweeps = 1000
)

// fitWeights fits a logistic regression to the strongest edit of each step. A site with
// many steps counts as much as their square root.
func fitWeights(steps []step) (w grade.Weights) {
	type kind struct {
		site
		mattered bool
	}
	counts := map[kind]float64{}
	for _, s := range steps {
		counts[kind{s.site, s.mattered}]++
	}
	fitted := prior
	for range sweeps {
		var samples []sample
		for sign, odds := range fitted {
			w[sign] = int(math.Round(odds * grade.Unit))
		}
		for _, s := range steps {
			if edit, odds := s.strongest(&w); !edit.Certain {
				weight := 1 / math.Sqrt(counts[kind{s.site, s.mattered}])
				samples = append(samples, sample{edit.Signs, s.mattered, weight, float64(odds) / grade.Unit})
			}
		}
		for sign := range fitted {
			fitted[sign] += improve(sign, fitted[sign], samples)
		}
	}
	return w
}

// A sample is the strongest edit of a step, with its odds so far.
type sample struct {
	signs        grade.Signs
	mattered     bool
	weight, odds float64
}

// improve takes a step of Newton's method for the weight of one sign, and returns it.
func improve(sign int, weight float64, samples []sample) (step float64) {
	sum := slope{pull * (prior[sign] - weight), pull}
	for _, s := range samples {
		own, value := slopeOf(s.odds, s.mattered, s.weight), float64(s.signs[sign])
		sum = sum.plus(slope{own.first * value, own.second * value * value})
	}
	step = sum.first / sum.second
	for i := range samples {
		samples[i].odds += step * float64(samples[i].signs[sign])
	}
	return step
}

// printThresholds prints what each threshold costs, on sites that the weights have not seen.
func printThresholds(steps []step) {
	var unseen [folds]grade.Weights
	for fold := range unseen {
		unseen[fold] = fitWeights(without(steps, fold))
	}
	const lowest, highest = -2 * grade.Unit, 2 * grade.Unit
	for least := lowest; least <= highest; least += grade.Unit / 2 {
		major, all := map[bool]int{}, map[bool]int{}
		for _, s := range steps {
			all[s.mattered]++
			if _, odds := s.strongest(&unseen[s.fold()]); odds >= least {
				major[s.mattered]++
			}
		}
		fmt.Printf("from %.2f: major are %s of %d real edits, and %s of %d false alerts\n", sigmoid(float64(least)/grade.Unit),
			percent(major[true], all[true]), all[true], percent(major[false], all[false]), all[false])
	}
	if *verbose {
		printMistakes(steps, unseen)
	}
}

func printMistakes(steps []step, unseen [folds]grade.Weights) {
	for _, s := range steps {
		if e, odds := s.strongest(&unseen[s.fold()]); odds >= 0 != s.mattered {
			fmt.Printf("%s: mattered %t, certain %t, %v of %d: %.40q to %.40q\n", s.name, s.mattered, e.Certain, e.Signs, len(s.edits), e.Before, e.After)
		}
	}
}
