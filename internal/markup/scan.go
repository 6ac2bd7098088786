package markup

import (
	"strings"
)

// Scan sends the document in src to sink. It stops with ErrTooDeep when more
// than maxDepth elements are open.
func Scan(src string, sink Sink, maxDepth int) (Ending, error) {
	s := &scanner{lexer: lexer{src: src}, nesting: nesting{sink: sink, stack: make([]frame, 1, 64)}}
	s.stack[0].tag = &Tag{}
	s.p = s.tags.get("p")
	for s.pos < len(src) {
		if src[s.pos] == '<' && s.markup() {
			if len(s.stack)-1 > maxDepth {
				return Complete, ErrTooDeep
			}
			continue
		}
		end := skipSpace(src, s.pos)
		if end > s.pos && s.inBody && strings.HasPrefix(src[end:], "<") { // indentation, which is most text
			sink.Text(src[s.pos:end])
		} else if n := strings.IndexByte(src[s.pos+1:], '<'); n >= 0 {
			end = s.pos + 1 + n
			s.bodyText(src[s.pos:end])
		} else {
			end = len(src)
			s.bodyText(src[s.pos:])
		}
		s.pos = end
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
		s.pos += 2
		if name, _ := s.tag(); !s.cut {
			s.end(s.tags.get(name))
		}
	case strings.HasPrefix(rest, "!--"):
		s.pos += 4
		s.comment()
	case s.current().foreign && strings.HasPrefix(rest, "![CDATA["):
		s.pos += 9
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
	if text := s.rawText(t.Name); t.is(escapable) {
		s.text(text)
	} else {
		s.sink.Text(text)
	}
}

func (s *scanner) bodyText(text string) {
	if !s.inBody && s.current().scope <= 1 {
		if text = strings.TrimLeft(text, " \t\n\f\r\ufeff"); text == "" {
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
