package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/inert"
	"github.com/cif/cif/report"
)

const labelPrompt = "[c]hanged, [s]ame, [m]inor, [u]nusable, [?] unknown, or [q]uit: "

var labelKeys = map[string]eval.Label{
	"c": eval.LabelChanged, "s": eval.LabelSame, "m": eval.LabelMinor, "u": eval.LabelUnusable, "?": eval.LabelUnknown,
}

func label(*pflag.FlagSet) action {
	return func(ctx context.Context, c *console, args []string) error {
		return labelFolder(ctx, c, bufio.NewScanner(os.Stdin), args[0])
	}
}

// labelFolder labels the pages that have no label yet, and saves after each.
func labelFolder(ctx context.Context, c *console, answers *bufio.Scanner, dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("label takes a folder, and %s is a file", dir)
	}
	series, err := eval.Load(dir)
	if err != nil {
		return err
	}
	// Labels must not lean on cif's verdict, and with no history this model mutes nothing.
	det, err := series.Detector(cif.Options{Model: cif.ModelSection, Scope: cif.ScopePage})
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "series.json")
	var last *cif.Document
	for i := range series.Snapshots {
		step := &series.Snapshots[i]
		doc, err := det.Normalize(ctx, step.Capture)
		if err != nil {
			return fmt.Errorf("%s: %w", step.Name, err)
		}
		if step.Label == "" {
			fmt.Fprintf(c.out, "\n%s (%d of %d)\n", inert.Lines(step.Name), i+1, len(series.Snapshots))
			step.Label = c.chooseLabel(answers, last, doc)
			if step.Label == "" {
				fmt.Fprintln(c.out, "\nStopped. Run the command again to go on.")
				return answers.Err()
			}
			if err := writeFile(file, func(w io.Writer) error { return eval.WriteLabels(w, dir, series) }); err != nil {
				return err
			}
		}
		if step.Label != eval.LabelUnusable {
			last = doc
		}
	}
	fmt.Fprintln(c.out, "\nEvery page has its label in", inert.Lines(file))
	return nil
}

// chooseLabel asks only if there is something to judge. It returns "" to stop.
func (c *console) chooseLabel(answers *bufio.Scanner, last, doc *cif.Document) eval.Label {
	var shown string
	if fault, detail := doc.Fault(); fault != "" {
		shown = report.Headline(cif.Result{Type: cif.TypeUnusable, Fault: fault, Detail: detail}) + "\n"
	}
	if last != nil {
		shown += c.wholeDiff(cif.BlockDiff(last, doc))
	}
	chosen := eval.LabelSame
	if shown != "" {
		fmt.Fprint(c.out, shown)
		chosen = c.askLabel(answers)
	}
	if last == nil && chosen != "" && chosen != eval.LabelUnusable {
		chosen = eval.LabelFirst
	}
	fmt.Fprintln(c.out, chosen)
	return chosen
}

// wholeDiff shows a result's edits and what it ignored alike, with no grades.
func (c *console) wholeDiff(r cif.Result) string {
	var edits []cif.Edit
	for _, e := range r.Edits {
		edits = append(edits, cif.Edit{Kind: e.Kind, Before: e.Before, After: e.After, Heading: e.Heading})
	}
	for _, i := range r.Ignored {
		if i.Before != i.After {
			edits = append(edits, cif.Edit{Kind: cif.EditModified, Before: i.Before, After: i.After})
		}
	}
	if len(edits) == 0 {
		return ""
	}
	return report.Text(cif.Result{Changed: true, Type: cif.TypeContentChange, Edits: edits}, c.hasColour())
}

func (c *console) askLabel(answers *bufio.Scanner) eval.Label {
	for {
		fmt.Fprint(c.out, labelPrompt)
		if !answers.Scan() {
			return ""
		}
		answer := strings.ToLower(strings.TrimSpace(answers.Text()))
		if answer == "q" || answer == "quit" {
			return ""
		}
		for key, meant := range labelKeys {
			if answer == key || answer == string(meant) {
				return meant
			}
		}
	}
}
