package markup

import "golang.org/x/net/html/atom"

// browserDepth is the depth past which browsers stop nesting elements.
const browserDepth = 512

// nesting keeps the stack of open elements, and opens and closes those that
// the source only implies (HTML standard, section 13.2.6).
//
// The standard asks its questions by walking the stack. Here each frame
// remembers its nearest boundaries and each tag its innermost element, so
// every question takes constant time.
type nesting struct {
	sink     Sink
	repairer Repairer // the sink, if it is one
	xhtml    bool
	tags     tagSet
	p        *Tag
	stack    []frame // position 0 is a sentinel, so that 0 can mean "none"
	element  Element

	headSeen, inBody, bodyEnded bool
}

type frame struct {
	tag      *Tag
	shadowed int32 // the tag's previous top

	// Positions of the nearest frames, this one included, that stop a search.
	scope, special, item int32

	foreign bool // its children are SVG or MathML
	ended   bool // its end tag came while a block inside was open
}

// reset starts a document. All elements of the last one must be closed.
func (n *nesting) reset(sink Sink, xhtml bool) {
	if n.stack == nil {
		n.stack = []frame{{tag: &Tag{}}}
		n.p = n.tags.get("p")
	}
	n.sink, n.xhtml, n.element = sink, xhtml, Element{}
	n.repairer, _ = sink.(Repairer)
	n.headSeen, n.inBody, n.bodyEnded = false, false, false
}

// beforeBody reports whether text or a tag of the body would start the body,
// as it does not in a template.
func (n *nesting) beforeBody() bool { return !n.inBody && n.current().scope <= 1 }

func (n *nesting) current() *frame { return &n.stack[len(n.stack)-1] }

func (n *nesting) push(t *Tag, attrs []Attr, foreign bool) {
	at := int32(len(n.stack))
	n.stack = append(n.stack, *n.current())
	f := &n.stack[at]
	f.tag, f.shadowed, f.ended, t.top = t, t.top, false, at
	f.foreign = foreign && t.Name != "foreignobject"
	if t.is(special) {
		f.special = at
		if t.is(scope) {
			f.scope = at
		}
		if t.Atom != atom.Div && t.Atom != atom.P && t.Atom != atom.Address {
			f.item = at
		}
	}
	n.open(t, attrs, foreign)
}

func (n *nesting) open(t *Tag, attrs []Attr, foreign bool) {
	n.element.Tag, n.element.Attrs, n.element.Foreign = t, attrs, foreign
	n.sink.Open(&n.element)
}

// empty sends an element that has no content.
func (n *nesting) empty(t *Tag, attrs []Attr, foreign bool) {
	n.open(t, attrs, foreign)
	n.sink.Close()
}

func (n *nesting) imply(name string) { n.push(n.tags.get(name), nil, false) }

// popTo closes the element at a position, and all inside it.
func (n *nesting) popTo(at int32) {
	for f := n.current(); len(n.stack) > int(at) || f.ended; f = n.current() {
		f.tag.top = f.shadowed
		n.stack = n.stack[:len(n.stack)-1]
		n.sink.Close()
	}
}

func (n *nesting) pop() { n.popTo(int32(len(n.stack) - 1)) }

// closeWithin closes the innermost element named t if it is at or past limit.
func (n *nesting) closeWithin(t *Tag, limit int32) bool {
	if t.top == 0 || t.top < limit {
		return false
	}
	n.popTo(t.top)
	return true
}

func (n *nesting) closeParagraph() bool {
	return n.p.top != 0 && n.closeWithin(n.p, max(n.current().scope, n.tags.get("button").top))
}

// start handles a start tag, and reports whether raw text follows.
func (n *nesting) start(t *Tag, attrs []Attr, selfClosing bool) (raw bool) {
	if t.is(breakout) {
		n.leaveForeign()
	}
	if n.beforeBody() && n.startDocument(t, attrs) {
		return false
	}
	foreign := n.current().foreign || t.Atom == atom.Svg || t.Atom == atom.Math
	switch {
	case foreign && selfClosing:
		n.empty(t, attrs, true)
	case foreign:
		n.push(t, attrs, true)
	case !n.makeRoom(t):
		n.drop(t, attrs)
	case t.is(void), n.xhtml && selfClosing, t.is(formatting) && len(n.stack) > browserDepth:
		n.empty(t, attrs, false)
	default:
		n.push(t, attrs, false)
		return t.is(rawText)
	}
	return false
}

// drop handles a start tag that is out of place.
func (n *nesting) drop(t *Tag, attrs []Attr) {
	if n.repairer != nil && (t.Atom == atom.Html || t.Atom == atom.Body) {
		n.repairer.LateTag(&Element{Tag: t, Attrs: attrs})
	}
}

func (n *nesting) leaveForeign() {
	for n.current().foreign {
		n.pop()
	}
}

