package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/inert"
)

// sweptByDefault holds the lists that a sweep tries unless it is given others. They are
// of the two options that move results most, short of dropping small edits.
var sweptByDefault = map[string]string{"mute-from": "4,6,8,12,24", "major-from": "0.2,0.5,0.7,0.8,0.9"}

type sweepCommand struct {
	flags    *pflag.FlagSet
	grid     *eval.Grid
	plotFile string
	heldOut  float64
	missCost float64
}

func sweep(flags *pflag.FlagSet) action {
	cmd := sweepCommand{flags: flags}
	flags.StringVar(&cmd.plotFile, "html", "", "write a plot of recall against false alerts to this `file`")
	flags.Float64Var(&cmd.heldOut, "hold-out", 0, "set this `share` of the sites aside, choose a setting on the rest, and report it on those")
	flags.Float64Var(&cmd.missCost, "miss-cost", 10, "in that choice, a missed edit is as bad as this `number` of false alerts")
	cmd.grid = researchFlags(flags, true)
	return cmd.run
}

func (cmd *sweepCommand) run(ctx context.Context, c *console, args []string) error {
	if err := cmd.completeGrid(); err != nil {
		return err
	}
	paths, err := eval.Find(args...)
	if err != nil {
		return err
	}
	points, err := cmd.score(ctx, c, paths)
	if err != nil {
		return err
	}
	unlabelled := points[0].Unlabelled
	if last := points[len(points)-1]; last.HeldOut {
		unlabelled += last.Unlabelled
	}
	c.warnOfUnlabelled(unlabelled)
	plot := func(w io.Writer) error { return eval.WriteSweepHTML(w, points) }
	return errors.Join(eval.WriteSweepCSV(c.out, points), writeFile(cmd.plotFile, plot))
}

// completeGrid adds the lists that were not given.
func (cmd *sweepCommand) completeGrid() error {
	for name, list := range sweptByDefault {
		if cmd.flags.Changed(name) {
			continue
		}
		if err := cmd.flags.Set(name, list); err != nil {
			return err
		}
	}
	tunesSections := slices.ContainsFunc([]string{"alpha", "stable-below", "cyclic-below"}, cmd.flags.Changed)
	if tunesSections && !cmd.flags.Changed("model") {
		cmd.grid.Models = []cif.Model{cif.ModelToken, cif.ModelSection}
	}
	return nil
}

func (cmd *sweepCommand) score(ctx context.Context, c *console, paths []string) ([]eval.Point, error) {
	if !cmd.flags.Changed("hold-out") {
		if cmd.flags.Changed("miss-cost") {
			return nil, errors.New("--miss-cost needs --hold-out")
		}
		return eval.Sweep(ctx, paths, *cmd.grid, c.progress(len(paths)))
	}
	split, err := eval.SplitBySite(paths, cmd.heldOut)
	if err != nil {
		return nil, err
	}
	points, err := eval.Tune(ctx, split, *cmd.grid, cmd.missCost, c.progress(len(paths)))
	if err != nil {
		return nil, err
	}
	return points, tellChoice(c.err, split, points)
}

// tellChoice names the sites that were held out, and scores the choice on them.
func tellChoice(w io.Writer, split eval.Split, points []eval.Point) error {
	held := split.HeldOut.Sites
	fmt.Fprintf(w, "Held out %d of %d sites: %s\n", len(held), len(held)+len(split.Choosing.Sites), inert.Lines(strings.Join(held, " ")))
	var scores []eval.Score
	for _, p := range points {
		if !p.HeldOut {
			continue
		}
		name := "defaults"
		if p.Chosen {
			name = "chosen"
			fmt.Fprintln(w, "Chose on the others:", cmp.Or(p.Flags(), "the defaults"))
		}
		scores = append(scores, eval.Score{Method: name, Counts: p.Counts})
	}
	fmt.Fprintln(w, "On the held-out sites:")
	return eval.WriteTable(w, scores)
}
