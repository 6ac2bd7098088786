package offer

import (
	"cmp"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/value"
)

// An outline is the markup.Sink that keeps what the search for an offer needs:
// the elements, the start of each one's text, and the metadata. Its strings
// point into the source.
type outline struct {
	// elements are in document order, after one that stands for the document.
	elements []element
	runs     []run
	text     []byte
	title    string
	language string // the tag on the root element
	metadata metadata

	open int32 // the innermost open element
	// skipped counts the open elements in a part that is never shown, and
	// reading is what to make of that part's text.
	skipped int
	reading atom.Atom
	// gap is what stands between the last run and the next text.
	gap gap
}

// An element is a node of the page's tree.
type element struct {
	atom   atom.Atom
	parent int32
	// outline.runs[firstRun:endRun] are the text inside it.
	firstRun, endRun int32

	class, id, style string
	// label is a name for tests, for metadata or of a control, which says as much as a class.
	label string
	// target is what a click runs, or else the address of a link or a form. caption
	// names a control that has no text.
	target, caption string
	// inSection says that it is or lies in an article or a section.
	block, inSection bool
	// marks are those that its name and attributes give, classes aside. allMarks
	// is zero until ownMarks has been called.
	marks, allMarks mark
}

// A run is text between two tags.
type run struct {
	element int32
	// outline.text[start:end] is the text, with single spaces.
	start, end int32
	gap        gap // before it
}

// A gap is what parts two pieces of text.
type gap uint8

const (
	noGap gap = iota
	tagGap
	spaceGap
	blockGap
)

// longestRun bounds the text kept of one run. Anything longer is prose, whose
// start is enough to tell so.
const longestRun = 200

// clip bounds a word or an attribute, which may be looked at once for each element near it.
func clip(text string) string { return text[:min(len(text), 2*longestRun)] }

var outlines = sync.Pool{New: func() any { return new(outline) }}

func newOutline() *outline {
	o := outlines.Get().(*outline)
	o.elements = append(o.elements, element{})
	o.gap = blockGap
	return o
}

// release gives up the outline, and its hold on the source.
func (o *outline) release() {
	const mostKept = 1 << 16 // so that one huge page does not pin its memory
	if max(cap(o.elements), cap(o.runs)) > mostKept {
		return
	}
	clear(o.elements)
	*o = outline{elements: o.elements[:0], runs: o.runs[:0], text: o.text[:0]}
	outlines.Put(o)
}

// attributes are those of an element that bear on an offer.
type attributes struct {
	class, id, style, role, kind, href, source, testName, caption, onClick string
	itemProp, itemType, property, language                                 string
	content, value                                                         *markup.Attr
	itemScope, hidden, disabled, shadowRoot                                bool
}

func readAttributes(e *markup.Element) (a attributes) {
	for i := range e.Attrs {
		attr := &e.Attrs[i]
		switch attr.Name {
		case "class":
			a.class = attr.Raw()
		case "id":
			a.id = attr.Raw()
		case "style":
			a.style = attr.Raw()
		case "lang", "xml:lang":
			a.language = attr.Raw()
		case "role":
			a.role = attr.Raw()
		case "type":
			a.kind = attr.Raw()
		case "aria-label", "title", "alt":
			a.caption = attr.Raw()
		case "href", "action":
			a.href = attr.Raw()
		case "data-testid", "data-test-id", "data-test", "data-qa", "data-cy":
			a.testName = attr.Raw()
		case "src":
			a.source = attr.Raw()
		case "onclick":
			a.onClick = attr.Raw()
		case "itemprop":
			a.itemProp = attr.Raw()
		case "itemtype":
			a.itemType = attr.Raw()
		case "itemscope":
			a.itemScope = true
		case "property", "name":
			a.property = attr.Raw()
		case "content":
			a.content = attr
		case "value":
			a.value = attr
		case "hidden", "data-cif-hidden":
			a.hidden = true
		case "disabled":
			a.disabled = true
		case "aria-disabled":
			a.disabled = a.disabled || attr.Raw() == "true"
		case "shadowrootmode":
			a.shadowRoot = true
		}
	}
	return a
}