// startDocument opens html, head and body as far as t needs them, and reports
// whether t was one of the three.
func (n *nesting) startDocument(t *Tag, attrs []Attr) bool {
	switch {
	case t.Atom == atom.Html:
		if len(n.stack) == 1 {
			n.push(t, attrs, false)
		}
		return true
	case t.Atom == atom.Head:
		n.startHead()
		return true
	case t.Atom == atom.Body:
		n.startBody(attrs)
		return true
	case t.is(inHead):
		n.startHead()
	default:
		n.startBody(nil)
	}
	return false
}

func (n *nesting) startHead() {
	if len(n.stack) == 1 {
		n.imply("html")
	}
	if !n.headSeen {
		n.headSeen = true
		n.imply("head")
	}
}

func (n *nesting) startBody(attrs []Attr) {
	n.startHead()
	n.popTo(2)
	n.inBody = true
	n.push(n.tags.get("body"), attrs, false)
}

// makeRoom closes what a start tag ends, and reports false if the tag is out
// of place and must be dropped.
func (n *nesting) makeRoom(t *Tag) bool {
	switch t.Atom {
	case atom.Html, atom.Head, atom.Body, atom.Frameset:
		return false
	case atom.Form:
		if t.top != 0 {
			return false
		}
	case atom.Li:
		n.closeWithin(t, n.current().item)
	case atom.Dd, atom.Dt:
		n.closeWithin(n.tags.get("dd"), n.current().item)
		n.closeWithin(n.tags.get("dt"), n.current().item)
	case atom.A, atom.Button, atom.Nobr:
		n.end(t)
	case atom.Option, atom.Optgroup:
		n.closeWithin(n.tags.get("option"), n.current().special)
		n.closeWithin(t, n.current().special)
	case atom.Table:
		n.closeWithin(t, n.current().scope)
	}
	if t.is(closesP) {
		n.closeParagraph()
		if t.is(heading) && n.current().tag.is(heading) {
			n.pop()
		}
	}
	return !t.is(tablePart) || n.placeInTable(t)
}

// placeInTable makes the right parent current for a part of a table.
func (n *nesting) placeInTable(t *Tag) bool {
	table := n.table()
	if table == 0 {
		return false
	}
	parent := table
	descend := func(implied string, others ...string) {
		at := n.tags.get(implied).top
		for _, name := range others {
			at = max(at, n.tags.get(name).top)
		}
		if at <= parent {
			n.popTo(parent + 1)
			n.imply(implied)
			at = int32(len(n.stack) - 1)
		}
		parent = at
	}
	switch t.Atom {
	case atom.Col:
		descend("colgroup")
	case atom.Tr:
		descend("tbody", "thead", "tfoot")
	case atom.Td, atom.Th:
		descend("tbody", "thead", "tfoot")
		descend("tr")
	}
	n.popTo(parent + 1)
	return true
}

// table returns the position of the innermost table in reach, or 0.
func (n *nesting) table() int32 {
	at := n.tags.get("table").top
	if at > n.tags.get("template").top {
		return at
	}
	return 0
}

// end handles an end tag.
func (n *nesting) end(t *Tag) {
	f := n.current()
	switch {
	case t.Atom == atom.Body || t.Atom == atom.Html:
		n.bodyEnded = true
	case t.Atom == atom.Head:
	case f.tag == t:
		n.pop()
	case t.Atom == atom.Br:
		n.start(t, nil, false)
	case t == n.p:
		n.leaveForeign()
		if !n.closeParagraph() && n.inBody {
			n.empty(t, nil, false)
		}
	case t.is(heading):
		n.endHeading()
	case t.top == 0:
	case t.Atom == atom.Template || t.Atom == atom.Svg:
		n.popTo(t.top)
	case t.Atom == atom.Table || t.is(tablePart):
		n.closeWithin(t, n.table())
	case t.Atom == atom.Li:
		n.closeWithin(t, max(f.scope, n.tags.get("ul").top, n.tags.get("ol").top))
	case t.Atom == atom.Form:
		n.endForm(t)
	case t.is(special):
		n.closeWithin(t, f.scope)
	case !n.closeWithin(t, f.special) && t.is(formatting) && t.top > f.scope:
		n.stack[t.top].ended = true
	}
}

// endHeading closes the innermost heading, whatever its level.
func (n *nesting) endHeading() {
	var at int32
	for _, name := range [...]string{"h1", "h2", "h3", "h4", "h5", "h6"} {
		at = max(at, n.tags.get(name).top)
	}
	if at > n.current().scope {
		n.popTo(at)
	}
}

// endForm ends a form, whose end tag leaves the blocks inside it open.
func (n *nesting) endForm(t *Tag) {
	if t.top < n.current().scope {
		return
	}
	for n.current().tag.is(optionalEnd) {
		n.pop()
	}
	if t.top != 0 {
		n.stack[t.top].ended = true
		n.popTo(int32(len(n.stack)))
	}
}
