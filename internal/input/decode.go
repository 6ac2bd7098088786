package input

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns markup or plain text as UTF-8, by the rules of browsers. The
// text may share the memory of body.
func Decode(body []byte, contentType string) (string, error) {
	encoding, name, _ := charset.DetermineEncoding(body, contentType)
	if name != "utf-8" || !utf8.Valid(body) {
		var err error
		body, err = encoding.NewDecoder().Bytes(body)
		if err != nil {
			return "", err
		}
	}
	return unsafe.String(unsafe.SliceData(body), len(body)), nil
}

// newXMLDecoder returns a decoder that honours a byte-order mark or the
// document's own declaration, and forgives what publishers commonly get wrong.
func newXMLDecoder(body []byte) *xml.Decoder {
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
