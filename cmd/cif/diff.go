package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/internal/localfile"
	"github.com/cif/cif/internal/redact"
	"github.com/cif/cif/internal/targetfile"
	"github.com/cif/cif/report"
)

// A diffCommand holds the flags of "cif diff".
type diffCommand struct {
	asJSON, allowPrivate    bool
	reportFile, overlayFile string
	opts                    *cif.Options
}

func diff(flags *pflag.FlagSet) action {
	var cmd diffCommand
	flags.BoolVar(&cmd.asJSON, "json", false, "print the result as JSON")
	flags.StringVar(&cmd.reportFile, "html", "", "write the whole document, with the edits marked, to this `file`")
	flags.StringVar(&cmd.overlayFile, "out", "", "write the overlay of two images to this PNG `file`")
	allowPrivateFlag(flags, &cmd.allowPrivate)
	cmd.opts = optionFlags(flags)
	return cmd.run
}

func (cmd *diffCommand) run(ctx context.Context, c *console, names []string) error {
	step, err := cmd.compare(ctx, names)
	if err != nil {
		return err
	}
	step.Name = redact.URL(names[0]) + " → " + redact.URL(names[1])
	page := report.Page{Steps: []report.Step{step}}
	err = writeFile(cmd.reportFile, func(w io.Writer) error { return report.HTML(w, page) })
	if err != nil {
		return err
	}
	if cmd.asJSON {
		err = printJSON(c.out, step.Result)
	} else {
		_, err = fmt.Fprint(c.out, c.describe(step.Result))
	}
	if err == nil && step.Result.Changed {
		return errChanged
	}
	return err
}

func (cmd *diffCommand) compare(ctx context.Context, sources []string) (report.Step, error) {
	det, err := newDetector(*cmd.opts)
	if err != nil {
		return report.Step{}, err
	}
	var captures [2]cif.Capture
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = redact.URL(source)
		captures[i], err = cmd.capture(ctx, source)
		if err != nil {
			return report.Step{}, err
		}
	}
	areImages := captures[0].ContentType == "image/png" && captures[1].ContentType == "image/png"
	switch {
	case areImages && len(cmd.opts.When) > 0:
		return report.Step{}, errors.New("--when is for pages, and these are images")
	case areImages:
		r, err := diffImages(names, captures, cmd.opts.Sensitivity, cmd.overlayFile)
		return report.Step{Result: r}, err
	case cmd.overlayFile != "":
		return report.Step{}, errors.New("--out is for two PNG images; use --html for pages")
	}
	return diffPages(ctx, det, names, captures)
}

// capture fetches a URL, or reads a file.
func (cmd *diffCommand) capture(ctx context.Context, source string) (cif.Capture, error) {
	if targetfile.IsHTTP(source) {
		fetcher := httpfetch.New(httpfetch.Options{AllowPrivate: cmd.allowPrivate})
		c, err := fetcher.Fetch(ctx, cif.Request{URL: source})
		return c, withAdvice(err)
	}
	body, err := localfile.Read(source, nil)
	return cif.Capture{Body: body, ContentType: localfile.ContentType(source, body)}, err
}

func diffPages(ctx context.Context, det *cif.Detector, names []string, captures [2]cif.Capture) (report.Step, error) {
	var docs [2]*cif.Document
	for i, c := range captures {
		doc, err := det.Normalize(ctx, c)
		if err != nil {
			return report.Step{}, fmt.Errorf("%s: %w", names[i], withAdvice(err))
		}
		if fault, detail := doc.Fault(); fault != "" {
			refusal := cif.Result{Type: cif.TypeUnusable, Fault: fault, Detail: detail}
			return report.Step{}, fmt.Errorf("%s: %s", names[i], report.Headline(refusal))
		}
		docs[i] = doc
	}
	return report.Step{Result: cif.BlockDiff(docs[0], docs[1]), Redline: &report.Redline{Before: docs[0], After: docs[1]}}, nil
}

func diffImages(names []string, captures [2]cif.Capture, sensitivity float64, out string) (cif.Result, error) {
	var images [2]image.Image
	for i, c := range captures {
		var err error
		images[i], err = cif.DecodePNG(c.Body, cif.Limits{})
		if err != nil {
			return cif.Result{}, fmt.Errorf("%s: %w", names[i], err)
		}
	}
	pixels := cif.PixelDiff(images[0], images[1], cif.PixelOptions{})
	r := cif.Result{
		Type: cif.TypeUnchanged, Score: pixels.Share, Layers: cif.Layers{Visual: pixels.Share},
		Diff:            cif.Diff{Added: []string{}, Removed: []string{}, Changed: []cif.Change{}, Moved: []string{}},
		SectionsChanged: []string{}, Ignored: []cif.Ignored{},
	}
	if pixels.Share > 0 && pixels.Share >= sensitivity {
		r.Changed, r.Type, r.Visual = true, cif.TypeContentChange, &pixels
		r.Importance = cif.Major
	}
	return r, writeFile(out, func(w io.Writer) error { return png.Encode(w, pixels.Overlay()) })
}
