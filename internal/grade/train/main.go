// Train fits the model of package grade, and writes it as Go source:
//
//	go run ./internal/grade/train PAGES CORPUS
//
// PAGES is a folder of NAME.html and NAME.json, as in the Web Content Extraction
// Benchmark. CORPUS is a folder of labelled series.
//
// Sites are dealt into folds. Each figure that it prints comes from models that
// have not seen the site which they judge.
package main

import (
	"flag"
	"fmt"
	"hash/crc32"
	"log"
	"net/url"
	"os"

	"golang.org/x/net/publicsuffix"

	"github.com/cif/cif/internal/grade"
)

const folds = 5

var (
	output  = flag.String("o", "internal/grade/fitted.go", "the file to write")
	verbose = flag.Bool("v", false, "list the steps that get the wrong grade")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: train [-v] [-o FILE] PAGES CORPUS")
	}
	if err := train(flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

func train(pagesFolder, corpusFolder string) error {
	pages, err := loadBenchmark(pagesFolder)
	if err != nil {
		return err
	}
	histories, documents, err := loadCorpus(corpusFolder)
	if err != nil {
		return err
	}
	pages = append(pages, documents...)

	// The weights are fitted to distances of the quality that a new site gets.
	var unseen [folds]*grade.Model
	for fold := range unseen {
		unseen[fold] = fitCore(without(pages, fold))
	}
	printCoreAccuracy(pages, unseen)
	steps, err := replayAll(histories, unseen)
	if err != nil {
		return err
	}
	model := fitCore(pages)
	model.Weights = fitWeights(steps)
	printThresholds(steps)

	source, err := render(model)
	if err != nil {
		return err
	}
	fmt.Printf("%d words, %d trees, weights %v\n", len(model.Words), len(model.Trees), model.Weights)
	return os.WriteFile(*output, source, 0o644)
}

// A site is a registered domain.
type site string

func siteOf(address string) site {
	u, err := url.Parse(address)
	if err != nil {
		return site(address)
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
	if err != nil {
		return site(u.Hostname())
	}
	return site(domain)
}

func (s site) fold() int { return int(crc32.ChecksumIEEE([]byte(s)) % folds) }

// without returns the examples that are not in a fold.
func without[E interface{ fold() int }](examples []E, fold int) (rest []E) {
	for _, e := range examples {
		if e.fold() != fold {
			rest = append(rest, e)
		}
	}
	return rest
}
