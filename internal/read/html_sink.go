package read

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// An htmlSink is the markup.Sink that writes the text which a browser would
// show. It is the one normalizer for both a stream and a selector's tree.
type htmlSink struct {
	w    *page.Writer
	opts *Options
	// isWatched says that the page will be compared, and not only checked for health.
	isWatched bool
	// isWhole says that it gets all of the page, and no selection.
	isWhole bool

	tree    *page.Tree // nil for a part of a page
	stack   []frame
	regions []page.Region // those that are open
	targets []string      // addresses to write after their links
	outline outline
	lists   listFinder
	splits  []splitPrice

	cellHasText bool // the current table cell
	breakDue    bool // a block ended inside the current cell
	cellIsLines bool // it has several blocks, so each further line is one, and the last too
	spanned     int  // how many columns the last cell took beyond its first
	firstCell   bool // the next cell is the first of its row
	starts      bool // the next block is the first of a section element
	titled      bool

	metadata
	visibility
	marks
	cents
	copies
	alts
	signs
	annotations
	switches
}

// A frame is an open element.
type frame struct {
	setting
	class string
	// lastProse is the class of its last child that has shown a sentence.
	lastProse string
	start     page.Mark // where its text begins
	// parts counts the elements with text in it, if it is in a link.
	parts int
	after boundary
	ends  ending
	// numbering is that of an ordered list, and otherwise nil.
	numbering *numbering
	// isNode says that it is open in the tree.
	isNode bool
}

// A setting is what an element passes on to its content.
type setting struct {
	nesting
	path    uint32
	flags   page.Flags
	heading uint8
	hiding  uint8 // how many elements around are hidden
	text    textUse
	toggle  toggle

	isStyle, linked, pre, struck bool
	inCell, inItem, inForm       bool
	// linksWithin says that it is in a link to a part of the page.
	linksWithin     bool
	inTree, inPopUp bool
}

// A textUse is what becomes of an element's text.
type textUse uint8

const (
	readText     textUse = iota // it is shown, unless an element hides it
	inertText                   // it is never shown, and is kept as hidden text
	noscriptText                // it is markup for browsers without scripts
	linkedData                  // it is JSON-LD
	iconTitle                   // it names an icon
	noText                      // it means nothing to a visitor
)

// holdsElements reports whether the elements in such text are worth a look.
func (u textUse) holdsElements() bool { return u <= inertText }

// An ending is a set of things that end with an element.
type ending uint32

const (
	endsRegion     ending = 1 << iota // the last of htmlSink.regions
	endsTarget                        // the last of htmlSink.targets
	endsOutlined                      // an element of the outline
	endsLink                          // a link of the outline
	endsHidden                        // a block of hidden text
	endsCell                          // a table cell
	endsStruck                        // text that is struck out
	endsDisabled                      // a control that is disabled
	endsButton                        // a button that is not
	endsCollapsed                     // what may be a collapsed panel
	endsIcon                          // what is an icon if it has no text
	endsChoice                        // what may be a size or a day to choose
	endsCents                         // what may be the cents of a price
	endsRaised                        // a superscript
	endsRepeat                        // what may repeat the price before it
	endsAriaHidden                    // what may be a copy of a price
	endsLoader                        // what may be a loader if it has no text
	endsItem                          // an item of a list
	endsDownload                      // the last of annotations.downloads
)

// A boundary is what an element puts between its text and the text around it.
type boundary uint8

const (
	joined boundary = iota
	spaced
	soft // a new block, except at the edge of a table cell
	hard // a new block
)

func (h *htmlSink) top() *frame { return &h.stack[len(h.stack)-1] }

// Break ends the current block, between two trees.
func (h *htmlSink) Break() {
	h.endBlock()
	h.firstCell = true
}

func (h *htmlSink) endBlock() {
	h.endStruck()
	h.w.Break()
	h.breakDue, h.indent = false, 0
}

// Open implements markup.Sink.
func (h *htmlSink) Open(e *markup.Element) {
	around := h.top()
	h.stack = append(h.stack, frame{})
	f := h.top()
	f.setting = around.setting
	if h.opts.Look {
		h.noteLook(e, f)
	}
	if !f.text.holdsElements() || h.openTextless(e, f) {
		return
	}
	var a attributes
	a.read(e)
	f.class = a.class
	isLink := e.Atom == atom.A && a.href != nil
	if isLink || e.Atom == atom.Button || e.Atom == atom.Select {
		f.linked = true
	}
	isShown := h.openShown(e, &a, f)
	h.openNode(e, &a, f)
	if !isShown {
		return
	}
	h.lay(e, &a, f)
	f.start = h.w.Mark()
	h.openRegion(e, &a, f)
	if h.outline.open(e, a.class) {
		f.ends |= endsOutlined
	}
	h.openSigns(e, &a, f)
	h.openMarks(e, &a, f)
	h.openPrice(e, &a, f)
	h.writeAttributes(e, &a, f)
}

