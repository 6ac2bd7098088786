// Command watch checks one URL once. It is the reference example of embedding cif;
// for schedules, sites and mail there is "cif watch".
//
//	watch [-state DIR] [-webhook URL] [-allow-private] URL
//
// It exits 0, or 2 if the check failed or an alert has not arrived. If
// WEBHOOK_SECRET is set, it signs the webhook's deliveries.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/cif/cif"
	"github.com/cif/cif/chromium"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/pdf"
	"github.com/cif/cif/report"
	"github.com/cif/cif/webhook"
)

var (
	stateDir     = flag.String("state", ".cif", "the `folder` that keeps what was learned")
	webhookURL   = flag.String("webhook", "", "post alerts to this `URL`")
	allowPrivate = flag.Bool("allow-private", false, "allow pages on private and loopback addresses")
)

func main() {
	flag.Parse()
	url := flag.Arg(0)
	if url != "" {
		_ = flag.CommandLine.Parse(flag.Args()[1:]) // flags may follow the URL; a bad one exits
	}
	if url == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "Usage: watch [-state DIR] [-webhook URL] [-allow-private] URL")
		os.Exit(2)
	}
	if err := check(context.Background(), url); err != nil {
		if errors.Is(err, httpfetch.ErrPrivateAddress) {
			err = fmt.Errorf("%w (use -allow-private)", err)
		}
		fmt.Fprintln(os.Stderr, "watch:", err)
		os.Exit(2)
	}
}

func check(ctx context.Context, url string) error {
	store, err := filestore.Open(*stateDir)
	if err != nil {
		return err
	}
	// The browser starts only if the page turns out to need one.
	browser := chromium.New(chromium.Options{AllowPrivate: *allowPrivate})
	defer browser.Close()
	monitor := &cif.Monitor{
		Fetcher:  httpfetch.New(httpfetch.Options{AllowPrivate: *allowPrivate}),
		Renderer: browser,
		Store:    store,
		Engines:  []cif.Engine{feed.Engine{}, pdf.Engine{}},
	}
	if *webhookURL != "" {
		// The operator chose this address, so it may be a private one.
		opts := webhook.Options{Secret: os.Getenv("WEBHOOK_SECRET"), AllowPrivate: true}
		monitor.Notifier, err = webhook.New(*webhookURL, opts)
		if err != nil {
			return err
		}
	}

	result, err := monitor.Check(ctx, cif.Target{URL: url})
	switch {
	case result.Type == "" || result.Fault == cif.FaultCheckFailed:
		return err
	case result.Type == cif.TypeUnusable:
		return errors.Join(errors.New(report.Headline(result)), err)
	}
	fmt.Print(report.Headline(result), "\n", report.Text(result, false))
	return err // an alert that has not arrived is stored, and the next check sends it
}
