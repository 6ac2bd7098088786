package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/report"
	"github.com/cif/cif/warc"
)

func replay(flags *pflag.FlagSet) func(context.Context, *console, []string) error {
	asJSON := flags.Bool("json", false, "print each result as a line of JSON")
	page := flags.String("html", "", "write a report to this `file`")
	stateFile := flags.String("state", "", "load the state from this `file` if it exists, and save it at the end")
	opts := optionFlags(flags)
	return func(ctx context.Context, c *console, args []string) error {
		state, err := loadState(*stateFile)
		if err != nil {
			return err
		}
		series, snapshots, err := eval.Open(args[0])
		if err != nil {
			return err
		}
		severalURLs := len(series.URLs) > 1
		if severalURLs && *stateFile != "" {
			return fmt.Errorf("--state keeps one URL, and %s holds %d", args[0], len(series.URLs))
		}
		det, err := series.Detector(*opts)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(c.out)
		var steps []report.Step
		var lastURL string
		for snapshot, err := range snapshots {
			if errors.Is(err, warc.ErrSkipped) {
				fmt.Fprintln(c.err, "cif: warning:", printable(err.Error()))
				continue
			}
			if err != nil {
				return errors.Join(err, out.Flush())
			}
			if severalURLs && snapshot.Capture.URL != lastURL {
				state = cif.State{}
			}
			lastURL = snapshot.Capture.URL
			if snapshot.Capture.URL == "" { // a file, and not what a server sent
				c.warnOfCharset(snapshot.Name, snapshot.Capture)
			}
			var r cif.Result
			if r, state, err = det.Detect(ctx, state, snapshot.Capture); err != nil {
				return errors.Join(fmt.Errorf("%s: %w", snapshot.Name, err), out.Flush())
			}
			if severalURLs {
				r.MonitorID = snapshot.Capture.URL
			}
			if *page != "" {
				steps = append(steps, report.Step{Name: snapshot.Name, Result: r})
			}
			if !*asJSON {
				fmt.Fprintf(out, "%s  %s\n%s", printable(snapshot.Name), report.Headline(r), report.Text(r, c.colour()))
			} else if err := printResult(out, r); err != nil {
				return err
			}
		}
		err = errors.Join(out.Flush(), writeFile(*page, func(w io.Writer) error {
			return report.HTML(w, report.Page{Title: series.Name, Steps: steps, Field: state.Field()})
		}))
		if err != nil {
			return err
		}
		return writeFile(*stateFile, func(w io.Writer) error {
			data, err := state.MarshalJSON()
			if err == nil {
				_, err = w.Write(data)
			}
			return err
		})
	}
}

func loadState(name string) (state cif.State, err error) {
	data, err := os.ReadFile(name)
	if name == "" || errors.Is(err, fs.ErrNotExist) {
		return state, nil
	} else if err != nil {
		return state, err
	}
	if err := state.UnmarshalJSON(data); err != nil {
		return state, fmt.Errorf("%s: %w", name, err)
	}
	return state, nil
}
