package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/cif/cif"
	"github.com/cif/cif/cmd/cif/internal/notify"
	"github.com/cif/cif/internal/redact"
	"github.com/cif/cif/internal/targetfile"
)

// A job is the targets that have the same schedule and receivers, and so share their messages.
type job struct {
	entries  []targetfile.Entry
	notifier cif.Notifier
	// schedule is nil in a single run.
	schedule cron.Schedule
	due      time.Time
}

// plan reads all targets into jobs, so that a mistake is found before any check.
func (cmd *watchCommand) plan(c *console, args []string) ([]*job, error) {
	var jobs []*job
	bySettings := map[string]*job{}
	places := map[string]string{} // by key
	for _, arg := range args {
		entries, err := cmd.read(arg)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			place := redact.URL(arg)
			if entry.Line > 0 {
				place = fmt.Sprintf("%s: line %d", arg, entry.Line)
			}
			if earlier, isTaken := places[entry.Key()]; isTaken {
				return nil, fmt.Errorf("%s: this target was given before (%s)", place, earlier)
			}
			places[entry.Key()] = place

			if cmd.defaults.Every == "" {
				entry.Every = "" // a single run checks all
			}
			settings := fmt.Sprintf("%q %q", entry.Every, entry.Notify)
			j := bySettings[settings]
			if j == nil {
				if j, err = cmd.newJob(c, entry); err != nil {
					return nil, fmt.Errorf("%s: %w", place, err)
				}
				bySettings[settings], jobs = j, append(jobs, j)
			}
			j.entries = append(j.entries, entry)
		}
	}
	return jobs, nil
}

// read returns the targets that an argument stands for.
func (cmd *watchCommand) read(arg string) ([]targetfile.Entry, error) {
	if targetfile.IsHTTP(arg) {
		entry := cmd.defaults
		entry.URL = arg
		_, err := entry.Check(engines())
		return []targetfile.Entry{entry}, err
	}
	data, err := os.ReadFile(arg)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a file nor a URL that starts with http:// or https://", redact.URL(arg))
	}
	if err != nil {
		return nil, err
	}
	entries, err := targetfile.Parse(arg, data, cmd.defaults, engines())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", arg, err)
	}
	return entries, nil
}

func (cmd *watchCommand) newJob(c *console, first targetfile.Entry) (*job, error) {
	receivers, err := first.Receivers(os.LookupEnv)
	if err != nil {
		return nil, err
	}
	var j job
	j.notifier, err = notify.New(notify.Options{
		URLs: receivers, Feed: cmd.feedFile, Digest: cmd.digest, State: cmd.stateDir,
		JSON: cmd.asJSON, Colour: c.hasColour(), Out: clearingWriter{c},
	})
	if err == nil && first.Every != "" {
		j.schedule, err = targetfile.ParseSchedule(first.Every)
	}
	return &j, err
}
