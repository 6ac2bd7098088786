package read

import (
	"strings"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// A noscriptTally sums up the text in noscript elements, to tell content from a
// request to turn on JavaScript. Its own lines are those that are not about scripts.
type noscriptTally struct {
	size           int
	asksForScripts bool
	ownLines       int
	// ownProse counts the bytes of own lines outside links and headings.
	ownProse      int
	hasOwnHeading bool

	line noscriptLine // the one being read
}

type noscriptLine struct {
	size, prose               int
	isHeading, isAboutScripts bool
}

const (
	// leastNoscript is the least text in noscript, in bytes, that is content by its
	// size alone, and longestNotice the most that a request for JavaScript takes.
	leastNoscript, longestNotice = 120, 800
	// A request has fewer than noticeLines own lines, of leastLine bytes or more.
	noticeLines, leastLine = 4, 12
	// leastUnderHeading is more bytes than "Please reload the page." has.
	leastUnderHeading = 30
)

func (t *noscriptTally) add(text string, f *frame) {
	size := len(strings.TrimSpace(text))
	if size == 0 {
		return
	}
	t.size += size
	t.line.size += size
	t.line.isHeading = t.line.isHeading || f.heading != 0
	if !f.linked && f.heading == 0 {
		t.line.prose += size
	}
	if t.size <= longestNotice && page.IsAboutScripts(text) {
		t.line.isAboutScripts = true
	}
}

func (t *noscriptTally) endLine() {
	line := t.line
	t.line = noscriptLine{}
	if line.isAboutScripts {
		t.asksForScripts = true
		return
	}
	t.ownProse += line.prose
	t.hasOwnHeading = t.hasOwnHeading || line.isHeading
	if line.size >= leastLine {
		t.ownLines++
	}
}

// isContent reports whether the text says more than that scripts are needed.
func (t *noscriptTally) isContent() bool {
	switch {
	case t.hasOwnHeading && t.ownProse >= leastUnderHeading:
		return true
	case t.size < leastNoscript:
		return false
	}
	return !t.asksForScripts || t.size > longestNotice || t.ownLines >= noticeLines || t.ownProse >= leastNoscript
}

// readNoscript reads the markup in a noscript element, which the scanner takes
// for raw text, as a browser does that runs scripts.
func (h *htmlSink) readNoscript(source string, f *frame) {
	f.text = inertText
	if h.reveal.noscript {
		f.text, f.inTree = readText, h.stack[len(h.stack)-2].inTree
	}
	depth, look := len(h.stack), h.look
	h.inNoscript = true
	_, _ = markup.Scan(source, h, h.opts.MaxNesting) // what is nested past the limit is left out
	for len(h.stack) > depth {
		h.Close()
	}
	h.noscript.endLine()
	h.inNoscript, h.look = false, look
	h.top().text = noscriptText
}
