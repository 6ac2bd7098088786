// Command watch monitors one URL, or a JSON list of targets. It is the reference
// example of embedding cif.
//
//	watch [flags] URL
//	watch [flags] -targets FILE
//
// With no schedule it checks once and exits 0, or 2 if a check failed. If
// WEBHOOK_SECRET is set, it signs the webhook's deliveries.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/cif/cif"
	"github.com/cif/cif/chromium"
	"github.com/cif/cif/examples/internal/targetfile"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/jq"
	"github.com/cif/cif/pdf"
	"github.com/cif/cif/report"
	"github.com/cif/cif/warc"
	"github.com/cif/cif/webhook"
	"github.com/cif/cif/xpath"
)

var (
	stateDir     = flag.String("state", ".cif", "the `folder` that keeps what was learned")
	schedule     = flag.String("schedule", "", "check on this `cron` schedule, such as \"*/15 * * * *\" or \"@every 1h\"")
	webhookURL   = flag.String("webhook", "", "post alerts to this `URL`")
	slack        = flag.Bool("slack", false, "post a short text, for Slack and services like it")
	archive      = flag.String("warc", "", "add each version of a page to this WARC `file`")
	targetsFile  = flag.String("targets", "", "watch the targets in this JSON `file`")
	css          = flag.String("css", "", "watch only what this `selector` picks")
	allowPrivate = flag.Bool("allow-private", false, "allow pages on private and loopback addresses")
)

// when holds the conditions of every -when.
var when []string

var engines = []cif.Engine{feed.Engine{}, jq.Engine{}, pdf.Engine{}, xpath.Engine{}}

func main() {
	flag.Func("when", "alert only if this `condition` holds, such as 'price<50' or in_stock; may be repeated", func(condition string) error {
		when = append(when, condition)
		return nil
	})
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: watch [flags] URL\n       watch [flags] -targets FILE")
		flag.PrintDefaults()
	}
	flag.Parse()
	url := flag.Arg(0)
	if url != "" {
		_ = flag.CommandLine.Parse(flag.Args()[1:]) // flags may follow the URL; a bad one exits
	}
	if (url == "") == (*targetsFile == "") || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(url); err != nil {
		complain(err)
		os.Exit(2)
	}
}

func run(url string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	targets, err := readTargets(url)
	if err != nil {
		return err
	}
	// The browser starts only if a page turns out to need one.
	browser := chromium.New(chromium.Options{AllowPrivate: *allowPrivate})
	defer browser.Close()
	monitor, err := newMonitor(browser)
	if err != nil {
		return err
	}
	if *schedule == "" {
		return checkAll(ctx, monitor, targets)
	}
	return repeat(ctx, monitor, targets)
}

func readTargets(url string) ([]targetfile.Entry, error) {
	if url != "" {
		opts := cif.Options{Selector: cif.Selector{Expr: *css}, When: when}
		return []targetfile.Entry{{Target: cif.Target{URL: url, Options: opts}}}, nil
	}
	if *css != "" || len(when) > 0 {
		return nil, errors.New(`with -targets, each target has its own "options" in place of -css and -when`)
	}
	data, err := os.ReadFile(*targetsFile)
	if err != nil {
		return nil, err
	}
	targets, err := targetfile.Parse(data, engines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", *targetsFile, err)
	}
	return targets, nil
}

func newMonitor(browser cif.Renderer) (*cif.Monitor, error) {
	store, err := filestore.Open(*stateDir)
	if err != nil {
		return nil, err
	}
	monitor := &cif.Monitor{
		Fetcher:  httpfetch.New(httpfetch.Options{AllowPrivate: *allowPrivate}),
		Renderer: browser,
		Store:    store,
		Engines:  engines,
	}
	if *archive != "" {
		monitor.Archiver, err = warc.Open(*archive)
		if err != nil {
			return nil, err
		}
	}
	if *webhookURL != "" {
		// The operator chose this address, so it may be a private one.
		opts := webhook.Options{Secret: os.Getenv("WEBHOOK_SECRET"), AllowPrivate: true}
		if *slack {
			opts.Format = webhook.FormatSlack
		}
		monitor.Notifier, err = webhook.New(*webhookURL, opts)
	}
	return monitor, err
}

// repeat checks now and then on the schedule, until it is interrupted.
func repeat(ctx context.Context, monitor *cif.Monitor, targets []targetfile.Entry) error {
	times, err := cron.ParseStandard(*schedule)
	if err != nil {
		return fmt.Errorf("-schedule: %w", err)
	}
	if times.Next(time.Now()).IsZero() {
		return errors.New("-schedule: that day never comes")
	}
	for {
		err := checkAll(ctx, monitor, targets)
		if errors.Is(err, cif.ErrOption) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			complain(err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Until(times.Next(time.Now()))):
		}
	}
}

// checkAll checks each target in turn. One that fails does not stop the others.
func checkAll(ctx context.Context, monitor *cif.Monitor, targets []targetfile.Entry) error {
	var failures []error
	for _, target := range targets {
		label := ""
		if *targetsFile != "" {
			label = target.Key() + ": "
		}
		if err := check(ctx, monitor, target.Target, label); err != nil {
			failures = append(failures, fmt.Errorf("%s%w", label, err))
		}
	}
	return errors.Join(failures...)
}

// check checks once, and prints the outcome after label.
func check(ctx context.Context, monitor *cif.Monitor, target cif.Target, label string) error {
	result, err := monitor.Check(ctx, target)
	switch {
	case result.Type == "" || result.Fault == cif.FaultCheckFailed:
		return err
	case result.Type == cif.TypeUnusable:
		return errors.Join(errors.New(report.Headline(result)), err)
	case result.Type == cif.TypeRebaselined: // the selector has changed, and nothing else
		fmt.Println(label + "No change")
	default:
		fmt.Print(label, report.Headline(result), "\n", report.Text(result, false))
	}
	if errors.Is(err, cif.ErrUndelivered) { // the check went well, and the next one tries again
		complain(err)
		return nil
	}
	return err
}

func complain(err error) {
	if errors.Is(err, httpfetch.ErrPrivateAddress) {
		err = fmt.Errorf("%w (use -allow-private)", err)
	}
	fmt.Fprintln(os.Stderr, "watch:", err)
}
