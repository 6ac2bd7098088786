// Package markup reads HTML as a stream of balanced elements and text, in
// linear time and without allocating per token.
//
// It follows the HTML standard's tokenizer, and those of its tree rules that
// decide what text is inside what element. It leaves out the rules that move
// or copy nodes (foster parenting, the adoption agency, reopened formatting
// elements): they change no word, and they are what makes a full parser
// quadratic on hostile input.
package markup

import "errors"

// ErrTooDeep is returned when more elements are open than the caller allows.
var ErrTooDeep = errors.New("markup: too deeply nested")

// A Sink receives a document. Every Open is matched by one Close.
type Sink interface {
	// Open starts an element. It must not keep e or e.Attrs.
	Open(e *Element)
	// Text delivers decoded text, possibly in several pieces.
	Text(s string)
	// Close ends the innermost open element.
	Close()
}

// A Dialect is a way to read markup. The zero Dialect is plain HTML.
type Dialect struct {
	// MaxDepth is the most elements that may be open at once.
	MaxDepth int
	// XHTML lets any element close itself, and any text be a CDATA section.
	XHTML bool
}

// A Repairer is a Sink that can go back to what it has received, and so has a
// use for two more parts of a document.
type Repairer interface {
	Sink
	// Comment delivers the text of a comment.
	Comment(text string)
	// LateTag delivers an html or body tag that came when its element was open.
	LateTag(e *Element)
}

// An Element is a start tag.
type Element struct {
	*Tag
	Attrs []Attr
	// Foreign marks an element of SVG or MathML.
	Foreign bool
}

// An Attr is an attribute with a lower-case name.
type Attr struct {
	Name    string
	raw     string
	decoded bool
}

// Raw returns the value as it was written, which costs nothing.
func (a *Attr) Raw() string { return a.raw }

// Value returns the value with its character references decoded.
func (a *Attr) Value() string {
	if a.decoded {
		return a.raw
	}
	return unescapeAttr(a.raw)
}

// An Ending tells how a document stops.
type Ending uint8

const (
	// Complete documents leave no element open that needs an end tag.
	Complete Ending = iota
	// LeftOpen documents stop between tags, with such elements open and no </body>.
	LeftOpen
	// MidTag documents stop inside a tag, a comment or a script, with no </body>.
	MidTag
)
