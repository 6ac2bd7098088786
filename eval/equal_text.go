package eval

import (
	"context"
	"strings"

	"github.com/cif/cif"
)

// markEqualText sets TextChanged on the steps labelled same that lack it. It
// compares the whole page, whatever the series selects, with the last usable one.
func (s *Series) markEqualText(ctx context.Context) error {
	det, err := new(Series).Detector(cif.Options{Scope: cif.ScopePage})
	if err != nil {
		return err
	}
	var last *Snapshot
	for i := range s.Snapshots {
		step := &s.Snapshots[i]
		unmarked := step.Label == LabelSame && step.TextChanged == nil
		if unmarked && last != nil {
			step.TextChanged = new(visibleText(ctx, det, last.Capture) != visibleText(ctx, det, step.Capture))
		}
		if step.Label != LabelUnusable {
			last = step
		}
	}
	return ctx.Err()
}

// visibleText returns a page's words. One that cif cannot read stands for itself,
// since another detector may read it.
func visibleText(ctx context.Context, det *cif.Detector, c cif.Capture) string {
	doc, err := det.Normalize(ctx, c)
	if err != nil {
		return string(c.Body)
	}
	var words []string
	for _, block := range doc.Blocks() {
		words = append(words, strings.Fields(block.Text)...)
	}
	return strings.Join(words, " ")
}