// openTextless handles the elements that never have text, and reports whether e is one.
func (h *htmlSink) openTextless(e *markup.Element, f *frame) bool {
	switch {
	case e.Atom == atom.Meta:
		h.noteMeta(e)
		h.openMetadata(e, f)
	case e.Atom == atom.Link:
		if attribute(e, "itemprop") != "" || attribute(e, "property") != "" {
			h.openMetadata(e, f)
		}
	case e.Foreign && e.Name == "path":
		h.noteIconPath(e, f, "d")
	case e.Foreign && (e.Name == "polyline" || e.Name == "polygon"):
		h.noteIconPath(e, f, "points")
	case e.Foreign && e.Name == "line":
		h.noteIconPath(e, f, "x1")
	default:
		return false
	}
	return true
}

// longCell is the length of a row, in bytes, from which its table is taken to
// be a layout, in which a line break starts a block.
const longCell = 200

// isBlock takes an alert for a block, whatever its element, so that it can be told from the chrome around it.
func (h *htmlSink) isBlock(e *markup.Element, a *attributes) bool {
	return e.Block() || a.role == "alert"
}

// lay places the element in the flow of text.
func (h *htmlSink) lay(e *markup.Element, a *attributes, f *frame) {
	if h.isBlock(e, a) {
		f.after, f.path = soft, f.path*31+uint32(e.Atom)
	}
	switch e.Atom {
	case atom.Html, atom.Base:
		h.noteRoot(e)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		f.heading = e.Name[1] - '0'
	case atom.Br:
		if f.heading != 0 || f.inCell && !h.cellIsLines && h.w.Pending() < longCell {
			f.after = spaced
		}
	case atom.Button, atom.Img, atom.Input, atom.Textarea:
		f.after = spaced
	case atom.B, atom.Strong:
		if f.inCell {
			h.outline.noteBold()
		}
	case atom.Pre:
		f.pre = true
	case atom.Ul, atom.Ol, atom.Menu:
		h.openList(e, f)
	case atom.Li:
		f.inItem = true
		h.openItem(a, f)
	case atom.Dd:
		f.inItem = true
	case atom.Form:
		f.inForm = true
	case atom.Section:
		h.starts = true
	case atom.Title:
		f.after, f.flags, h.titled = hard, f.flags|page.Title, true
	case atom.Table, atom.Tr, atom.Caption:
		f.after, f.inCell, h.firstCell = hard, false, true
	case atom.Td, atom.Th:
		h.openCell(a, f)
	}
	h.separate(f.after, f)
}

// headerClasses are parts of the class names of cells that are styled as headers.
var headerClasses = strings.Fields("head Head bold Bold")

// widestSpan bounds the columns of one cell, each of which takes a tab.
const widestSpan = 16

func (h *htmlSink) openCell(a *attributes, f *frame) {
	h.endStruck()
	for i := 0; i <= h.spanned && !h.firstCell; i++ {
		h.w.Cell()
	}
	if h.cellIsLines {
		h.endBlock()
		h.cellIsLines = false
	}
	f.after, f.inCell = joined, true
	h.firstCell, h.cellHasText, h.breakDue, h.spanned = false, false, false, 0
	if a.columns > 1 {
		h.spanned = min(a.columns, widestSpan) - 1
	}
	if containsAny(a.class, headerClasses) {
		h.outline.noteBold()
	}
	if a.rows > 1 {
		h.outline.noteRowSpan()
	}
}

func (h *htmlSink) separate(b boundary, f *frame) {
	switch {
	case b == joined:
	case b == spaced:
		h.w.Space()
	case b == soft && f.inCell:
		h.breakDue = h.cellHasText
	default:
		h.endBlock()
	}
}

// writeAttributes writes what the element shows by its attributes.
func (h *htmlSink) writeAttributes(e *markup.Element, a *attributes, f *frame) {
	if a.role == "timer" {
		f.flags |= page.Timer
	}
	switch {
	case a.email != "":
		address, ok := page.DecodeEmail(a.email)
		if ok {
			h.writeInstead(address, f)
		}
	case e.Atom == atom.A && a.href != nil:
		h.openLink(a, f)
	case e.Atom == atom.Img:
		h.writeAlt(valueOf(a.alt), f)
		h.addTarget(page.CleanTarget(valueOf(a.src)), f)
	case a.role == "img" && a.label != nil && f.inCell: // the tick or cross of a table of features
		h.writeInstead(a.label.Value(), f)
	case isGauge(e, a):
		h.writeGauge(e, f)
	case e.Atom == atom.Button || e.Atom == atom.Select || a.role == "button":
		f.flags |= page.Control
	case e.Atom == atom.Input && a.value != nil && a.hasType("submit", "button"):
		f.flags, f.linked = f.flags|page.Control, true
		h.flow(a.value.Value())
	}
}

// writeInstead writes text in the place of an element's content.
func (h *htmlSink) writeInstead(text string, f *frame) {
	h.flow(text)
	f.text = noText
}

