package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/chromium"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/internal/targetfile"
	"github.com/cif/cif/site"
	"github.com/cif/cif/warc"
)

// usualDelay is the pace that package httpfetch keeps by default.
const usualDelay = 200 * time.Millisecond

// A watchCommand holds the flags of "cif watch".
type watchCommand struct {
	stateDir, feedFile, warcFile string
	digest, delay                time.Duration
	asJSON, allowPrivate         bool
	// defaults is what a target has unless its file says otherwise.
	defaults targetfile.Entry
	opts     *cif.Options
}

func watch(flags *pflag.FlagSet) action {
	var cmd watchCommand
	target := &cmd.defaults
	flags.StringVar(&cmd.stateDir, "state", usualFolder, "the `folder` that keeps what was learned")
	flags.Func("every", "keep running, on this `schedule`: a duration such as 15m, or cron's five fields (default check once)", func(s string) error {
		target.Every = s
		_, err := targetfile.ParseSchedule(s)
		return err
	})
	flags.StringArrayVar(&target.Notify, "notify", nil, "send alerts to this `URL`: a webhook, or smtp://, ntfy://, slack:// and so on; may be repeated")
	flags.DurationVar(&cmd.digest, "digest", 24*time.Hour, "how long minor changes wait; 0s for not at all")
	flags.BoolVar(&target.Site, "site", false, "take each target as a site, and watch the pages in its sitemaps")
	flags.StringArrayVar(&target.Include, "include", nil, "of a site, watch only the paths that start with this `pattern`; may be repeated")
	flags.StringArrayVar(&target.Exclude, "exclude", nil, "of a site, leave out the paths that start with this `pattern`; may be repeated")
	flags.IntVar(&target.MaxPages, "max-pages", site.DefaultMaxPages, "the limit on the `number` of a site's pages")
	flags.IntVar(&target.Pages, "pages", 0, "follow a list over up to this `number` of pages")
	flags.StringVar(&target.Next, "next", "", "the CSS `selector` of the link to a list's next page (default rel=next)")
	flags.BoolVar(&cmd.asJSON, "json", false, "print each message as a line of JSON")
	allowPrivateFlag(flags, &cmd.allowPrivate)
	flags.DurationVar(&cmd.delay, "delay", usualDelay, "the pause between requests to one host")
	flags.StringVar(&cmd.feedFile, "feed", "", "keep an Atom feed of the changes in this `file`")
	flags.StringVar(&cmd.warcFile, "warc", "", "add each version of a page to this WARC `file`")
	cmd.opts = optionFlags(flags)
	return cmd.run
}

func (cmd *watchCommand) run(ctx context.Context, c *console, args []string) error {
	if cmd.digest < 0 || cmd.delay < 0 {
		return errors.New("--digest and --delay must not be negative")
	}
	cmd.defaults.Options = *cmd.opts
	jobs, err := cmd.plan(c, args)
	if err != nil {
		return err
	}
	w := watcher{console: c, fetcher: cmd.fetcher(), delay: cmd.delay}
	if w.folder, err = makeFolder(cmd.stateDir); err != nil {
		return err
	}
	if cmd.warcFile != "" {
		if w.archiver, err = warc.Open(cmd.warcFile); err != nil {
			return err
		}
	}
	browser := chromium.New(chromium.Options{AllowPrivate: cmd.allowPrivate}) // starts only if a page needs it
	defer browser.Close()
	w.renderer = browser

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if cmd.defaults.Every == "" {
		return w.once(ctx, jobs)
	}
	return w.repeat(ctx, jobs)
}

// fetcher keeps the delay itself too, for the requests that are outside a round.
func (cmd *watchCommand) fetcher() cif.Fetcher {
	opts := httpfetch.Options{AllowPrivate: cmd.allowPrivate, PerHost: -1}
	if cmd.delay > 0 {
		opts.PerHost = 1 / cmd.delay.Seconds()
	}
	return httpfetch.New(opts)
}

// once runs each job, whatever becomes of the others.
func (w *watcher) once(ctx context.Context, jobs []*job) error {
	var failures []error
	for _, j := range jobs {
		failures = append(failures, w.run(ctx, j))
		if ctx.Err() != nil {
			return fmt.Errorf("stopped before the end; the next run sends what was found: %w", context.Cause(ctx))
		}
	}
	return errors.Join(failures...)
}

// repeat runs each job now and then on its schedule, until it is stopped. It
// fails only if an alert has not arrived by then.
func (w *watcher) repeat(ctx context.Context, jobs []*job) error {
	undelivered := map[*job]bool{}
	for ctx.Err() == nil {
		j := slices.MinFunc(jobs, func(a, b *job) int { return a.due.Compare(b.due) })
		if wait := time.Until(j.due); wait > 0 {
			sleep(ctx, wait)
			continue
		}
		err := w.run(ctx, j)
		if ctx.Err() != nil {
			break
		}
		delete(undelivered, j)
		if errors.Is(err, cif.ErrUndelivered) {
			undelivered[j] = true
		}
		if err != nil {
			w.warn(err.Error())
		}
		j.due = j.schedule.Next(time.Now())
	}
	if len(undelivered) > 0 {
		return errors.New("stopped with alerts that have not arrived; the next run sends them")
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
