package input

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// ParseXML builds a tree of local names, so that a query needs no prefix for
// any namespace.
func ParseXML(body []byte, maxDepth int) (*html.Node, error) {
	root := &html.Node{Type: html.DocumentNode}
	d, at, depth := newXMLDecoder(body), root, 0
	var text strings.Builder
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, fmt.Errorf("invalid XML: %w", err)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
			continue
		}
		if text.Len() > 0 {
			at.AppendChild(&html.Node{Type: html.TextNode, Data: text.String()})
			text.Reset()
		}
		switch t := token.(type) {
		case xml.StartElement:
			if depth++; depth > maxDepth {
				return nil, markup.ErrTooDeep
			}
			n := &html.Node{Type: html.ElementNode, Data: t.Name.Local}
			for _, a := range t.Attr {
				if a.Name.Space != "xmlns" && a.Name.Local != "xmlns" {
					n.Attr = append(n.Attr, html.Attribute{Key: a.Name.Local, Val: a.Value})
				}
			}
			at.AppendChild(n)
			at = n
		case xml.EndElement:
			at, depth = at.Parent, depth-1
		}
	}
}

func readXML(w *page.Writer, src *Source, opts *Options) error {
	root, err := ParseXML(src.Body, opts.MaxNesting)
	if err == nil {
		writeXML(w, root)
	}
	return err
}

// writeXML writes a block for each element of a ParseXML tree that has text or
// attributes: its name, its text, and a cell for each attribute.
func writeXML(w *page.Writer, n *html.Node) {
	if n.Type == html.ElementNode {
		var text strings.Builder
		for c := range n.ChildNodes() {
			if c.Type == html.TextNode {
				text.WriteString(c.Data)
			}
		}
		if own := strings.TrimSpace(text.String()); own != "" || len(n.Attr) > 0 {
			w.Current().Flags |= page.Keyed
			w.Write(n.Data + ": " + own)
			byKey := func(a, b html.Attribute) int { return strings.Compare(a.Key, b.Key) }
			for _, a := range slices.SortedFunc(slices.Values(n.Attr), byKey) {
				w.Cell()
				w.Write(a.Key + ": " + a.Val)
			}
			w.Break()
		}
	}
	for c := range n.ChildNodes() {
		writeXML(w, c)
	}
}