func (h *htmlSink) openLink(a *attributes, f *frame) {
	if strings.Contains(a.rel, "sponsored") {
		f.flags |= page.Sponsored
	}
	target := page.CleanTarget(a.href.Value())
	h.addTarget(target, f)
	leavesPage := target != "" && target[0] != '#'
	f.linksWithin = strings.HasPrefix(target, "#")
	if leavesPage {
		h.outline.openLink(target)
		f.ends |= endsLink
	}
	if file := downloadOf(target, a.download); file != "" && !h.opts.InlineTargets {
		h.downloads = append(h.downloads, file)
		f.ends |= endsDownload
	}
}

func (h *htmlSink) addTarget(target string, f *frame) {
	switch {
	case target == "":
	case h.opts.InlineTargets:
		h.targets = append(h.targets, target)
		f.ends |= endsTarget
	default:
		h.w.AddTarget(target)
	}
}

// Text implements markup.Sink.
func (h *htmlSink) Text(s string) {
	f := h.top()
	inTree := f.inTree && f.text == readText
	isIndentation := inTree && !f.isStyle && !f.pre && h.shows(f) && page.IsBlank(s)
	if isIndentation { // most text is that
		h.tree.WriteBlank(s)
		h.w.Space()
		return
	}
	if inTree {
		h.tree.Write(s)
	}
	h.flow(s)
}

// flow puts text where the current element has it go.
func (h *htmlSink) flow(s string) {
	f := h.top()
	switch {
	case f.isStyle:
		h.addToLook(s, 0)
	case !h.shows(f):
		h.unshownText(s, f)
	case f.pre:
		h.writeLines(s, f)
	case page.IsBlank(s):
		h.w.Space()
	default:
		h.write(s, f)
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (h *htmlSink) writeLines(s string, f *frame) {
	for line := range strings.Lines(lineEnds.Replace(s)) {
		if h.w.Pending() == 0 || h.breakDue {
			h.noteIndent(line)
		}
		h.write(line, f)
		if strings.HasSuffix(line, "\n") {
			h.separate(soft, f)
		}
	}
}

// write writes shown text, and gives its block the facts of its setting.
func (h *htmlSink) write(s string, f *frame) {
	mayPrepare := h.breakDue || f.struck || h.collapsedDue || h.centsDue
	if mayPrepare && strings.TrimSpace(s) != "" {
		s = h.prepare(s, f)
	}
	before := h.w.Pending()
	h.w.Write(s)
	n := h.w.Pending() - before
	if n == 0 {
		return
	}
	b := h.w.Current()
	if before == 0 {
		b.Path, b.Heading = f.path, f.heading
	}
	b.Flags |= f.flags
	b.IsAlt = false
	if h.starts {
		b.Flags |= page.Starts
	}
	if f.linked {
		b.Linked += int32(n)
	} else if f.flags&page.Title == 0 {
		h.shownSize += n
	}
	h.noteLeads(f)
	h.cellHasText, h.starts, h.lastToggle = true, false, f.toggle
	h.outline.noteText(int32(h.w.Len()), before == 0)
}

// prepare does what has waited for the next words, and returns those with any
// mark that goes before them.
func (h *htmlSink) prepare(s string, f *frame) string {
	if h.breakDue {
		h.endBlock()
		h.cellIsLines = true
	}
	if h.centsDue {
		h.settleCents(s)
	}
	if f.struck && !h.struckOpen {
		s = h.startStruck(s)
	}
	if h.collapsedDue {
		s, h.collapsedDue = collapsedMark+" "+s, false
	}
	return s
}

// Close implements markup.Sink.
func (h *htmlSink) Close() {
	f := h.top()
	if h.copyDue {
		h.dropEarlierCopy(f)
	}
	if f.ends&endsLoader != 0 {
		h.closeLoader(f)
	}
	if f.ends&^(endsRegion|endsOutlined|endsLoader) != 0 {
		h.closeText(f)
	}
	h.separate(f.after, f)
	if f.linked {
		h.countParts(f)
	}
	if f.ends&endsOutlined != 0 && h.outline.close(h.isCard(f)) {
		h.separate(soft, f) // it is a block, whatever its name
	}
	if f.ends&endsOutlined != 0 && h.w.Len() > int(f.start.Block)+1 {
		h.noteSplitPrice(f)
	}
	if f.ends&endsRegion != 0 {
		h.noteProse(f)
		h.closeRegion()
	}
	if f.isNode {
		h.tree.Close()
	}
	h.stack = h.stack[:len(h.stack)-1]
}

// closeText writes what follows the text of an element.
func (h *htmlSink) closeText(f *frame) {
	if f.ends&endsHidden != 0 {
		h.endHiddenBlock()
		return
	}
	if f.ends&endsLink != 0 {
		h.dropEarlierAlt(f)
		_, text := h.w.Around(f.start)
		h.outline.closeLink(text)
	}
	h.closePrice(f)
	h.closeMarks(f)
	if f.ends&endsDownload != 0 {
		h.closeDownload(f)
	}
	if f.ends&endsItem != 0 {
		h.leadsDue = h.leadsDue[:0] // it had no text
	}
	if f.ends&endsTarget != 0 {
		last := len(h.targets) - 1
		h.write(" <"+h.targets[last]+">", f)
		h.targets = h.targets[:last]
	}
}
