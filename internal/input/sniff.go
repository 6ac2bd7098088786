package input

import (
	"errors"
	"strings"
)

// ErrBinary is returned for a body that is not text.
var ErrBinary = errors.New("the body is not text, or is UTF-16 without a byte-order mark")

// A Format is a kind of body.
type Format uint8

// The formats.
const (
	HTML Format = iota
	Plain
	XML
	JSON
	MaybeJSON // text that starts like JSON, under another content type
)

// Sniff tells what a body is, since servers often name the wrong type, and
// whether it is a feed.
func Sniff(body []byte, contentType string) (f Format, isFeed bool, err error) {
	head, err := Decode(body[:min(len(body), 1024)], contentType)
	if err != nil {
		return 0, false, err
	}
	if isBinary(head) {
		return 0, false, ErrBinary
	}
	head = strings.TrimLeft(head, " \t\r\n\ufeff")
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	mediaType = strings.TrimSpace(mediaType)
	starts := func(prefix string) bool { return strings.EqualFold(head[:min(len(prefix), len(head))], prefix) }
	has := func(s string) bool { return strings.Contains(strings.ToLower(head), s) }
	switch {
	case strings.HasSuffix(mediaType, "json"):
		return JSON, has("jsonfeed.org"), nil
	case starts("{") || starts("["):
		return MaybeJSON, has("jsonfeed.org"), nil
	case starts("<!doctype html") || starts("<html") || starts("<") && (has("<html") || strings.Contains(mediaType, "xhtml")):
		return HTML, false, nil
	case starts("<") && (starts("<rss") || starts("<feed") || strings.HasSuffix(mediaType, "xml")),
		starts("<?xml") && (mediaType != "text/html" || has("<rss") || has("<feed")):
		return XML, has("<rss") || has("<feed") || has("<rdf:rdf") && has("/rss/"), nil
	case mediaType == "text/html" || !strings.HasPrefix(mediaType, "text/") && (starts("<") || has("</")):
		return HTML, false, nil
	}
	return Plain, false, nil
}

// isBinary goes by control characters, which are a tenth of compressed data.
func isBinary(head string) bool {
	controls := 0
	for i := range len(head) {
		if c := head[i]; c < '\t' || '\r' < c && c < ' ' && c != '\x1b' {
			controls++
		}
	}
	return controls > 1+len(head)/50 || strings.HasPrefix(head, "%PDF-")
}
