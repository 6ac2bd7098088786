package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
)

// A mutedCommand holds the flags of "cif muted".
type mutedCommand struct {
	asJSON         bool
	undo, withdraw []string
}

func muted(flags *pflag.FlagSet) action {
	var cmd mutedCommand
	flags.BoolVar(&cmd.asJSON, "json", false, "print each mute and wish as a line of JSON")
	flags.StringSliceVar(&cmd.undo, "undo", nil,
		"say that the mute, ignored text or minor edit with this `key` mattered, and save the state; may be repeated")
	flags.StringSliceVar(&cmd.withdraw, "withdraw", nil, "take back the wish with this `key`, and save the state; may be repeated")
	return cmd.run
}

func (cmd *mutedCommand) run(_ context.Context, c *console, args []string) error {
	state, err := loadState(args[0])
	if err != nil {
		return err
	}
	if len(cmd.undo)+len(cmd.withdraw) > 0 {
		state, err = cmd.change(state)
		if err != nil {
			return err
		}
		if err := saveState(args[0], state); err != nil {
			return err
		}
	}
	mutes := state.Muted()
	if len(mutes) == 0 && !cmd.asJSON {
		_, err = fmt.Fprintln(c.out, "Nothing is muted")
		return err
	}
	firstWish := slices.IndexFunc(mutes, func(m cif.Mute) bool { return m.Reason == cif.ReasonMattered })
	for i, m := range mutes {
		if i == firstWish && !cmd.asJSON {
			if _, err := fmt.Fprintln(c.out, "Always major, as you wished:"); err != nil {
				return err
			}
		}
		if err := cmd.print(c, m); err != nil {
			return err
		}
	}
	return nil
}

func (cmd *mutedCommand) change(state cif.State) (cif.State, error) {
	det, err := cif.NewDetector(cif.Options{}) // feedback depends on no option
	if err != nil {
		return state, err
	}
	for _, key := range cmd.undo {
		state, err = det.Unmute(state, strings.TrimSpace(key))
		if err != nil {
			return state, err
		}
	}
	for _, key := range cmd.withdraw {
		state, err = det.Withdraw(state, strings.TrimSpace(key))
		if err != nil {
			return state, err
		}
	}
	return state, nil
}

func (cmd *mutedCommand) print(c *console, m cif.Mute) error {
	if cmd.asJSON {
		return printJSON(c.out, m)
	}
	text := strings.Join(strings.Fields(m.Text), " ")
	_, err := fmt.Fprintf(c.out, "%s  %-8s  %s\n", m.Key, m.Reason, printable(text))
	return err
}
