package read

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// visibility sorts text into shown and hidden.
type visibility struct {
	reveal reveal
	hidden *page.Writer

	// Bytes of text outside links.
	shownSize, hiddenSize int
	noscript              noscriptTally
	inNoscript            bool

	lastToggle toggle // that of the last shown text
	// controlled holds the ids that the latest tabs and toggles name.
	controlled   [16]string
	controls     int  // how many there have been
	collapsedDue bool // the next text is the first of what may be a collapsed panel
}

// A reveal says what counts as shown, on a page that shows next to nothing.
type reveal struct {
	levels   uint8 // so many levels of hiding are disregarded
	noscript bool
}

const (
	// mostlyHidden is how many times as much prose as it shows a page must hide,
	// to be one that a script shows once it has loaded.
	mostlyHidden = 4
	// mostlyNoscript is the same for a shell whose content is in noscript. Such
	// a shell may show a line or two while it loads.
	mostlyNoscript = 2
)

// revealNeeded returns what a second reading should count as shown.
func (v *visibility) revealNeeded() reveal {
	if v.hiddenSize > mostlyHidden*v.shownSize && v.hiddenSize >= v.noscript.size {
		return reveal{levels: 1}
	}
	if v.noscript.size > mostlyNoscript*v.shownSize && v.noscript.isContent() {
		return reveal{noscript: true}
	}
	if v.hiddenSize > mostlyHidden*v.shownSize {
		return reveal{levels: 1}
	}
	return reveal{}
}

func (v *visibility) shows(f *frame) bool { return f.text == readText && f.hiding <= v.reveal.levels }

// openShown works out whether an element's content is shown, and reports that.
func (h *htmlSink) openShown(e *markup.Element, a *attributes, f *frame) bool {
	wasShown := h.shows(f)
	f.text = max(f.text, h.useOf(e, a))
	if h.hides(e, a) && f.hiding < math.MaxUint8 {
		f.hiding++
	}
	if h.shows(f) {
		f.toggle = max(f.toggle, toggleOf(e, a, f, h.w.Pending() == 0 && !f.inForm))
		h.noteControl(a)
		h.hasSwitch = h.hasSwitch || isSwitch(e, a, f)
		return true
	}
	f.inPopUp = f.inPopUp || isPopUp(e, a)
	if f.text.holdsElements() && (wasShown || e.Block()) {
		h.endHiddenBlock()
		f.ends |= endsHidden
		f.heading = max(f.heading, uint8(headingLevel(e.Atom)))
	}
	return false
}

func (h *htmlSink) endHiddenBlock() {
	h.hidden.Break()
	if h.inNoscript {
		h.noscript.endLine()
	}
}

// useOf returns what becomes of an element's text, whether it is hidden or not.
func (h *htmlSink) useOf(e *markup.Element, a *attributes) textUse {
	switch e.Atom {
	case atom.Script:
		if strings.Contains(strings.ToLower(a.kind), "ld+json") {
			return linkedData
		}
		if strings.Contains(a.kind, "json") {
			return noText
		}
		h.scripted = true
		return noText
	case atom.Style, atom.Iframe, atom.Noembed, atom.Noframes, atom.Datalist, atom.Desc, atom.Annotation:
		return noText
	case atom.Noscript:
		if h.inNoscript || h.top().text != readText {
			return noText
		}
		return noscriptText
	case atom.Audio, atom.Video, atom.Canvas:
		return inertText
	case atom.Template:
		h.needsTree = h.needsTree || a.shadowRoot || markup.IsPlaceholder(a.id)
		if !a.shadowRoot {
			return inertText
		}
	case atom.Title:
		if e.Foreign {
			return iconTitle
		}
		if h.titled {
			return noText
		}
	}
	isDefinition := e.Foreign && (e.Name == "defs" || e.Name == "symbol" || e.Name == "metadata")
	if isDefinition {
		return noText
	}
	return readText
}

// hides reports whether the markup hides the element. The panel of a tab or of
// an accordion is one click away, and so is part of the page, open or not.
func (h *htmlSink) hides(e *markup.Element, a *attributes) bool {
	return a.isHidden && a.role != "tabpanel" && !h.openPanel(e, a)
}

// isHidden reports whether an element is off the screen as the page loads.
func isHidden(e *markup.Element, a *attributes) bool {
	byAttribute := a.hidden && a.role != "region"
	isClosedDialog := e.Atom == atom.Dialog && !a.open
	byStyle := a.style != "" && styleHides(a.style)
	return byAttribute || isClosedDialog || byStyle || a.hiddenByStyleSheet
}

func styleHides(style string) bool {
	if strings.IndexByte(style, 'y') < 0 && strings.IndexByte(style, 'Y') < 0 { // both names end so
		return false
	}
	var display, visibility string
	for declaration := range strings.SplitSeq(style, ";") {
		name, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		name = strings.TrimSpace(name)
		switch {
		case strings.EqualFold(name, "display"):
			display = strings.TrimSpace(value)
		case strings.EqualFold(name, "visibility"):
			visibility = strings.TrimSpace(value)
		}
	}
	return strings.EqualFold(display, "none") || strings.EqualFold(visibility, "hidden")
}

// A toggle is how surely an element opens the panel that follows it.
type toggle uint8

const (
	noToggle toggle = iota
	possibleToggle
	declaredToggle
)

