package cif

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// readHTML streams the page, and builds a tree only if a selector needs one.
func (n *normalizer) readHTML(ctx context.Context, d *Document, c *Capture, source string, extract Extractor) error {
	var ending markup.Ending
	w, err := n.write(d, func(_ *page.Writer, sink *page.HTML) (err error) {
		ending, err = markup.Scan(source, sink, n.limits.MaxNesting)
		return err
	})
	if err != nil {
		return err
	}
	labels := layout.Label(&d.page)
	d.page.Regions = nil
	w.Release()
	d.health = describe(&d.page, labels.Types, labels.ContentSize)
	d.health.Ending = ending
	if !d.selected && n.ignored == nil {
		d.divide(labels)
		return nil
	}
	look := d.page.Look
	defer func() { d.page.Look = look }()
	var fragments []Fragment
	if extract != nil {
		fragments, err = extract(ctx, *c)
	} else {
		fragments, err = n.selectCSS(source)
	}
	if err != nil {
		return err
	}
	return n.readFragments(d, fragments, n.isFeed)
}

// selectCSS returns the selected elements, or with no selector the whole tree.
func (n *normalizer) selectCSS(source string) ([]Fragment, error) {
	root, _, err := markup.Tree(source, n.limits.MaxNesting)
	if err != nil || n.css == nil {
		return []Fragment{{Node: root}}, err
	}
	return outermost(nil, root, n.css), nil
}

// write gives the document the blocks that produce writes. If nearly all of
// them were hidden, it goes over them again as if they were shown.
func (n *normalizer) write(d *Document, produce func(*page.Writer, *page.HTML) error) (*page.Writer, error) {
	for reveal := false; ; reveal = true {
		w := page.NewWriter(n.page)
		sink := page.NewHTML(w, reveal)
		if err := produce(w, sink); err != nil {
			return nil, err
		}
		if reveal || !sink.MostlyHidden() {
			return w, d.setPage(w)
		}
		w.Release()
	}
}

// readFragments makes the document of what a selector picked. Elements that an
// ignore selector matches come last, so that their changes can be listed.
func (n *normalizer) readFragments(d *Document, fragments []Fragment, feed bool) error {
	var kept int
	w, err := n.write(d, func(w *page.Writer, sink *page.HTML) error {
		var excluded []*html.Node
		walker := markup.Walker{Sink: sink, Skip: func(e *html.Node) bool {
			skip := n.ignored.Match(e)
			if skip {
				excluded = append(excluded, e)
			}
			return skip
		}}
		d.items = nil
		for _, f := range fragments {
			if err := n.writeFragment(d, w, &walker, f); err != nil {
				return err
			}
			sink.Break()
		}
		kept, w.Always, walker.Skip = w.Len(), page.Excluded, nil
		for _, e := range excluded {
			walker.Walk(e)
			sink.Break()
		}
		return nil
	})
	if err != nil {
		return err
	}
	if d.matched = len(fragments) > 0; feed && !d.matched {
		d.items = []Item{}
	} else if !d.matched && !n.allowMissing {
		d.fault = FaultNoMatch
	}
	if len(d.items) != len(d.page.Blocks) {
		d.items = nil // items mixed with other fragments are plain blocks
	}
	var labels layout.Labels
	if !d.selected {
		rest := d.page
		rest.Blocks = rest.Blocks[:kept]
		rest.Regions = slices.DeleteFunc(rest.Regions, func(r page.Region) bool { return int(r.End) > kept })
		labels = layout.Label(&rest)
	}
	d.page.Regions = nil
	w.Release()
	d.divide(labels)
	return nil
}

func (n *normalizer) writeFragment(d *Document, w *page.Writer, walker *markup.Walker, f Fragment) error {
	switch {
	case f.Item != nil:
		for _, field := range [...]string{f.Item.Title, f.Item.Published, f.Item.Text, page.CleanTarget(f.Item.Link)} {
			if w.Write(field); field != "" {
				w.Cell()
			}
		}
		if w.Break(); w.Len() > len(d.items) {
			d.items = append(d.items, *f.Item)
		}
	case f.JSON != nil:
		values, err := page.DecodeJSON(f.JSON, n.limits.MaxJSONDepth)
		for _, v := range values {
			w.JSON(v)
		}
		return err
	case f.Node == nil:
		w.Lines(f.Text)
	case f.Node.DataAtom == atom.Script && f.Node.FirstChild != nil: // picked on purpose, for its data
		if text := f.Node.FirstChild.Data; n.writeFragment(d, w, walker, Fragment{JSON: []byte(text)}) != nil {
			w.Lines(text)
		}
	case f.Node.Type != html.ElementNode || !walker.Skip(f.Node):
		walker.Walk(f.Node)
	}
	return nil
}

// describe sums up a labelled page for the check of its health.
func describe(p *page.Page, labels []layout.Type, contentSize int) *health.Page {
	h := &health.Page{Size: contentSize, Total: len(p.Text), Scripted: p.Scripted}
	for i := range p.Blocks {
		if b := &p.Blocks[i]; b.Flags&page.Title != 0 {
			h.Title, h.Total = b.Text, h.Total-len(b.Text)-1
		} else if labels[i] == layout.Content && 0 < contentSize && contentSize <= health.Brief {
			h.Content = append(h.Content, strings.TrimSpace(b.Text))
		}
	}
	return h
}
