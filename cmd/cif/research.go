package main

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
)

func evaluate(flags *pflag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print JSON")
	asCSV := flags.Bool("csv", false, "print CSV")
	baselines := flags.Bool("baselines", true, "also score raw bytes, visible text and the section model")
	listFaults := flags.Bool("faults", false, "name each step that the detector gets wrong")
	other := flags.String("cmd", "", "score this shell `command` in place of cif; it gets a folder, and prints a JSON line for each capture")
	grid := researchFlags(flags, false)
	return func(ctx context.Context, c *console, args []string) error {
		write := eval.WriteTable
		switch {
		case *asJSON && *asCSV:
			return errors.New("give only one of --json and --csv")
		case *asJSON:
			write = eval.WriteJSON
		case *asCSV:
			write = eval.WriteCSV
		}
		paths, err := eval.Find(args...)
		if err != nil {
			return err
		}
		methods := []eval.Method{eval.CIF("cif", grid.Base)}
		if *other != "" {
			if !reflect.DeepEqual(grid.Base, cif.Options{Learning: cif.DefaultLearning()}) {
				return errors.New("the options of cif do not reach --cmd; put them in its command")
			}
			methods[0] = eval.Command(*other, "sh", "-c", *other+` "$1"`, "sh")
		}
		var faults faultList
		if *listFaults {
			methods[0] = faults.watch(methods[0])
		}
		if *baselines {
			methods = append(methods, eval.Baselines()...)
		}
		scores, err := eval.Evaluate(ctx, paths, methods, c.progress(len(paths)))
		if err != nil {
			return err
		}
		c.warnOfUnlabelled(scores[len(scores)-1].Unlabelled)
		if *asJSON || *asCSV {
			faults.print(c.err)
		} else {
			faults.print(c.out)
		}
		return write(c.out, scores)
	}
}

func (c *console) warnOfUnlabelled(steps int) {
	if steps > 0 {
		c.warn(fmt.Sprintf("steps with no label are not scored: %d; cif label asks for the rest", steps))
	}
}
