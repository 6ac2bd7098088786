package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/inert"
)

// A pageStatus is a line of "cif status".
type pageStatus struct {
	Target string `json:"target"`
	cif.Status
}

func status(flags *pflag.FlagSet) action {
	dir := flags.String("state", usualFolder, "the `folder` of cif watch, in place of STATE")
	asJSON := flags.Bool("json", false, "print each page as a line of JSON")
	return func(ctx context.Context, c *console, args []string) error {
		if len(args) > 0 {
			*dir = args[0]
		}
		f, err := openFolder(*dir)
		if err != nil {
			return err
		}
		statuses, err := f.statuses(ctx)
		if !*asJSON {
			return errors.Join(err, printStatuses(c, statuses))
		}
		for _, s := range statuses {
			if err := printJSON(c.out, s); err != nil {
				return err
			}
		}
		return err
	}
}

// statuses goes on after a page that cannot be loaded.
func (f *folder) statuses(ctx context.Context) ([]pageStatus, error) {
	pages, err := f.pages(ctx)
	failures := []error{err}
	var statuses []pageStatus
	for _, page := range pages {
		s, err := f.monitor.Status(ctx, page)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", nameOf(page), err))
			continue
		}
		statuses = append(statuses, pageStatus{nameOf(page), s})
	}
	return statuses, errors.Join(failures...)
}

func printStatuses(c *console, statuses []pageStatus) error {
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TARGET\tLAST CHECK\tLAST CHANGE\tFAILURES\tWAITING")
	for _, s := range statuses {
		failures := strconv.Itoa(s.Failures)
		if s.Failures > 0 && s.LastFault != "" {
			failures += " (" + string(s.LastFault) + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\n", inert.Lines(s.Target), localTime(s.LastCheck), localTime(s.LastChange), failures, s.Waiting)
	}
	return table.Flush()
}

func localTime(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format("2006-01-02 15:04")
}
