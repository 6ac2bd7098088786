package page

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns markup or plain text as UTF-8, by the rules of browsers.
func Decode(body []byte, contentType string) (text string, err error) {
	err = WithDecoded(body, contentType, func(source string) error {
		text = strings.Clone(source)
		return nil
	})
	return text, err
}

var sources = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// WithDecoded is Decode for a caller that keeps no part of the text once use
// returns, as a Writer's Page keeps none. It saves allocating a copy of the body.
func WithDecoded(body []byte, contentType string, use func(source string) error) error {
	if len(body) == 0 {
		return use("")
	}
	r, err := charset.NewReader(bytes.NewReader(body), contentType)
	if err != nil {
		return err
	}
	source := sources.Get().(*bytes.Buffer)
	if len(body) < largestKept {
		defer sources.Put(source)
	}
	source.Reset()
	source.Grow(len(body) + 2*bytes.MinRead)
	if _, err := source.ReadFrom(r); err != nil {
		return err
	}
	return use(unsafe.String(unsafe.SliceData(source.Bytes()), source.Len()))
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
