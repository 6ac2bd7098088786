package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/inert"
	"github.com/cif/cif/report"
	"github.com/cif/cif/warc"
)

// A replayCommand holds the flags of "cif replay".
type replayCommand struct {
	asJSON                bool
	reportFile, stateFile string
	opts                  *cif.Options
}

func replay(flags *pflag.FlagSet) action {
	var cmd replayCommand
	flags.BoolVar(&cmd.asJSON, "json", false, "print each result as a line of JSON")
	flags.StringVar(&cmd.reportFile, "html", "", "write a report to this `file`")
	flags.StringVar(&cmd.stateFile, "state", "", "load the state from this `file` if it exists, and save it at the end")
	cmd.opts = optionFlags(flags)
	return cmd.run
}

func (cmd *replayCommand) run(ctx context.Context, c *console, args []string) error {
	state, err := loadStateIfAny(cmd.stateFile)
	if err != nil {
		return err
	}
	series, snapshots, err := eval.Open(args[0])
	if err != nil {
		return err
	}
	severalURLs := len(series.URLs) > 1
	if severalURLs && cmd.stateFile != "" {
		return fmt.Errorf("--state keeps one URL, and %s holds %d", args[0], len(series.URLs))
	}
	det, err := newDetector(series.Options(*cmd.opts))
	if err != nil {
		return err
	}

	page := report.Page{Title: series.Name}
	out := bufio.NewWriter(c.out)
	p := player{console: c, detector: det, state: state, severalURLs: severalURLs}
	err = p.play(ctx, snapshots, func(step report.Step) error {
		if cmd.reportFile != "" {
			page.Steps = append(page.Steps, step)
		}
		if cmd.asJSON {
			return printJSON(out, step.Result)
		}
		_, err := fmt.Fprint(out, inert.Lines(step.Name), "  ", c.describe(step.Result))
		return err
	})
	if err := errors.Join(err, out.Flush()); err != nil {
		return err
	}

	err = writeFile(cmd.reportFile, func(w io.Writer) error {
		page.Muted = slices.Concat(p.earlierMutes, p.state.Muted())
		if cmd.opts.Model == cif.ModelSection && !severalURLs {
			page.Field = p.state.Field()
		}
		return report.HTML(w, page)
	})
	if err != nil {
		return err
	}
	return saveState(cmd.stateFile, p.state)
}

// A player runs a detector over snapshots.
type player struct {
	*console
	detector *cif.Detector
	state    cif.State
	// severalURLs says that each URL starts from a new state.
	severalURLs bool
	// earlierMutes are those of the URLs before the current one.
	earlierMutes []cif.Mute
}

func (p *player) play(ctx context.Context, snapshots iter.Seq2[eval.Snapshot, error], show func(report.Step) error) error {
	lastURL := ""
	for snapshot, err := range snapshots {
		if errors.Is(err, warc.ErrSkipped) {
			p.warn(err.Error())
			continue
		}
		if err != nil {
			return err
		}
		url := snapshot.Capture.URL
		if p.severalURLs && url != lastURL {
			p.earlierMutes, p.state = append(p.earlierMutes, p.state.Muted()...), cif.State{}
		}
		lastURL = url
		var r cif.Result
		r, p.state, err = p.detector.Detect(ctx, p.state, snapshot.Capture)
		if err != nil {
			err = fmt.Errorf("%s: %w", snapshot.Name, withAdvice(err))
			if !p.severalURLs || ctx.Err() != nil {
				return err
			}
			p.warn(err.Error()) // a crawl holds all kinds of files, and the others are still of use
			continue
		}
		if p.severalURLs {
			r.MonitorID = url
		}
		if err := show(report.Step{Name: snapshot.Name, Result: r}); err != nil {
			return err
		}
	}
	return nil
}
