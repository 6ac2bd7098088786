// Score replays labelled series without each rule in turn. The ablate command
// builds and runs it; built in any other way, it knows no rules.
package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"slices"

	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/ablate/probe"
)

func main() {
	log.SetFlags(0)
	cases := flag.String("cases", "", "a `folder` of invented series, each of which must hold")
	groups := flag.Bool("groups", false, "read a regexp from each line of the input, and switch off together the rules that match it")
	flag.Parse()
	all, err := loadAll(*cases, flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	if *groups {
		if err := measureGroups(all, os.Stdin); err != nil {
			log.Fatal(err)
		}
		return
	}
	for _, rule := range probe.Rules {
		fmt.Printf("%s\t%v\n", rule.Name, measure(all, []*probe.Rule{rule}))
	}
}

// measureGroups shows up rules that cover for each other, so that each fails alone.
func measureGroups(all []*series, patterns io.Reader) error {
	lines := bufio.NewScanner(patterns)
	for lines.Scan() {
		wanted, err := regexp.Compile(lines.Text())
		if err != nil {
			return err
		}
		rules := slices.DeleteFunc(slices.Clone(probe.Rules), func(r *probe.Rule) bool { return !wanted.MatchString(r.Name) })
		fmt.Printf("%s (%d)\t%v\n", wanted, len(rules), measure(all, rules))
	}
	return lines.Err()
}

// loadAll returns the series, the quickest first.
func loadAll(cases string, corpus []string) (all []*series, err error) {
	if cases != "" {
		corpus = append(corpus, cases)
	}
	for _, folder := range corpus {
		paths, err := eval.Find(folder)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			s, err := load(path, folder == cases)
			if err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b *series) int { return cmp.Compare(a.cost, b.cost) })
	return all, nil
}

// measure replays the series in which the rules held, with those rules off,
// until they have earned their place.
func measure(all []*series, rules []*probe.Rule) *worth {
	for _, r := range rules {
		r.Off = true
		defer func() { r.Off = false }()
	}
	w := &worth{}
	for _, s := range all {
		if !s.uses(rules) {
			continue
		}
		without, err := s.replay(rules)
		probe.Held()
		w.add(s, without, err)
		if w.isSettled() {
			break
		}
	}
	return w
}
