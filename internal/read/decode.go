package read

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
)

// Decode returns HTML or XHTML as UTF-8. A byte-order mark outranks the content
// type, which outranks what the page declares. The text may share the memory of body.
func Decode(body []byte, contentType string) (string, error) {
	if _, _, isStated := statedEncoding(body, contentType); !isStated {
		contentType = "text/html; charset=" + declaredEncoding(body, contentType)
	}
	return decodeText(body, contentType)
}

// decodeText is Decode for text that has no way to declare its encoding.
func decodeText(body []byte, contentType string) (string, error) {
	e, name, isStated := statedEncoding(body, contentType)
	if !isStated {
		e, name, _ = charset.DetermineEncoding(beyondASCII(body), "")
	}
	if name != "utf-8" || !utf8.Valid(body) {
		var err error
		body, err = e.NewDecoder().Bytes(body)
		if err != nil {
			return "", err
		}
	}
	return unsafe.String(unsafe.SliceData(body), len(body)), nil
}

// statedEncoding returns the encoding of a byte-order mark, or else of the content type.
func statedEncoding(body []byte, contentType string) (e encoding.Encoding, name string, ok bool) {
	return charset.DetermineEncoding(body[:min(len(body), len(byteOrderMark))], contentType)
}

const byteOrderMark = "\ufeff"

// beyondASCII returns the start of a body with a space for each run of ASCII. Package
// charset reads only headBytes, and ASCII tells it nothing.
func beyondASCII(body []byte) []byte {
	var part []byte
	for i := 0; i < len(body) && len(part) < headBytes; i++ {
		switch {
		case body[i] >= utf8.RuneSelf:
			part = append(part, body[i])
		case i == 0 || body[i-1] >= utf8.RuneSelf:
			part = append(part, ' ')
		}
	}
	return append(part, ' ') // the package takes a last character for a cut one
}

// declaredEncoding returns the name of the encoding that a page declares, or "".
// Of a page with both declarations, browsers believe the one of its content type.
func declaredEncoding(body []byte, contentType string) string {
	inXML := xmlEncoding(body)
	if inXML != "" && MediaType(contentType) != "text/html" {
		return inXML
	}
	return cmp.Or(metaEncoding(body), inXML)
}

var (
	// xmlDeclaration and contentCharset capture the label of an encoding.
	xmlDeclaration = pattern(`^\s*<\?xml\s[^>]*\bencoding\s*=\s*["']([^"']*)`)
	contentCharset = pattern(`(?i)charset\s*=\s*["']?([^\s;"']*)`)
)

func xmlEncoding(body []byte) string {
	match := xmlDeclaration().FindSubmatch(body[:min(len(body), headBytes)])
	if match == nil {
		return ""
	}
	return nameOfLabel(string(match[1]))
}

// metaEncoding goes by the first meta element that names a known encoding, wherever it
// stands: https://html.spec.whatwg.org/#changing-the-encoding-while-parsing.
func metaEncoding(body []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		if tag, _ := tokens.TagName(); string(tag) != "meta" {
			continue
		}
		if name := encodingOfMeta(tokens); name != "" {
			return name
		}
	}
	return ""
}

// encodingOfMeta reads the attributes of the tag at which tokens stands.
func encodingOfMeta(tokens *html.Tokenizer) string {
	var label, equivalent, content string
	for more := true; more; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch string(key) {
		case "charset":
			label = cmp.Or(label, string(value))
		case "http-equiv":
			equivalent = cmp.Or(equivalent, string(value))
		case "content":
			content = cmp.Or(content, string(value))
		}
	}
	name := nameOfLabel(label)
	if name != "" || !strings.EqualFold(equivalent, "content-type") {
		return name
	}
	if match := contentCharset().FindStringSubmatch(content); match != nil {
		return nameOfLabel(match[1])
	}
	return ""
}

// nameOfLabel returns the encoding that a label means in a declaration, or "".
func nameOfLabel(label string) string {
	_, name := charset.Lookup(label)
	switch name {
	case "utf-16le", "utf-16be": // it cannot be, since the label was read as ASCII
		return "utf-8"
	case "x-user-defined":
		return "windows-1252"
	}
	return name
}
