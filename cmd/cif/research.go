package main

import (
	"context"
	"errors"
	"io"
	"strings"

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
	opts := optionFlags(flags)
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
		methods := []eval.Method{eval.CIF("cif", *opts)}
		if *other != "" {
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
		if *asJSON || *asCSV {
			faults.print(c.err)
		} else {
			faults.print(c.out)
		}
		return write(c.out, scores)
	}
}

func sweep(flags *pflag.FlagSet) action {
	var g eval.Grid
	usual := cif.DefaultLearning()
	page := flags.String("html", "", "write a plot of recall against false alerts to this `file`")
	models := flags.StringSlice("model", []string{"token", "section"}, "the `models` to try")
	levels := flags.StringSlice("sensitivity", []string{"any", "high", "normal", "low"}, "the `sensitivities` to try")
	flags.IntSliceVar(&g.Windows, "window", []int{10, 20}, "the `windows` to try")
	flags.Float64SliceVar(&g.Alphas, "alpha", []float64{usual.Alpha}, "the `alphas` to try")
	flags.Float64SliceVar(&g.StableBelow, "stable-below", []float64{usual.StableBelow}, "the `entropies` to try as the end of stable")
	flags.Float64SliceVar(&g.CyclicBelow, "cyclic-below", []float64{usual.CyclicBelow}, "the `entropies` to try as the end of cyclic")
	return func(ctx context.Context, c *console, args []string) error {
		for _, name := range *models {
			g.Models = append(g.Models, cif.Model(strings.ToLower(strings.TrimSpace(name))))
		}
		for _, level := range *levels {
			value, err := parseSensitivity(strings.TrimSpace(level))
			if err != nil {
				return err
			}
			g.Sensitivities = append(g.Sensitivities, value)
		}
		paths, err := eval.Find(args...)
		if err != nil {
			return err
		}
		points, err := eval.Sweep(ctx, paths, g, c.progress(len(paths)))
		if err != nil {
			return err
		}
		return errors.Join(eval.WriteSweepCSV(c.out, points), writeFile(*page, func(w io.Writer) error { return eval.WriteSweepHTML(w, points) }))
	}
}
