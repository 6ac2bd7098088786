// Command watch monitors one URL. It is the reference example of embedding cif.
//
//	watch [-state DIR] [-schedule CRON] [-webhook URL] [-css SEL] [-allow-private] URL
//
// With no schedule it checks once and exits 0, or 2 if the check failed. If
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
	"github.com/cif/cif/feed"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/report"
	"github.com/cif/cif/webhook"
)

var (
	stateDir     = flag.String("state", ".cif", "the `folder` that keeps what was learned")
	schedule     = flag.String("schedule", "", "check on this `cron` schedule, such as \"*/15 * * * *\" or \"@every 1h\"")
	webhookURL   = flag.String("webhook", "", "post alerts to this `URL`")
	css          = flag.String("css", "", "watch only what this `selector` picks")
	allowPrivate = flag.Bool("allow-private", false, "allow pages on private and loopback addresses")
)

func main() {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: watch [flags] URL")
		flag.PrintDefaults()
	}
	flag.Parse()
	url := flag.Arg(0)
	if url != "" {
		_ = flag.CommandLine.Parse(flag.Args()[1:]) // flags may follow the URL; a bad one exits
	}
	if url == "" || flag.NArg() > 0 {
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

	store, err := filestore.Open(*stateDir)
	if err != nil {
		return err
	}
	// The browser starts only if the page turns out to need one.
	browser := chromium.New(chromium.Options{AllowPrivate: *allowPrivate})
	defer browser.Close()
	monitor := &cif.Monitor{
		Fetcher:   httpfetch.New(httpfetch.Options{AllowPrivate: *allowPrivate}),
		Renderer:  browser,
		Store:     store,
		Engines:   []cif.Engine{feed.Engine{}},
		Refetches: 3,
	}
	if *webhookURL != "" {
		// The operator chose this address, so it may be a private one.
		monitor.Notifier, err = webhook.New(*webhookURL, webhook.Options{Secret: os.Getenv("WEBHOOK_SECRET"), AllowPrivate: true})
		if err != nil {
			return err
		}
	}
	target := cif.Target{URL: url, Options: cif.Options{Selector: cif.Selector{Expr: *css}}}
	if *schedule == "" {
		return check(ctx, monitor, target)
	}
	return repeat(ctx, monitor, target)
}

// repeat checks now and then on the schedule, until it is interrupted.
func repeat(ctx context.Context, monitor *cif.Monitor, target cif.Target) error {
	times, err := cron.ParseStandard(*schedule)
	if err != nil {
		return fmt.Errorf("-schedule: %w", err)
	}
	if times.Next(time.Now()).IsZero() {
		return errors.New("-schedule: that day never comes")
	}
	for {
		if err := check(ctx, monitor, target); errors.Is(err, cif.ErrOption) {
			return err
		} else if err != nil && ctx.Err() == nil {
			complain(err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Until(times.Next(time.Now()))):
		}
	}
}

// check checks once and prints the outcome.
func check(ctx context.Context, monitor *cif.Monitor, target cif.Target) error {
	result, err := monitor.Check(ctx, target)
	switch {
	case result.Type == "" || result.Fault == cif.FaultCheckFailed:
		return err
	case result.Type == cif.TypeUnusable:
		return errors.Join(errors.New(report.Headline(result)), err)
	case result.Type == cif.TypeRebaselined: // -css has changed, and nothing else
		fmt.Println("No change")
	default:
		fmt.Print(report.Headline(result), "\n", report.Text(result, false))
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
