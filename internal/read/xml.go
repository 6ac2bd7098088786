package read

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/cif/cif/internal/markup"
)

// controls matches the control characters that XML forbids, written out or by number.
var controls = pattern(`(?i)[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));`)

// XMLBody returns the body of a source for ParseXML. If a byte-order mark or the content
// type states its encoding, it is UTF-8 after a mark, which overrules the declaration.
func XMLBody(src *Source) []byte {
	encoding, name, isStated := statedEncoding(src.Body, src.ContentType)
	if !isStated {
		return src.Body
	}
	body := src.Body
	if name != "utf-8" { // the parser refuses broken UTF-8, which a decoder would blot out
		body, _ = encoding.NewDecoder().Bytes(body) // decoders replace what they cannot read
	}
	mark := []byte(byteOrderMark)
	return slices.Concat(mark, bytes.TrimPrefix(body, mark))
}

// ParseXML builds a tree of local names, so that a query needs no prefix for
// any namespace. Control characters, which authors paste in by mistake, count as spaces.
func ParseXML(body []byte, maxDepth int) (*html.Node, error) {
	if !bytes.HasPrefix(body, []byte(byteOrderMark)) {
		body = XMLBody(&Source{Body: body})
	}
	root, err := parseXML(body, maxDepth)
	var syntax *xml.SyntaxError
	if errors.As(err, &syntax) && strings.HasPrefix(syntax.Msg, "illegal character") {
		return parseXML(controls().ReplaceAllLiteral(body, []byte(" ")), maxDepth)
	}
	return root, err
}

// newXMLDecoder returns a decoder that honours the declaration of a body with no
// byte-order mark, and forgives what publishers commonly get wrong.
func newXMLDecoder(body []byte) *xml.Decoder {
	body, isMarked := bytes.CutPrefix(body, []byte(byteOrderMark))
	d := xml.NewDecoder(bytes.NewReader(body))
	d.Strict, d.Entity = false, xml.HTMLEntity
	d.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if isMarked || nameOfLabel(label) == "utf-8" {
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	return d
}

func parseXML(body []byte, maxDepth int) (*html.Node, error) {
	root := &html.Node{Type: html.DocumentNode}
	d, parent, depth := newXMLDecoder(body), root, 0
	var text []byte
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, fmt.Errorf("invalid XML: %w", err)
		}
		if data, ok := token.(xml.CharData); ok {
			text = append(text, data...)
			continue
		}
		if len(text) > 0 {
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: string(text)})
			text = text[:0]
		}
		switch t := token.(type) {
		case xml.StartElement:
			parent.AppendChild(newXMLElement(t))
			parent, depth = parent.LastChild, depth+1
		case xml.EndElement:
			parent, depth = parent.Parent, depth-1
		}
		if depth > maxDepth {
			return nil, markup.ErrTooDeep
		}
	}
}

func newXMLElement(t xml.StartElement) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: t.Name.Local, Namespace: t.Name.Space}
	for _, a := range t.Attr {
		if a.Name.Space != "xmlns" && a.Name.Local != "xmlns" {
			n.Attr = append(n.Attr, html.Attribute{Key: a.Name.Local, Val: a.Value})
		}
	}
	return n
}
