package page

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
)

// A Tree is the elements of a page of HTML that have text or can be clicked, and
// what the page states for programs. Its strings point into the source.
type Tree struct {
	// Nodes are in the order of their start tags, after one that stands for the document.
	Nodes []Node
	Runs  []Run
	// Language is the whole tag on the root element.
	Language string

	// LinkedData holds the scripts of JSON-LD.
	LinkedData []string
	// Properties holds microdata and the names of meta elements, in the page's order.
	Properties []Property
	// StatesOffer says that either may hold a price or availability.
	StatesOffer bool

	names  []Names // the first is empty
	pieces []string
	open   int32 // the innermost open node
	gap    Gap   // between the last run and the next text
}

// A Node is an element.
type Node struct {
	Atom   atom.Atom
	Traits Traits
	Parent int32
	// Tree.Nodes[:End] ends with the last node inside it.
	End int32
	// Tree.Runs[FirstRun:EndRun] are the text inside it.
	FirstRun, EndRun int32
	// names is its position in Tree.names, or zero.
	names int32
}

// Names are the attributes that say what a node is, as written. Many nodes have none.
type Names struct {
	Class, ID, Role string
	// Name is one for tests, for metadata or of a control, and says as much as a class.
	Name string
	// Action is what a click runs, or else the address of a link or a form.
	Action string
	// Caption names a control that has no text.
	Caption string
}

// Traits are facts about a node itself, and not about those around it.
type Traits uint16

// The traits.
const (
	Breaks    Traits = 1 << iota // is on lines of its own
	Hidden                       // is not on the screen, though a click may open it
	Struck                       // is crossed out
	Raised                       // is a superscript
	Link                         // leads to another page
	Clickable                    // does something else on a click
	Submits                      // sends its form
	Disabled                     // takes no click
	Described                    // has a Property
)

// A Run is text between two tags, shown or hidden.
type Run struct {
	Node int32
	// Tree.pieces[first:end] are its text as written. The first is not blank.
	first, end int32
	// Gap is what the markup puts before it.
	Gap Gap
}

// A Gap is what parts two pieces of text.
type Gap uint8

// The gaps, from the narrowest.
const (
	NoGap Gap = iota
	TagGap
	SpaceGap
	BlockGap
)

// A Property is what an element states for programs.
type Property struct {
	Node int32
	// Item is its name in microdata, and Meta that of a meta element.
	Item, Meta string
	// OpensScope says that it starts an item of microdata, of the type ScopeType.
	OpensScope bool
	ScopeType  string
	// Content is decoded, and counts only with HasContent.
	Content    string
	HasContent bool
	Address    string
	// IsRDFa says that Item and the scope are those of RDFa, and not of microdata.
	IsRDFa bool
}

// trees keeps trees that have grown to the size of a page.
var trees = sync.Pool{New: func() any { return new(Tree) }}

// NewTree returns a tree in which only the document is open.
func NewTree() *Tree {
	t := trees.Get().(*Tree)
	t.Nodes, t.names, t.gap = append(t.Nodes, Node{}), append(t.names, Names{}), BlockGap
	return t
}

// Release gives up the tree, and its hold on the source.
func (t *Tree) Release() {
	if max(cap(t.Nodes), cap(t.names), cap(t.pieces)) > mostEntriesKept {
		return
	}
	clear(t.names)
	clear(t.pieces)
	clear(t.Properties)
	*t = Tree{Nodes: t.Nodes[:0], names: t.names[:0], Runs: t.Runs[:0], pieces: t.pieces[:0], Properties: t.Properties[:0]}
	trees.Put(t)
}

// NamesOf returns those of a node. The caller must not change them.
func (t *Tree) NamesOf(n *Node) *Names { return &t.names[n.names] }

func (t *Tree) innermost() *Node { return &t.Nodes[t.open] }

// Open starts a node.
func (t *Tree) Open(name atom.Atom, traits Traits) {
	t.Nodes = append(Roomy(t.Nodes), Node{Atom: name, Traits: traits, Parent: t.open, FirstRun: int32(len(t.Runs))})
	t.open = int32(len(t.Nodes) - 1)
	t.passTag(t.innermost())
}

