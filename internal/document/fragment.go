package document

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// readHTML streams the page, and builds a tree only if a selector needs one.
func (n *Reader) readHTML(d *Document, c *Source, source string, extract Extractor) error {
	var ending markup.Ending
	w, err := n.write(d, func(_ *page.Writer, sink *page.HTML) (err error) {
		ending, err = markup.Scan(source, sink, n.MaxNesting)
		return err
	})
	if err != nil {
		return err
	}
	labels := layout.Label(&d.Page)
	d.Page.Regions = nil
	w.Release()
	d.Health = describe(&d.Page, labels.Types, labels.ContentSize)
	d.Health.Ending = ending
	if !d.Selected && n.Ignored == nil {
		d.divide(labels)
		return nil
	}
	look := d.Page.Look
	defer func() { d.Page.Look = look }()
	var fragments []Fragment
	if extract != nil {
		fragments, err = extract()
	} else {
		fragments, err = n.selectCSS(source)
	}
	if err != nil {
		return err
	}
	return n.readFragments(d, fragments, n.SelectsFeed)
}

// selectCSS returns the selected elements, or with no selector the whole tree.
func (n *Reader) selectCSS(source string) ([]Fragment, error) {
	root, _, err := markup.Tree(source, n.MaxNesting)
	if err != nil || n.CSS == nil {
		return []Fragment{{Node: root}}, err
	}
	return outermost(nil, root, n.CSS), nil
}

// write gives the document the blocks that produce writes. If nearly all of
// them were hidden, it goes over them again as if they were shown.
func (n *Reader) write(d *Document, produce func(*page.Writer, *page.HTML) error) (*page.Writer, error) {
	for reveal := false; ; reveal = true {
		w := page.NewWriter(n.Page)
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
func (n *Reader) readFragments(d *Document, fragments []Fragment, feed bool) error {
	var kept int
	w, err := n.write(d, func(w *page.Writer, sink *page.HTML) error {
		var excluded []*html.Node
		walker := markup.Walker{Sink: sink, Skip: func(e *html.Node) bool {
			skip := n.Ignored.Match(e)
			if skip {
				excluded = append(excluded, e)
			}
			return skip
		}}
		d.Items = nil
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
	if d.Matched = len(fragments) > 0; feed && !d.Matched {
		d.Items = []Item{}
	} else if !d.Matched && !n.AllowMissing {
		d.Fault = NoMatch
	}
	if len(d.Items) != len(d.Page.Blocks) {
		d.Items = nil // items mixed with other fragments are plain blocks
	}
	d.Feed = d.Items != nil
	var labels layout.Labels
	if !d.Selected {
		rest := d.Page
		rest.Blocks = rest.Blocks[:kept]
		rest.Regions = slices.DeleteFunc(rest.Regions, func(r page.Region) bool { return int(r.End) > kept })
		labels = layout.Label(&rest)
	}
	d.Page.Regions = nil
	w.Release()
	d.divide(labels)
	return nil
}

func (n *Reader) writeFragment(d *Document, w *page.Writer, walker *markup.Walker, f Fragment) error {
	switch {
	case f.Item != nil:
		for _, field := range [...]string{f.Item.Title, f.Item.Published, f.Item.Text, page.CleanTarget(f.Item.Link)} {
			if w.Write(field); field != "" {
				w.Cell()
			}
		}
		if w.Break(); w.Len() > len(d.Items) {
			d.Items = append(d.Items, *f.Item)
		}
	case f.JSON != nil:
		values, err := page.DecodeJSON(f.JSON, n.MaxJSONDepth)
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

// outermost appends the matches below n that are inside no other match.
func outermost(found []Fragment, n *html.Node, m cascadia.Matcher) []Fragment {
	for c := range n.ChildNodes() {
		if c.Type == html.ElementNode && m.Match(c) {
			found = append(found, Fragment{Node: c})
		} else {
			found = outermost(found, c, m)
		}
	}
	return found
}
