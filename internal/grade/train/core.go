package main

import (
	"fmt"
	"math"

	"github.com/cif/cif/internal/grade"
)

// fitCore fits the words and the trees. The trees see each page through words that were
// learned from other sites, and so trust them only as far as they carry over.
func fitCore(pages []labelledPage) *grade.Model {
	var vocabularies [folds]grade.Vocabulary
	for fold := range vocabularies {
		vocabularies[fold] = fitWords(without(pages, fold))
	}
	pagesOfSite := map[site]int{}
	for _, p := range pages {
		pagesOfSite[p.site]++
	}
	var rows []row
	for _, p := range pages {
		weight := 1 / math.Sqrt(float64(pagesOfSite[p.site]))
		rows = append(rows, rowsOf(p, vocabularies[p.fold()], weight)...)
	}
	return &grade.Model{Words: fitWords(pages), Trees: boost(rows)}
}

// rowsPerLabel is how many blocks of a page stand for its core, and for the rest.
// A label with fewer than leastRows weighs less.
const rowsPerLabel, leastRows = 60, 5

// rowsOf samples a page evenly. Its core and its rest weigh the same, unless one is tiny.
func rowsOf(p labelledPage, v grade.Vocabulary, weight float64) (rows []row) {
	var counts, seen [outside + 1]int
	for _, l := range p.labels {
		counts[l]++
	}
	for i, features := range grade.Describe(p.page, v) {
		l := p.labels[i]
		stride := counts[l]/rowsPerLabel + 1
		seen[l]++
		if l != unknown && seen[l]%stride == 0 {
			sampled := max(counts[l]/stride, leastRows)
			rows = append(rows, row{features: *features, isCore: l == inCore, weight: weight * rowsPerLabel / float64(sampled)})
		}
	}
	return rows
}

const (
	// leastSites is how many sites must use a word, so that it is no site's own.
	leastSites = 5
	// priorSites is how many neutral sites are added to each word's, to temper the rare ones.
	priorSites = 4
	// leastLeaning leaves out the words that say little.
	leastLeaning = 12
)

// fitWords gives each word the mean, over sites, of how far the blocks that it names are core.
func fitWords(pages []labelledPage) grade.Vocabulary {
	type mean struct{ sum, count int }
	uses := map[string]map[site]mean{}
	for _, p := range pages {
		for i := range p.page.Regions {
			r := &p.page.Regions[i]
			leaning, known := leaningOf(p.labels[r.First:r.End])
			if !known || 2*int(r.End-r.First) > len(p.labels) { // such an element is the page
				continue
			}
			for word := range grade.WordsOf(r) {
				if uses[string(word)] == nil {
					uses[string(word)] = map[site]mean{}
				}
				m := uses[string(word)][p.site]
				uses[string(word)][p.site] = mean{m.sum + leaning, m.count + 1}
			}
		}
	}
	words := grade.Vocabulary{}
	for word, sites := range uses {
		sum := 0
		for _, m := range sites {
			sum += m.sum/m.count - usualLeaning
		}
		weight := sum / (len(sites) + priorSites)
		if len(sites) >= leastSites && max(weight, -weight) >= leastLeaning {
			words[word] = int8(min(max(weight, -100), 100))
		}
	}
	return words
}

// usualLeaning is that of any element: two in three hold chrome.
const usualLeaning = -30

// leaningOf is from -100 for blocks that are all outside the core to 100 for those in it.
func leaningOf(labels []label) (leaning int, known bool) {
	var counts [outside + 1]int
	for _, l := range labels {
		counts[l]++
	}
	all := counts[inCore] + counts[outside]
	return 100 * (counts[inCore] - counts[outside]) / max(all, 1), all > 0
}

func printCoreAccuracy(pages []labelledPage, unseen [folds]*grade.Model) {
	var right, all [outside + 1]int
	for _, p := range pages {
		for i, distance := range unseen[p.fold()].Distances(p.page) {
			l := p.labels[i]
			all[l]++
			if (distance <= grade.Even) == (l == inCore) {
				right[l]++
			}
		}
	}
	fmt.Printf("%d pages; blocks placed rightly: %s of the core, %s of the rest\n",
		len(pages), percent(right[inCore], all[inCore]), percent(right[outside], all[outside]))
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}