// Names returns those of the innermost open node, for the caller to set at once.
func (t *Tree) Names() *Names {
	n := t.innermost()
	if n.names == 0 {
		n.names = int32(len(t.names))
		t.names = append(Roomy(t.names), Names{})
	}
	return &t.names[n.names]
}

// Describe gives the innermost open node a property.
func (t *Tree) Describe(p *Property) {
	p.Node = t.open
	t.innermost().Traits |= Described
	t.Properties = append(t.Properties, *p)
}

// Close ends the innermost open node, and drops it if it tells nothing.
func (t *Tree) Close() {
	n := t.innermost()
	t.passTag(n)
	n.End, n.EndRun = int32(len(t.Nodes)), int32(len(t.Runs))
	isEmpty := t.open == n.End-1 && n.FirstRun == n.EndRun
	t.open = n.Parent
	if isEmpty && n.Traits&(Link|Clickable|Described) == 0 {
		t.Nodes = t.Nodes[:len(t.Nodes)-1]
	}
}

// End closes the document. Add nothing after it.
func (t *Tree) End() { t.Nodes[0].End, t.Nodes[0].EndRun = int32(len(t.Nodes)), int32(len(t.Runs)) }

func (t *Tree) passTag(n *Node) {
	if n.Traits&Breaks != 0 {
		t.gap = BlockGap
	} else {
		t.gap = max(t.gap, TagGap)
	}
}

// Write adds text to the innermost open node.
func (t *Tree) Write(text string) {
	switch {
	case text == "":
	case t.gap == NoGap:
		t.pieces = append(Roomy(t.pieces), text)
		t.Runs[len(t.Runs)-1].end++
	case !isGraphic(text[0]) && showsNothing(text):
		t.gap = max(t.gap, SpaceGap)
	default:
		first := int32(len(t.pieces))
		t.pieces = append(Roomy(t.pieces), text)
		t.Runs = append(Roomy(t.Runs), Run{Node: t.open, first: first, end: first + 1, Gap: t.gap})
		t.gap = NoGap
	}
}

// WriteBlank is a quicker Write for a text of which [IsBlank] holds.
func (t *Tree) WriteBlank(text string) {
	if t.gap == NoGap {
		t.Write(text)
	} else {
		t.gap = max(t.gap, SpaceGap)
	}
}

func showsNothing(text string) bool {
	text = text[spaceRun(text):]
	return text == "" || !isGraphic(text[0]) && strings.TrimLeftFunc(text, isUnseen) == ""
}

// Pieces returns the text of a run as written. The caller must not change it.
func (t *Tree) Pieces(run *Run) []string { return t.pieces[run.first:run.end] }

// GapBefore returns what parts run k from the one before, their own spaces included.
func (t *Tree) GapBefore(k int32) Gap {
	run := &t.Runs[k]
	if run.Gap != TagGap {
		return run.Gap
	}
	last, _ := utf8.DecodeLastRuneInString(t.pieces[run.first-1])
	first, _ := utf8.DecodeRuneInString(t.pieces[run.first])
	if isUnseen(last) || isUnseen(first) {
		return SpaceGap
	}
	return TagGap
}

// Start returns the first words of run k, from at most so many bytes, with single
// spaces. Marks of writing direction count as spaces, since they stand around figures.
func (t *Tree) Start(k int32, most int) string {
	run := &t.Runs[k]
	text := strings.Join(t.pieces[run.first:run.end], "")
	text = strings.TrimLeftFunc(text[spaceRun(text):], isUnseen)
	text = strings.TrimRightFunc(text[:min(len(text), most)], isUnseen)
	if text == "" { // broken pieces have joined into a space
		return "\ufffd"
	}
	isPlain := isGraphic(text[0]) && plainRun(text) == len(text)
	isOddSpace := func(r rune) bool { return r != ' ' && isUnseen(r) }
	if isPlain || !strings.Contains(text, "  ") && !strings.ContainsFunc(text, isOddSpace) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, isUnseen), " ")
}

func isUnseen(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' '
	}
	return unicode.IsSpace(r) || r == '\u200b' || r == '\u200e' || r == '\u200f'
}
