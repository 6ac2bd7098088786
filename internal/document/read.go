package document

import (
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/page"
)

// A Reader holds the compiled options that turn bytes into blocks.
type Reader struct {
	Page                     page.Options
	MaxNesting, MaxJSONDepth int
	CSS, Ignored             cascadia.SelectorGroup
	AllowMissing             bool
	SelectsFeed              bool
}

// A Source is a body, and the means to pick parts of it.
type Source struct {
	Body        []byte
	ContentType string
	// Edition is the way to read it.
	Edition page.Edition
	// Extract is that of a selector that is not CSS, and ExtractFeed is for a
	// body that turns out to be a feed. Either may be nil.
	Extract, ExtractFeed Extractor
}

// An Extractor returns the selected parts of a source.
type Extractor func() ([]Fragment, error)

// A Fragment is one selected part, with one field set.
type Fragment struct {
	Node *html.Node
	JSON []byte
	Item *Item
	Text string
}

// Read makes the document of a source.
func (n *Reader) Read(c *Source) (*Document, error) {
	d := &Document{}
	if err := n.read(d, c); err != nil {
		return nil, err
	}
	return d, nil
}

func (n *Reader) read(d *Document, c *Source) error {
	f, isFeed, err := page.Sniff(c.Body, c.ContentType)
	if err != nil {
		return err
	}
	extract := c.Extract
	if isFeed && c.ExtractFeed != nil {
		extract = c.ExtractFeed
	}
	if d.Selected = extract != nil || n.CSS != nil; f == page.FormatHTML || n.CSS != nil {
		return page.WithDecoded(c.Body, c.ContentType, func(source string) error { return n.readHTML(d, c, source, extract) })
	}
	if extract != nil {
		fragments, err := extract()
		if err != nil {
			return err
		}
		return n.readFragments(d, fragments, n.SelectsFeed || isFeed && c.ExtractFeed != nil)
	}
	w := page.NewWriter(n.Page)
	defer w.Release()
	if f, err = n.readData(w, c, f); err != nil {
		return err
	}
	if err := d.setPage(w); err != nil {
		return err
	}
	d.divide(layout.Labels{})
	d.Health = describe(&d.Page, make([]layout.Type, len(d.Page.Blocks)), len(d.Page.Text)-len(d.Page.Blocks))
	d.Health.Data = f != page.FormatPlain
	return nil
}

// readData writes JSON, XML or plain text, and returns which it was.
func (n *Reader) readData(w *page.Writer, c *Source, f page.Format) (page.Format, error) {
	switch f {
	case page.FormatXML:
		root, err := page.ParseXML(c.Body, n.MaxNesting)
		if err == nil {
			w.XML(root)
		}
		return f, err
	case page.FormatJSON, page.FormatMaybeJSON:
		values, err := page.DecodeJSON(c.Body, n.MaxJSONDepth)
		for _, v := range values {
			w.JSON(v)
		}
		if err == nil || f == page.FormatJSON || page.IsBrokenJSON(c.Body, err) {
			return f, err
		}
	}
	text, err := page.Decode(c.Body, c.ContentType)
	w.Lines(text)
	return page.FormatPlain, err
}

func (d *Document) setPage(w *page.Writer) error {
	p, err := w.Page()
	if err == nil {
		d.Page = *p
	}
	return err
}