// Open implements markup.Sink.
func (o *outline) Open(e *markup.Element) {
	if o.skipped > 0 || e.Foreign {
		o.skipped++
		return
	}
	a := readAttributes(e)
	if isNeverShown(e.Atom, &a) {
		o.skipped, o.reading = 1, e.Atom
		if e.Atom == atom.Script && !strings.Contains(strings.ToLower(a.kind), "ld+json") {
			o.reading = 0
		}
		return
	}
	if e.Atom == atom.Html {
		o.language = cmp.Or(o.language, strings.TrimSpace(a.language))
	}
	if parent := &o.elements[o.open]; e.Atom == atom.Img && parent.caption == "" {
		parent.caption = a.caption
	}
	label := cmp.Or(a.itemProp, a.testName)
	if e.Atom == atom.Input || e.Atom == atom.Button {
		label = cmp.Or(label, a.source, a.property)
	}
	o.elements = append(o.elements, element{
		atom: e.Atom, parent: o.open, firstRun: int32(len(o.runs)), block: e.Block(),
		class: clip(a.class), id: clip(a.id), style: clip(a.style), label: clip(label),
		target: cmp.Or(a.onClick, a.href), caption: a.caption, marks: marksOfTag(e, &a),
	})
	o.open = int32(len(o.elements) - 1)
	o.noteSection()
	o.passTag()
	o.metadata.open(o.open, e.Atom, &a)
	if e.Atom == atom.Input && o.elements[o.open].marks.has(control) && a.value != nil {
		o.Text(a.value.Value())
	}
}

// noteSection takes the header or footer of an article or a section for a part of it, and not for chrome.
func (o *outline) noteSection() {
	e := &o.elements[o.open]
	e.inSection = o.elements[e.parent].inSection || e.atom == atom.Article || e.atom == atom.Section
	if e.inSection && (e.atom == atom.Header || e.atom == atom.Footer) {
		e.marks &^= masthead | chrome
	}
}

func isNeverShown(tag atom.Atom, a *attributes) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Noscript, atom.Iframe, atom.Textarea, atom.Datalist, atom.Video, atom.Canvas:
		return true
	case atom.Template:
		return !a.shadowRoot
	}
	return false
}

// passTag widens the gap by a tag of the innermost open element.
func (o *outline) passTag() {
	e := &o.elements[o.open]
	if e.block || e.atom == atom.Button || e.atom == atom.Input {
		o.gap = blockGap
	} else {
		o.gap = max(o.gap, tagGap)
	}
}

// Text implements markup.Sink.
func (o *outline) Text(text string) {
	switch {
	case o.skipped == 0 && o.isSpareOption(text):
	case o.skipped == 0:
		o.write(text)
	case o.reading == atom.Script:
		o.metadata.scripts = append(o.metadata.scripts, text)
	case o.reading == atom.Title && len(o.title) < longestRun:
		o.title += text
	}
}

// isSpareOption reports whether text is in a further option of a list, and has no
// price. A closed list takes one line on the screen, however long it is.
func (o *outline) isSpareOption(text string) bool {
	e := &o.elements[o.open]
	isFurther := e.atom == atom.Option && o.elements[e.parent].firstRun < e.firstRun
	return isFurther && !value.HasPrice(text, o.language)
}

// write adds text to the last run if no tag has come since, or else starts one.
func (o *outline) write(text string) {
	for text != "" {
		word, rest, spaced := cutSpace(text)
		if word != "" && !o.writeWord(word) {
			return
		}
		if spaced {
			o.passSpace()
		}
		text = rest
	}
}

func (o *outline) passSpace() {
	if o.gap != noGap {
		o.gap = max(o.gap, spaceGap)
	} else if o.text[len(o.text)-1] != ' ' {
		o.text = append(o.text, ' ')
	}
}

// writeWord reports whether the run had room for the word.
func (o *outline) writeWord(word string) bool {
	if o.gap != noGap {
		afterSpace := len(o.text) > 0 && o.text[len(o.text)-1] == ' '
		if afterSpace {
			o.gap = max(o.gap, spaceGap)
		}
		o.runs = append(o.runs, run{element: o.open, start: int32(len(o.text)), gap: o.gap})
		o.gap = noGap
	}
	last := &o.runs[len(o.runs)-1]
	if len(o.text)-int(last.start) > longestRun {
		return false
	}
	o.text = append(o.text, clip(word)...)
	last.end = int32(len(o.text))
	return true
}

// Close implements markup.Sink.
func (o *outline) Close() {
	if o.skipped > 0 {
		o.skipped--
		o.reading = 0
		return
	}
	o.passTag()
	closed := &o.elements[o.open]
	closed.endRun = int32(len(o.runs))
	o.metadata.close(o.open, o)
	isLast := int(o.open) == len(o.elements)-1
	o.open = closed.parent
	if isLast && closed.firstRun == closed.endRun && !closed.marks.has(control|link) {
		*closed = element{}
		o.elements = o.elements[:len(o.elements)-1]
	}
}

// textOf returns the start of the text inside a closed element, as one line.
func (o *outline) textOf(i int32) string {
	var line strings.Builder
	e := &o.elements[i]
	for k := e.firstRun; k < e.endRun && line.Len() < longestRun; k++ {
		if k > e.firstRun {
			joint, _ := o.joint(k)
			line.WriteString(joint)
		}
		line.WriteString(o.runText(k))
	}
	return line.String()
}
