package markup

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A stream holds the parts of a page that React's server sends out of order.
// The page first has a placeholder, and later the content, which a script moves:
//
//	<!--$?--><template id="B:0"></template>fallback<!--/$-->
//	<div hidden id="S:0">content</div>
//
// A placeholder with an id like "P:0" has no fallback.
type stream struct {
	placeholders map[string]*html.Node // by the id of their content
	contents     []*html.Node
	// endless holds the elements in which a fallback has no end, as when comments are stripped.
	endless map[*html.Node]bool
}

// IsPlaceholder reports whether a template with this id awaits streamed content.
func IsPlaceholder(id string) bool { return contentID(id) != "" }

// contentID returns the id of the content for a placeholder's id, or "".
func contentID(id string) string {
	before, number, found := strings.Cut(id, ":")
	if !found || !strings.HasSuffix(before, "B") && !strings.HasSuffix(before, "P") {
		return ""
	}
	return before[:len(before)-1] + "S:" + number
}

const boundaryEnd = "/$"

// isBoundary reports whether a comment starts or ends a part that may be streamed.
func isBoundary(comment string) bool {
	switch comment {
	case "$", "$?", "$!", "$~", boundaryEnd:
		return true
	}
	return false
}

func (s *stream) note(n *html.Node) {
	if n.DataAtom == atom.Template {
		s.notePlaceholder(n)
	} else if len(s.placeholders) > 0 && s.placeholders[Attribute(n, "id")] != nil {
		s.contents = append(s.contents, n)
	}
}

func (s *stream) notePlaceholder(n *html.Node) {
	id := contentID(Attribute(n, "id"))
	if id == "" {
		return
	}
	if s.placeholders == nil {
		s.placeholders, s.endless = map[string]*html.Node{}, map[*html.Node]bool{}
	}
	s.placeholders[id] = n
}

// deliver puts each content in the place of its placeholder. It goes in the
// order of arrival, so a placeholder inside content has moved before its turn.
func (s *stream) deliver() {
	for _, content := range s.contents {
		id := Attribute(content, "id")
		placeholder := s.placeholders[id]
		delete(s.placeholders, id)
		if placeholder != nil && placeholder.Parent != nil && !holds(content, placeholder) {
			s.replace(placeholder, content)
		}
	}
	s.contents = nil
}

// holds reports whether inner is inside outer, or too deep to tell quickly.
func holds(outer, inner *html.Node) bool {
	for range browserDepth {
		if inner == nil || inner == outer {
			return inner == outer
		}
		inner = inner.Parent
	}
	return true
}

func (s *stream) replace(placeholder, content *html.Node) {
	parent := placeholder.Parent
	for content.FirstChild != nil {
		child := content.FirstChild
		content.RemoveChild(child)
		parent.InsertBefore(child, placeholder)
	}
	before, _, _ := strings.Cut(Attribute(placeholder, "id"), ":")
	if strings.HasSuffix(before, "B") {
		s.hideFallback(placeholder)
	}
}

// hideFallback moves what follows a placeholder, up to the end of its boundary,
// into it. As the content of a template, it is not shown. With no end, all stays.
func (s *stream) hideFallback(placeholder *html.Node) {
	parent := placeholder.Parent
	if s.endless[parent] {
		return
	}
	end := endOfBoundary(placeholder)
	if end == nil {
		s.endless[parent] = true
		return
	}
	for placeholder.NextSibling != end {
		next := placeholder.NextSibling
		parent.RemoveChild(next)
		placeholder.AppendChild(next)
	}
}

// endOfBoundary returns the comment that ends the boundary which n is in, or nil.
func endOfBoundary(n *html.Node) *html.Node {
	for depth := 1; n != nil; n = n.NextSibling {
		if n.Type == html.CommentNode && n.Data == boundaryEnd {
			depth--
		} else if n.Type == html.CommentNode {
			depth++
		}
		if depth == 0 {
			break
		}
	}
	return n
}
