package read

import (
	"bytes"
	"path"
	"strings"
)

// A Format is a kind of body.
type Format uint8

// The formats.
const (
	HTML Format = iota
	Plain
	XML
	JSON
	MaybeJSON // text that starts like JSON, under another content type
	CSV
	TSV
	PDF
	Binary // any other body that is not text
)

// A Kind is what a body turns out to be.
type Kind struct {
	Format Format
	// IsFeed is set for XML and JSON that are feeds.
	IsFeed bool
	// IsXHTML is set for HTML that is written as XML.
	IsXHTML bool
}

// These are how many bytes show whether a body is text, and how many a prolog
// of comments and declarations may take.
const headBytes, prologBytes = 1024, 16 << 10

// A sample is the start of a body, and what the server calls it.
type sample struct {
	head, mediaType string
}

func (s *sample) starts(prefix string) bool {
	return len(s.head) >= len(prefix) && strings.EqualFold(s.head[:len(prefix)], prefix)
}

func (s *sample) has(part string) bool { return strings.Contains(strings.ToLower(s.head), part) }

// MediaType returns a content type in lower case and without its parameters.
func MediaType(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// Sniff tells what a body is, since servers often name the wrong type.
func Sniff(src *Source) Kind {
	head, err := decodeText(src.Body[:min(len(src.Body), headBytes)], src.ContentType)
	s := sample{strings.TrimLeft(head, " \t\r\n\ufeff"), MediaType(src.ContentType)}
	switch {
	case isPDF(src):
		return Kind{Format: PDF}
	case err != nil || isBinary(head):
		return Kind{Format: Binary}
	}
	if format, ok := s.tableFormat(src.URL); ok {
		return Kind{Format: format}
	}
	kind := s.kindByTags()
	switch {
	case kind.Format == JSON || kind.Format == MaybeJSON:
		kind.IsFeed = jsonFeedVersion().MatchString(s.head)
	case s.starts("<") && !s.starts("<!doctype html"):
		kind = s.kindByRoot(src, kind)
	}
	kind.IsXHTML = kind.Format == HTML && (s.starts("<?xml") || strings.Contains(s.mediaType, "xhtml"))
	return kind
}

// isPDF allows a few stray bytes before the header. Readers allow a whole head of
// them, but text may quote the header, so that needs the content type too.
func isPDF(src *Source) bool {
	const strayBytes = 8
	at := bytes.Index(src.Body[:min(len(src.Body), headBytes)], []byte("%PDF-"))
	switch {
	case at <= 0:
		return at == 0
	case MediaType(src.ContentType) == "application/pdf":
		return true
	}
	return at <= strayBytes && pdfHeaderLine().Match(src.Body[at:])
}

var pdfHeaderLine = pattern(`^%PDF-\d\.\d *[\r\n%]`)

// isBinary goes by control characters, which are a tenth of compressed data and
// a rare accident in text.
func isBinary(head string) bool {
	const bytesPerControl = 50
	controls := 0
	for i := range len(head) {
		c := head[i]
		isSpaceOrEscape := '\t' <= c && c <= '\r' || c == '\x1b'
		if c < ' ' && !isSpaceOrEscape {
			controls++
		}
	}
	return controls > 1+len(head)/bytesPerControl
}

// kindByTags goes by the content type, and by the tags that occur in the head.
func (s *sample) kindByTags() Kind {
	switch {
	case strings.HasSuffix(s.mediaType, "json"):
		return Kind{Format: JSON, IsFeed: s.has("jsonfeed.org")}
	case s.starts("{") || s.starts("["):
		return Kind{Format: MaybeJSON, IsFeed: s.has("jsonfeed.org")}
	case s.declaresHTML():
		return Kind{Format: HTML}
	case s.declaresXML():
		return Kind{Format: XML, IsFeed: s.hasFeedTag() || s.has("<rdf:rdf") && s.has("/rss/")}
	case s.mayBeHTML():
		return Kind{Format: HTML}
	}
	return Kind{Format: Plain}
}

func (s *sample) hasFeedTag() bool { return s.has("<rss") || s.has("<feed") }

func (s *sample) declaresHTML() bool {
	return s.starts("<!doctype html") || s.starts("<") && (s.has("<html") || strings.Contains(s.mediaType, "xhtml"))
}

func (s *sample) declaresXML() bool {
	if s.starts("<?xml") {
		return s.mediaType != "text/html" || s.hasFeedTag()
	}
	return s.starts("<rss") || s.starts("<feed") || s.starts("<") && strings.HasSuffix(s.mediaType, "xml")
}

func (s *sample) mayBeHTML() bool {
	if strings.HasPrefix(s.mediaType, "text/") {
		return s.mediaType == "text/html"
	}
	return s.starts("<") || s.has("</")
}

var (
	jsonFeedVersion = pattern(`"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org`)
	// tabbedLines matches two lines that have tabs, and are not indented by them.
	tabbedLines = pattern(`^[^\t\r\n\[]+\t.*[\r\n]+[^\t\r\n]+\t`)
	// rootTag captures the local name and the attributes of the first element.
	rootTag = pattern(`(?s)^(?:[\s\x{feff}]+|<\?.*?\?>|<!--.*?-->|<![^-][^>\[]*(?:\[.*?\]\s*)?>)*<(?:[\w.-]+:)?([\w.-]+)([^>]*)`)
)

// kindByRoot corrects a guess at markup by its root element.
func (s *sample) kindByRoot(src *Source, guess Kind) Kind {
	if s.starts("<html") {
		return Kind{Format: HTML}
	}
	prolog, _ := decodeText(src.Body[:min(len(src.Body), prologBytes)], src.ContentType)
	root := rootTag().FindStringSubmatch(prolog)
	if root == nil {
		return guess
	}
	name, attributes := root[1], root[2]
	isAtom := name == "feed" && (strings.Contains(attributes, "/Atom") || bytes.Contains(src.Body, []byte("<entry")))
	switch {
	case strings.EqualFold(name, "html"):
		return Kind{Format: HTML}
	case name == "rss", isAtom, name == "RDF" && strings.Contains(attributes, "/rss/"):
		return Kind{Format: XML, IsFeed: true}
	case s.declaresXML() && !strings.Contains(s.mediaType, "xhtml") && !s.has("<!doctype html"):
		return Kind{Format: XML}
	}
	return Kind{Format: guess.Format}
}

// tableFormat knows CSV and TSV by their content type, or under a vague one by
// the ending of their address or by their tabs.
// A body that is markup or JSON is an error page.
func (s *sample) tableFormat(address string) (format Format, ok bool) {
	if s.starts("<") || s.starts("{") {
		return 0, false
	}
	switch s.mediaType {
	case "text/csv", "application/csv", "text/comma-separated-values":
		return CSV, true
	case "text/tab-separated-values", "text/tsv":
		return TSV, true
	case "", "text/plain", "application/octet-stream", "application/vnd.ms-excel":
		address, _, _ = strings.Cut(address, "?")
		ending := path.Ext(address)
		if strings.EqualFold(ending, ".tsv") || tabbedLines().MatchString(s.head) {
			return TSV, true
		}
		return CSV, strings.EqualFold(ending, ".csv")
	}
	return 0, false
}

// formatOfText returns the format of a body that starts like JSON and is none.
func formatOfText(src *Source) Format {
	s := sample{string(src.Body[:min(len(src.Body), headBytes)]), MediaType(src.ContentType)}
	if s.mayBeHTML() {
		return HTML
	}
	return Plain
}
