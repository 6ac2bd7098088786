package page

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns markup or plain text as UTF-8, by the rules of browsers.
func Decode(body []byte, contentType string) (string, error) {
	if len(body) == 0 {
		return "", nil
	}
	r, err := charset.NewReader(bytes.NewReader(body), contentType)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.Grow(len(body) + 8)
	_, err = io.CopyBuffer(&text, r, make([]byte, 4096))
	return text.String(), err
}

// NewXMLDecoder returns a decoder that honours a byte-order mark or the
// document's own declaration, and forgives what publishers commonly get wrong.
func NewXMLDecoder(body []byte) *xml.Decoder {
	d := xml.NewDecoder(transform.NewReader(bytes.NewReader(body), unicode.BOMOverride(transform.Nop)))
	d.Strict, d.Entity = false, xml.HTMLEntity
	d.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // the declaration was readable, so the mark has done the work
		}
		return charset.NewReaderLabel(label, r)
	}
	return d
}
