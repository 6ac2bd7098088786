package markup

import (
	"strings"
	"sync"
)

// Scan sends the HTML in src to sink. It stops with ErrTooDeep when more than
// maxDepth elements are open.
func Scan(src string, sink Sink, maxDepth int) (Ending, error) {
	return Dialect{MaxDepth: maxDepth}.Scan(src, sink)
}

// Scan sends the document in src to sink. It stops with ErrTooDeep past MaxDepth.
func (d Dialect) Scan(src string, sink Sink) (Ending, error) {
	s := newScanner(src, sink, d)
	defer s.release()
	for s.pos < len(src) {
		if src[s.pos] != '<' || !s.markup() {
			s.characters()
		} else if len(s.stack)-1 > d.MaxDepth {
			return Complete, ErrTooDeep
		}
	}
	ending := s.ending()
	s.popTo(1)
	return ending, nil
}

// scanner joins the lexer to the rules of nesting.
type scanner struct {
	lexer
	nesting
	refs references
}

// scanners keeps the tables of tags and references, which cost more to build
// than a short document does to scan.
var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner(src string, sink Sink, d Dialect) *scanner {
	s := scanners.Get().(*scanner)
	s.lexer = lexer{src: src, attrs: s.attrs}
	s.reset(sink, d.XHTML)
	return s
}

// release gives up a scanner, unless it was stopped or has grown unusually.
func (s *scanner) release() {
	const mostKept = 1024 // tags, open elements or attributes
	isSmall := max(len(s.tags.byName), cap(s.stack), cap(s.attrs)) <= mostKept
	if len(s.stack) > 1 || !isSmall {
		return
	}
	clear(s.attrs[:cap(s.attrs)]) // they point into the source
	s.lexer = lexer{attrs: s.attrs}
	s.reset(nil, false)
	scanners.Put(s)
}

// characters reads text up to the next "<".
func (s *scanner) characters() {
	src, start := s.src, s.pos
	s.pos = skipSpace(src, start)
	isIndentation := s.pos > start && s.pos < len(src) && src[s.pos] == '<'
	if isIndentation && s.inBody { // most text is that
		s.sink.Text(src[start:s.pos])
		return
	}
	s.pos = len(src)
	if n := strings.IndexByte(src[start+1:], '<'); n >= 0 {
		s.pos = start + 1 + n
	}
	s.bodyText(src[start:s.pos])
}

// markup reads the construct at a "<", and reports false if that is just text.
func (s *scanner) markup() bool {
	rest := s.src[s.pos+1:]
	switch {
	case rest == "" || rest == "/":
		return false
	case isLetter(rest[0]):
		s.pos++
		s.startTag()
	case rest[0] == '/' && isLetter(rest[1]):
		s.pos += len("</")
		s.endTag()
	case strings.HasPrefix(rest, "!--"):
		s.pos += len("<!--")
		text := s.comment()
		if s.repairer != nil {
			s.repairer.Comment(text)
		}
	case (s.xhtml || s.current().foreign) && strings.HasPrefix(rest, "![CDATA["):
		s.pos += len("<![CDATA[")
		s.sink.Text(s.until("]]>"))
	case rest[0] == '!' || rest[0] == '?' || rest[0] == '/':
		s.until(">")
	default:
		return false
	}
	return true
}

func (s *scanner) startTag() {
	name, selfClosing := s.tag()
	if s.cut {
		return
	}
	t := s.tags.get(name)
	if !s.start(t, s.attrs, selfClosing) {
		return
	}
	text := s.rawText(t.Name)
	if t.is(escapable) {
		s.text(text)
	} else {
		s.sink.Text(text)
	}
}

func (s *scanner) endTag() {
	open := s.current().tag
	rest, closesOpen := strings.CutPrefix(s.src[s.pos:], open.Name)
	if closesOpen && strings.HasPrefix(rest, ">") { // nearly always, and with no need to look it up
		s.pos += len(open.Name) + len(">")
		s.end(open)
		return
	}
	name, _ := s.tag()
	if !s.cut {
		s.end(s.tags.get(name))
	}
}

func (s *scanner) bodyText(text string) {
	if s.beforeBody() {
		text = strings.TrimLeft(text, " \t\n\f\r\ufeff")
		if text == "" {
			return
		}
		s.startBody(nil)
	}
	s.text(text)
}

func (s *scanner) text(text string) {
	for i := strings.IndexByte(text, '&'); i >= 0; i = strings.IndexByte(text, '&') {
		end := i + referenceEnd(text[i:])
		s.sink.Text(text[:i])
		s.sink.Text(s.refs.decode(text[i:end]))
		text = text[end:]
	}
	s.sink.Text(text)
}

func (s *scanner) ending() Ending {
	switch {
	case s.bodyEnded:
		return Complete
	case s.cut:
		return MidTag
	}
	for _, f := range s.stack[1:] {
		if !f.tag.is(optionalEnd | formatting) {
			return LeftOpen
		}
	}
	return Complete
}
