package markup

import "strings"

// lexer holds the position in the source. Its methods each read one construct
// of the HTML standard's tokenizer (section 13.2.5) and move past it.
type lexer struct {
	src   string
	pos   int
	cut   bool // the source ended inside a construct
	attrs []Attr
	lower map[string]string // attribute names that were written with capitals
}

const (
	isSpace = 1 << iota
	endsName
	endsAttrName
	endsValue
	isUpper
)

var class = func() (c [256]uint8) {
	for _, b := range " \t\n\f\r" {
		c[b] = isSpace | endsName | endsAttrName | endsValue
	}
	for b := 'A'; b <= 'Z'; b++ {
		c[b] = isUpper
	}
	c['/'] = endsName | endsAttrName
	c['>'] = endsName | endsAttrName | endsValue
	c['='] = endsAttrName
	return c
}()

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

func skipSpace(s string, i int) int {
	for i < len(s) && class[s[i]]&isSpace != 0 {
		i++
	}
	return i
}

// tag reads a tag from its name on, and leaves its attributes in l.attrs.
func (l *lexer) tag() (name string, selfClosing bool) {
	s, i := l.src, l.pos
	for i < len(s) && class[s[i]]&endsName == 0 {
		i++
	}
	name, l.attrs = s[l.pos:i], l.attrs[:0]
	for i < len(s) {
		switch c := s[i]; {
		case c == '>':
			l.pos = i + 1
			return name, selfClosing
		case class[c]&endsName != 0:
			selfClosing = c == '/'
			i++
		default:
			selfClosing = false
			i = l.attribute(i)
		}
	}
	l.pos, l.cut = len(s), true
	return name, false
}

// attribute reads the attribute that starts at i and returns where it ends.
func (l *lexer) attribute(i int) int {
	s, start := l.src, i
	seen := class[s[i]]
	for i++; i < len(s) && class[s[i]]&endsAttrName == 0; i++ {
		seen |= class[s[i]]
	}
	name, value := s[start:i], ""
	if seen&isUpper != 0 {
		name = l.toLower(name)
	}
	i = skipSpace(s, i)
	if i < len(s) && s[i] == '=' {
		i = skipSpace(s, i+1)
		if i < len(s) && (s[i] == '"' || s[i] == '\'') {
			n := strings.IndexByte(s[i+1:], s[i])
			if n < 0 {
				return len(s)
			}
			value, i = s[i+1:i+1+n], i+n+2
		} else {
			for start = i; i < len(s) && class[s[i]]&endsValue == 0; {
				i++
			}
			value = s[start:i]
		}
	}
	l.attrs = append(l.attrs, Attr{Name: name, raw: value})
	return i
}

func (l *lexer) toLower(name string) string {
	lower, ok := l.lower[name]
	if !ok {
		if l.lower == nil {
			l.lower = map[string]string{}
		}
		lower = strings.ToLower(name)
		l.lower[name] = lower
	}
	return lower
}

// until returns the source up to end, and moves past end.
func (l *lexer) until(end string) string {
	text, rest, found := strings.Cut(l.src[l.pos:], end)
	l.pos, l.cut = len(l.src)-len(rest), !found
	return text
}

// comment returns the text of a comment whose "<!--" has been read.
func (l *lexer) comment() string {
	start := l.pos
	for l.until(">"); !l.cut; l.until(">") {
		body := l.src[start : l.pos-1]
		isAbrupt := body == "" || body == "-"
		if isAbrupt || strings.HasSuffix(body, "--") || strings.HasSuffix(body, "--!") {
			return strings.TrimSuffix(body, "--")
		}
	}
	return ""
}

// rawText reads up to the end tag of the named element. In a script,
// "<!-- <script>" hides the next end tag, which old document.write calls need.
func (l *lexer) rawText(name string) string {
	s, start := l.src, l.pos
	commented, nested := false, false
	for i := start; name != "plaintext"; {
		n := strings.IndexByte(s[i:], '<')
		if n < 0 {
			l.cut = true
			break
		}
		if commented && strings.Contains(s[i:i+n], "-->") {
			commented, nested = false, false
		}
		i += n + 1
		switch rest := s[i:]; {
		case strings.HasPrefix(rest, "/") && startsWithName(rest[1:], name):
			if !nested {
				l.pos = i - 1
				return s[start:l.pos]
			}
			nested = false
		case strings.HasPrefix(rest, "!--"):
			commented = name == "script"
		case commented && startsWithName(rest, name):
			nested = true
		}
	}
	l.pos = len(s)
	return s[start:]
}

func startsWithName(s, name string) bool {
	return len(s) > len(name) && class[s[len(name)]]&endsName != 0 && strings.EqualFold(s[:len(name)], name)
}
