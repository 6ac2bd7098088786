package read

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// A fragmentWriter writes fragments of every kind to one page.
type fragmentWriter struct {
	*dataWriter
	sink    *htmlSink
	walker  markup.Walker
	matcher *matcher

	values   []JSONValue // those of the latest fragments, which are not yet written
	items    []Item
	feed     *dataList
	chrome   int          // blocks
	excluded []*html.Node // what the ignore selectors matched
}

func newFragmentWriter(sink *htmlSink, m *matcher, base page.Base) *fragmentWriter {
	w := &fragmentWriter{dataWriter: &dataWriter{Writer: sink.w, base: base}, sink: sink, matcher: m}
	w.walker = markup.Walker{Sink: sink, Skip: w.exclude, Compose: true}
	return w
}

// exclude sets an element aside if an ignore selector matches it.
func (w *fragmentWriter) exclude(n *html.Node) bool {
	ignored := w.sink.opts.Ignored
	if ignored == nil || !w.matcher.Match(ignored, n) {
		return false
	}
	w.excluded = append(w.excluded, n)
	return true
}

func (w *fragmentWriter) writeAll(fragments []Fragment) error {
	for _, f := range fragments {
		if f.Chrome {
			continue
		}
		if err := w.write(f); err != nil {
			return err
		}
		w.sink.Break()
	}
	w.writeValues()
	w.sink.outline.stop()
	w.writeChrome(fragments)
	w.Always = page.Excluded
	w.sink.hidden.Break()
	w.walker.Skip = nil
	for _, n := range w.excluded {
		w.walker.Walk(n)
		w.sink.Break()
	}
	if w.sink.opts.Ignored == nil {
		return nil // no selector has run, so the time is not theirs
	}
	return w.matcher.err()
}

func (w *fragmentWriter) writeChrome(fragments []Fragment) {
	content := w.Len()
	for _, f := range fragments {
		if f.Chrome {
			w.Lines(f.Text)
		}
	}
	w.chrome = w.Len() - content
}

func (w *fragmentWriter) write(f Fragment) error {
	if f.Item == nil && f.JSON != nil {
		values, err := DecodeJSON(f.JSON, w.sink.opts.MaxJSONDepth)
		w.values = append(w.values, values...)
		return err
	}
	w.writeValues()
	switch {
	case f.Item != nil:
		w.writeItem(f.Item)
	case f.Node == nil:
		w.Lines(f.Text)
	default:
		w.writeNode(f.Node)
	}
	return nil
}

// writeValues writes the values of a run of JSON fragments, which are one list.
func (w *fragmentWriter) writeValues() {
	writeJSON(w.dataWriter, w.values)
	w.values = nil
}

func (w *fragmentWriter) writeNode(n *html.Node) {
	switch {
	case n.DataAtom == atom.Script && n.FirstChild != nil:
		w.writeScript(n.FirstChild.Data)
	case n.Type == html.ElementNode && w.exclude(n):
	case n.DataAtom == atom.Meta:
		w.Lines(markup.Attribute(n, "content"))
	case n.DataAtom == atom.Link:
		w.Lines(page.CleanTarget(markup.Attribute(n, "href")))
	default:
		w.walker.Walk(n)
	}
}

// writeScript writes a script that was picked on purpose, for its data.
func (w *fragmentWriter) writeScript(text string) {
	values, err := DecodeJSON([]byte(text), w.sink.opts.MaxJSONDepth)
	if err != nil {
		w.Lines(text)
	} else {
		writeJSON(w.dataWriter, values)
	}
}

// writeItem writes an item as one block, unless it is empty.
func (w *fragmentWriter) writeItem(item *Item) {
	link := page.CleanTarget(item.Link)
	cells := append([]string{item.Title, item.Published, item.Text, link}, strings.Split(item.Extra, "\n")...)
	for _, cell := range cells {
		if cell != "" {
			w.Write(cell)
			w.Cell()
		}
	}
	if w.Pending() == 0 {
		return
	}
	if w.feed == nil {
		w.feed = w.startList(topSpot, nil)
	}
	w.endField(w.feed.startRecord())
	r := w.feed.endRecord(nil)
	r.Title, r.Link, r.ID = shortTitle(page.Fold(item.Title)), w.base.Resolve(link), item.ID
	w.items = append(w.items, *item)
}
