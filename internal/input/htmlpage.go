package input

import (
	"math"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// readHTML streams the page, and builds a tree only if a selector needs one.
func (r *reader) readHTML() error {
	source, err := Decode(r.src.Body, r.src.ContentType)
	if err != nil {
		return err
	}
	r.Whole, err = r.writeHTML(func(sink *htmlSink) (err error) {
		r.Ending, err = markup.Scan(source, sink, r.opts.MaxNesting)
		return err
	})
	switch {
	case err != nil:
		return err
	case r.extract != nil:
		return r.readExtracted()
	case r.opts.CSS != nil || r.opts.Ignored != nil:
		return r.readSelected(source)
	}
	return nil
}

// writeHTML returns the page of what produce sends. If nearly all of that was
// hidden, it goes over it again as if it were shown.
func (r *reader) writeHTML(produce func(*htmlSink) error) (*page.Page, error) {
	sink := newHTMLSink(r.newWriter(), r.opts, false)
	err := produce(sink)
	if err == nil && sink.mostlyHidden() {
		sink = newHTMLSink(r.newWriter(), r.opts, true)
		err = produce(sink)
	}
	if err != nil {
		return nil, err
	}
	p, err := sink.w.Page()
	if err != nil {
		return nil, err
	}
	p.Scripted, p.Look = sink.scripted, sink.lookHash
	return p, nil
}

// ShownText returns the text of the markup that produce sends, a block to a
// line. The size of that markup bounds it, so it has no limits and cannot fail.
func ShownText(produce func(markup.Sink)) string {
	w := page.NewWriter(math.MaxInt)
	defer w.Release()
	produce(newHTMLSink(w, &Options{}, false))
	p, _ := w.Page()
	return p.Text
}
