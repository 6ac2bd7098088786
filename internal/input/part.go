package input

import (
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// An Extractor returns the selected parts of a source.
type Extractor func() ([]Fragment, error)

// A Fragment is one selected part, with one field set.
type Fragment struct {
	Node *html.Node
	JSON []byte
	Item *Item
	Text string
}

// An Item is an entry of a feed.
type Item struct{ ID, Title, Link, Published, Text string }

// A Part is what selectors leave of a body.
type Part struct {
	Page *page.Page
	// Kept is the number of blocks that no ignore selector matched. The others
	// come last, so that their changes can be listed.
	Kept int
	// Selected says that a selector or an engine picked the blocks, and Matched
	// that there was something to pick.
	Selected, Matched bool
	// Missing says that there was nothing to pick, and should have been.
	Missing bool
	// Items holds the item of each block, if the part is a feed, and is nil otherwise.
	Items []Item
}

// readExtracted reads what an engine picks.
func (r *reader) readExtracted() error {
	fragments, err := r.extract()
	if err != nil {
		return err
	}
	return r.readFragments(fragments)
}

// readSelected reads what the CSS selector picks, or with none the whole tree.
func (r *reader) readSelected(source string) error {
	root, _, err := markup.Tree(source, r.opts.MaxNesting)
	if err != nil {
		return err
	}
	if r.opts.CSS == nil {
		return r.readFragments([]Fragment{{Node: root}})
	}
	return r.readFragments(outermost(nil, root, r.opts.CSS))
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

func (r *reader) readFragments(fragments []Fragment) error {
	var w *fragmentWriter
	p, err := r.writeHTML(func(sink *htmlSink) error {
		w = newFragmentWriter(sink)
		return w.writeAll(fragments)
	})
	if err != nil {
		return err
	}
	part := &Part{Page: p, Kept: w.kept, Selected: r.extract != nil || r.opts.CSS != nil, Matched: len(fragments) > 0}
	switch {
	case !part.Matched && r.isFeed:
		part.Items = []Item{}
	case !part.Matched:
		part.Missing = !r.opts.AllowMissing
	case len(w.items) == len(p.Blocks): // items mixed with other fragments are plain blocks
		part.Items = w.items
	}
	r.Part = part
	return nil
}

// A fragmentWriter writes fragments of every kind to one page.
type fragmentWriter struct {
	*page.Writer
	sink     *htmlSink
	walker   markup.Walker
	items    []Item
	excluded []*html.Node // what the ignore selectors matched
	kept     int          // the blocks before the excluded ones
}

func newFragmentWriter(sink *htmlSink) *fragmentWriter {
	w := &fragmentWriter{Writer: sink.w, sink: sink}
	w.walker = markup.Walker{Sink: sink, Skip: w.exclude}
	return w
}

// exclude sets an element aside if an ignore selector matches it.
func (w *fragmentWriter) exclude(n *html.Node) bool {
	if !w.sink.opts.Ignored.Match(n) {
		return false
	}
	w.excluded = append(w.excluded, n)
	return true
}

func (w *fragmentWriter) writeAll(fragments []Fragment) error {
	for _, f := range fragments {
		if err := w.write(f); err != nil {
			return err
		}
		w.sink.Break()
	}
	w.kept = w.Len()
	w.Always = page.Excluded
	w.walker.Skip = nil
	for _, n := range w.excluded {
		w.walker.Walk(n)
		w.sink.Break()
	}
	return nil
}

func (w *fragmentWriter) write(f Fragment) error {
	switch {
	case f.Item != nil:
		w.writeItem(f.Item)
	case f.JSON != nil:
		return readJSON(w.Writer, &Source{Body: f.JSON}, w.sink.opts)
	case f.Node == nil:
		w.Lines(f.Text)
	case f.Node.DataAtom == atom.Script && f.Node.FirstChild != nil:
		w.writeScript(f.Node.FirstChild.Data)
	case f.Node.Type != html.ElementNode || !w.exclude(f.Node):
		w.walker.Walk(f.Node)
	}
	return nil
}

// writeScript writes a script that was picked on purpose, for its data.
func (w *fragmentWriter) writeScript(text string) {
	if err := w.write(Fragment{JSON: []byte(text)}); err != nil {
		w.Lines(text)
	}
}

func (w *fragmentWriter) writeItem(item *Item) {
	for _, field := range [...]string{item.Title, item.Published, item.Text, page.CleanTarget(item.Link)} {
		if field != "" {
			w.Write(field)
			w.Cell()
		}
	}
	w.Break()
	if w.Len() > len(w.items) {
		w.items = append(w.items, *item)
	}
}
