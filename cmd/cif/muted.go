package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
)

// A mutedCommand holds the flags of "cif muted".
type mutedCommand struct {
	asJSON bool
	undo   []string
}

func muted(flags *pflag.FlagSet) action {
	var cmd mutedCommand
	flags.BoolVar(&cmd.asJSON, "json", false, "print each mute as a line of JSON")
	flags.StringSliceVar(&cmd.undo, "undo", nil, "first undo the mute with this `key`, and save the state; may be repeated")
	return cmd.run
}

func (cmd *mutedCommand) run(_ context.Context, c *console, args []string) error {
	state, err := loadState(args[0])
	if err != nil {
		return err
	}
	if len(cmd.undo) > 0 {
		state, err = unmute(state, cmd.undo)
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
	for _, m := range mutes {
		if err := cmd.print(c, m); err != nil {
			return err
		}
	}
	return nil
}

func unmute(state cif.State, keys []string) (cif.State, error) {
	det, err := cif.NewDetector(cif.Options{}) // undoing depends on no option
	if err != nil {
		return state, err
	}
	for _, key := range keys {
		state, err = det.Unmute(state, strings.TrimSpace(key))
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
