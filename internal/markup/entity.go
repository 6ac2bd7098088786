package markup

import (
	"strings"

	"golang.org/x/net/html"
)

// referenceEnd returns the length of what may be a character reference at the
// start of s, which begins with an ampersand.
func referenceEnd(s string) int {
	i := 1
	if i < len(s) && s[i] == '#' {
		i++
	}
	for i < len(s) && (isLetter(s[i]) || '0' <= s[i] && s[i] <= '9') {
		i++
	}
	if i < len(s) && s[i] == ';' {
		i++
	}
	return i
}

// references remembers decoded character references: a page uses a few of
// them many times.
type references map[string]string

func (r *references) decode(ref string) string {
	const most, longest = 1024, 40
	text, ok := (*r)[ref]
	if !ok {
		text = html.UnescapeString(ref)
		if *r == nil {
			*r = references{}
		}
		if len(*r) < most && len(ref) <= longest {
			text = strings.Clone(text) // the table outlives the source
			(*r)[strings.Clone(ref)] = text
		}
	}
	return text
}

// unescapeAttr decodes an attribute value. Unlike in text, a name that lacks
// its semicolon stays as written if more follows, as in "?a=1&copy=2".
func unescapeAttr(s string) string {
	i := strings.IndexByte(s, '&')
	if i < 0 {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for ; i >= 0; i = strings.IndexByte(s, '&') {
		end := i + referenceEnd(s[i:])
		b.WriteString(s[:i])
		b.WriteString(attrReference(s[i:end], strings.HasPrefix(s[end:], "=")))
		s = s[end:]
	}
	b.WriteString(s)
	return b.String()
}

func attrReference(ref string, beforeEquals bool) string {
	numeric, closed := strings.HasPrefix(ref, "&#"), strings.HasSuffix(ref, ";")
	if ref == "&amp;" {
		return "&"
	}
	if beforeEquals && !numeric && !closed {
		return ref
	}
	text := html.UnescapeString(ref)
	last := text[len(text)-1]
	if onlyPrefix := len(text) > 1 && last == ref[len(ref)-1]; onlyPrefix && !numeric {
		return ref
	}
	return text
}