func toggleOf(e *markup.Element, a *attributes, f *frame, startsLine bool) toggle {
	if a.toggles {
		return declaredToggle
	}
	switch e.Atom {
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Dt, atom.Summary:
		return possibleToggle
	case atom.B, atom.Strong:
		if startsLine {
			return possibleToggle
		}
	case atom.Button, atom.Label:
		if !f.inForm {
			return possibleToggle
		}
	case atom.A:
		if a.href == nil || strings.HasPrefix(a.href.Raw(), "#") || strings.HasPrefix(a.href.Raw(), "javascript:") {
			return possibleToggle
		}
	}
	if a.role == "button" || a.clickable && !f.inForm {
		return possibleToggle
	}
	return noToggle
}

// noteControl remembers the element that a tab or a link within the page opens.
func (v *visibility) noteControl(a *attributes) {
	id := a.controls
	if a.href != nil && strings.HasPrefix(a.href.Raw(), "#") {
		id = a.href.Raw()[1:]
	}
	if id != "" {
		v.controlled[v.controls%len(v.controlled)] = id
		v.controls++
	}
}

// panelClasses are parts of the class names of panels.
var panelClasses = strings.Fields("accordion Accordion collaps Collaps tab-pane tab-content tabcontent faq answer")

// collapsedMark goes before what may be a panel or a notice that waits to be
// shown. As a panel its edits count, and as a notice the loss of the mark does.
const collapsedMark = "[collapsed]"

// openPanel reports whether a hidden element is a panel that a click opens.
func (h *htmlSink) openPanel(e *markup.Element, a *attributes) bool {
	if !h.shows(h.top()) {
		return false
	}
	isRest := namesRest(a.class) || namesRest(a.id)
	if !e.Block() && !isCustom(e) && (e.Atom != atom.Span || !isRest) {
		return false
	}
	switch {
	case isPopUp(e, a):
		return false
	case a.role == "region" || h.lastToggle == declaredToggle || containsAny(a.class, panelClasses):
		return true
	case a.id != "" && slices.Contains(h.controlled[:], a.id):
		return true
	case h.lastToggle == possibleToggle, isRest, h.followsQuestion(), h.followsCaption(), h.followsLikePanel(a):
		h.top().ends |= endsCollapsed
		h.collapsedDue = true
		return true
	}
	return false
}

func isPopUp(e *markup.Element, a *attributes) bool {
	return e.Atom == atom.Dialog || e.Atom == atom.Nav || a.role != "" && a.role != "region"
}

// namesRest reports whether a class or an id is that of the rest of a text, which "Read more" opens.
func namesRest(name string) bool {
	return containsAny(name, restNames) && !strings.Contains(name, "oad") // not "load-more"
}

var restNames = strings.Fields("more More spoiler full-text fulltext")

// followsLikePanel reports whether the current element follows a sibling of its
// class that has shown a sentence, as a tab's panel follows the one that is open.
func (h *htmlSink) followsLikePanel(a *attributes) bool {
	own, _, _ := strings.Cut(a.class, " ")
	shown, _, _ := strings.Cut(h.stack[len(h.stack)-2].lastProse, " ")
	return own != "" && own == shown
}

// noteProse tells the parent of an element that has ended its class, if its last block is a sentence.
func (h *htmlSink) noteProse(f *frame) {
	const leastSentence = 40 // bytes
	last := h.w.Len() - 1
	if last >= int(f.start.Block) && len(h.w.Text(last)) >= leastSentence && h.w.Finished(last).Linked == 0 {
		h.stack[len(h.stack)-2].lastProse = f.class
	}
}

// followsQuestion reports whether the last shown block is a question.
func (h *htmlSink) followsQuestion() bool {
	if h.w.Len() == 0 || h.w.Pending() > 0 {
		return false
	}
	text := h.w.Text(h.w.Len() - 1)
	return bytes.HasSuffix(text, []byte("?")) || bytes.HasSuffix(text, []byte("？")) || bytes.HasSuffix(text, []byte("؟"))
}

// followsCaption reports whether all that the parent of the current element has
// shown is one line, which is no link and no label of a form.
func (h *htmlSink) followsCaption() bool {
	parent := &h.stack[len(h.stack)-2]
	last := h.w.Len() - 1
	if int(parent.start.Block) != last || h.w.Pending() > 0 || parent.inForm || parent.class == "" {
		return false
	}
	return h.w.Finished(last).Linked == 0 && len(h.w.Text(last)) <= longestLine
}

// unshownText takes the text of an element that is not shown.
func (h *htmlSink) unshownText(s string, f *frame) {
	switch f.text {
	case readText, inertText:
		h.writeHidden(s, f)
	case noscriptText:
		h.readNoscript(s, f)
	case linkedData:
		h.noteLinkedData(s)
	case iconTitle:
		h.icon.label = s
	}
}

func (h *htmlSink) writeHidden(s string, f *frame) {
	switch {
	case h.inNoscript:
		h.noscript.add(s, f)
	case f.text == readText && !f.linked:
		h.hiddenSize += len(strings.TrimSpace(s))
	}
	hasRoom := h.hidden.Len() < h.opts.MaxBlocks // hidden text never makes a page too large
	if hasRoom && h.isWatched {
		h.hidden.Current().ShownBefore = int32(h.w.Len() + min(h.w.Pending(), 1))
		h.hidden.Write(s)
		h.noteSwitched(f)
	}
}
