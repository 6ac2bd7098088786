package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/inert"
)

// A mutedCommand holds the flags of "cif muted".
type mutedCommand struct {
	state                 string
	asJSON, edits         bool
	undo, withdraw, noise []string
}

// A pageMute is a line of "cif muted". It has no target if the state is a file.
type pageMute struct {
	Target string `json:"target,omitempty"`
	cif.Mute
}

func muted(flags *pflag.FlagSet) action {
	var cmd mutedCommand
	flags.StringVar(&cmd.state, "state", "", "the `folder` of cif watch, in place of STATE")
	flags.BoolVar(&cmd.asJSON, "json", false, "print each mute and wish as a line of JSON")
	flags.StringSliceVar(&cmd.undo, "undo", nil,
		"say that the mute, ignored text or minor edit with this `key` mattered, and save the state; may be repeated")
	flags.StringSliceVar(&cmd.withdraw, "withdraw", nil, "take back the wish with this `key`, and save the state; may be repeated")
	flags.BoolVar(&cmd.edits, "edits", false, "list the recent edits in a folder, with their keys")
	flags.StringSliceVar(&cmd.noise, "noise", nil, "say that the recent edit with this `key` was noise, on its whole site if it has one; may be repeated")
	return cmd.run
}

func (cmd *mutedCommand) run(ctx context.Context, c *console, args []string) error {
	if cmd.state == "" && len(args) > 0 {
		cmd.state, args = args[0], args[1:]
	}
	cmd.state = cmp.Or(cmd.state, usualFolder)
	info, err := os.Stat(cmd.state)
	switch {
	case err != nil:
		return err
	case len(args) > 1:
		return errors.New("muted takes only one TARGET")
	case info.IsDir():
		return cmd.runOnFolder(ctx, c, args)
	case len(args)+len(cmd.noise) > 0 || cmd.edits:
		return errors.New("TARGET, --edits and --noise are for the folder of cif watch, and this is a file")
	default:
		return cmd.runOnFile(c)
	}
}

func (cmd *mutedCommand) runOnFile(c *console) error {
	state, err := loadState(cmd.state)
	if err != nil {
		return err
	}
	wishes, err := cmd.wishes()
	if err != nil {
		return err
	}
	for _, w := range wishes {
		if state, err = w.apply(state); err != nil {
			return err
		}
	}
	if len(wishes) > 0 {
		if err := saveState(cmd.state, state); err != nil {
			return err
		}
	}
	mutes := state.Muted()
	if len(mutes) == 0 {
		return cmd.say(c, "Nothing is muted")
	}
	return cmd.list(c, "", mutes)
}

// say prints a line that is for people only.
func (cmd *mutedCommand) say(c *console, line string) error {
	if cmd.asJSON {
		return nil
	}
	_, err := fmt.Fprintln(c.out, inert.Lines(line))
	return err
}

func (cmd *mutedCommand) list(c *console, target string, mutes []cif.Mute) error {
	firstWish := slices.IndexFunc(mutes, func(m cif.Mute) bool { return m.Reason == cif.ReasonMattered })
	for i, m := range mutes {
		if i == firstWish {
			if err := cmd.say(c, "Always major, as you wished:"); err != nil {
				return err
			}
		}
		if err := cmd.print(c, pageMute{target, m}); err != nil {
			return err
		}
	}
	return nil
}

// A wish is one --undo or --withdraw.
type wish struct {
	key    string
	change func(cif.State, string) (cif.State, error)
}

func (w wish) apply(s cif.State) (cif.State, error) { return w.change(s, strings.TrimSpace(w.key)) }

func (cmd *mutedCommand) wishes() ([]wish, error) {
	det, err := cif.NewDetector(cif.Options{}) // feedback depends on no option
	if err != nil {
		return nil, err
	}
	var wishes []wish
	for _, key := range cmd.undo {
		wishes = append(wishes, wish{key, det.Unmute})
	}
	for _, key := range cmd.withdraw {
		wishes = append(wishes, wish{key, det.Withdraw})
	}
	return wishes, nil
}

func (cmd *mutedCommand) print(c *console, m pageMute) error {
	if cmd.asJSON {
		return printJSON(c.out, m)
	}
	return cmd.say(c, fmt.Sprintf("%s  %-8s  %s", m.Key, m.Reason, oneLine(m.Text)))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
