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
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/localfile"
	"github.com/cif/cif/report"
)

func diff(flags *pflag.FlagSet) func(context.Context, *console, []string) error {
	asJSON := flags.Bool("json", false, "print the result as JSON")
	page := flags.String("html", "", "write a report to this `file`")
	out := flags.String("out", "", "write the overlay of two images to this PNG `file`")
	opts := optionFlags(flags)
	return func(ctx context.Context, c *console, names []string) error {
		det, err := new(eval.Series).Detector(*opts)
		if err != nil {
			return err
		}
		var captures [2]cif.Capture
		for i, name := range names {
			body, err := localfile.Read(name, nil)
			if err != nil {
				return err
			}
			captures[i] = cif.Capture{Body: body, ContentType: localfile.ContentType(name, body)}
			c.warnOfCharset(name, captures[i])
		}
		var r cif.Result
		switch {
		case captures[0].ContentType == "image/png" && captures[1].ContentType == "image/png":
			r, err = diffImages(names, captures, opts.Sensitivity, *out)
		case *out != "":
			err = errors.New("--out is for two PNG images; use --html for pages")
		default:
			r, err = diffPages(ctx, det, names, captures)
		}
		if err == nil {
			err = writeFile(*page, func(w io.Writer) error {
				return report.HTML(w, report.Page{Title: names[0] + " → " + names[1], Steps: []report.Step{{Result: r}}})
			})
		}
		if err != nil {
			return err
		}
		if *asJSON {
			err = printResult(c.out, r)
		} else {
			_, err = fmt.Fprint(c.out, report.Headline(r), "\n", report.Text(r, c.colour()))
		}
		if err == nil && r.Changed {
			return errChanged
		}
		return err
	}
}

func diffPages(ctx context.Context, det *cif.Detector, names []string, captures [2]cif.Capture) (cif.Result, error) {
	var docs [2]*cif.Document
	for i, c := range captures {
		var err error
		if docs[i], err = det.Normalize(ctx, c); err != nil {
			return cif.Result{}, fmt.Errorf("%s: %w", names[i], err)
		}
		if fault, detail := docs[i].Fault(); fault != "" {
			return cif.Result{}, fmt.Errorf("%s: %s", names[i], report.Headline(cif.Result{Type: cif.TypeUnusable, Fault: fault, Detail: detail}))
		}
	}
	return cif.BlockDiff(docs[0], docs[1]), nil
}

func diffImages(names []string, captures [2]cif.Capture, sensitivity float64, out string) (cif.Result, error) {
	var images [2]image.Image
	for i, c := range captures {
		var err error
		if images[i], err = cif.DecodePNG(c.Body, cif.Limits{}); err != nil {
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
	}
	return r, writeFile(out, func(w io.Writer) error { return png.Encode(w, pixels.Overlay()) })
}
