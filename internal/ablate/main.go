// Ablate switches off the rules of some packages, one at a time, and reports what
// each is worth on labelled series. Run it from the module's root:
//
//	go run ./internal/ablate -packages internal/engine,internal/layout -- -cases CASES CORPUS...
//
// It builds ./score against copies of the packages in which each rule has a
// switch, and runs that with the arguments after "--". The sources stay as they are.
// A rule is a function that returns a boolean, a reason, a fault or nothing.
//
// For each rule it prints a verdict, the number of series replayed, and how the faults
// of each moved. It stops at the first proof of a rule's worth. Without the rule:
//
//   - earns: a case fails, or two real series have more false alerts or take a broken
//     page. Check that they are of two sites.
//   - protects: an edit is lost or becomes minor, or a good page is refused.
//   - fails: neither happens.
//   - unused: the rule never held.
//
// The series have no repeats, feedback or stored states, so the code for those shows as
// unused or fails. Two rules may also cover for each other: with -groups after the "--",
// each line of the input is a regular expression, and the rules that match it are off together.
//
// All pages stay in memory: allow 6 GB for 1.2 GB of captures. To try another program
// without some rules, pass -keep DIR, build it with -overlay DIR/overlay.json, and put
// their names in ABLATE_OFF.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

func main() {
	log.SetFlags(0)
	packages := flag.String("packages", "", "the `folders` whose rules to measure, with commas between them")
	keep := flag.String("keep", "", "leave overlay.json and the scorer in this `folder`, and run nothing")
	flag.Parse()
	if err := run(strings.Split(*packages, ","), *keep, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(packages []string, keep string, arguments []string) error {
	if keep != "" {
		return build(packages, keep)
	}
	dir, err := os.MkdirTemp("", "ablate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := build(packages, dir); err != nil {
		return err
	}
	return execute(filepath.Join(dir, "score"), arguments...)
}

// build writes the copies, their overlay and the scorer to dir.
func build(packages []string, dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	for _, folder := range packages {
		paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
		if err != nil || folder == "" || len(paths) == 0 {
			return errors.New("-packages: no Go files in " + strconv.Quote(folder))
		}
		for _, path := range paths {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			overlay.Replace[path] = filepath.Join(dir, strconv.Itoa(len(overlay.Replace))+".txt")
			if err := copyWithSwitches(path, overlay.Replace[path]); err != nil {
				return err
			}
		}
	}
	text, err := json.Marshal(overlay)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "overlay.json")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		return err
	}
	return execute("go", "build", "-overlay", path, "-o", filepath.Join(dir, "score"), "./internal/ablate/score")
}

func copyWithSwitches(from, to string) error {
	source, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	switched, err := addSwitches(from, string(source))
	if err != nil {
		return err
	}
	return os.WriteFile(to, []byte(switched), 0o600)
}

func execute(program string, arguments ...string) error {
	command := exec.Command(program, arguments...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
