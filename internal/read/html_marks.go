package read

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// State that a visitor sees and no words tell is written in brackets, so that
// its change is an edit that reads well: "Book now [disabled]".
const (
	disabledMark           = "[disabled]"
	linkMark, buttonMark   = "[link]", "[button]"
	struckStart, struckEnd = "[struck out: ", "]"
)

// marks is the state of what writes them.
type marks struct {
	struckOpen bool // the current block has a struckStart with no end
	// disabledLabel names the last disabled control, should it have no text.
	disabledLabel string
	// linkedDay is the last number that was a link or a button, and markedDay the last that was marked so.
	linkedDay, markedDay int
	icon                 icon
	cellIcon             string // the mark for the current cell, should it have no text
}

func (h *htmlSink) openMarks(e *markup.Element, a *attributes, f *frame) {
	if !f.struck && a.isStruck {
		f.struck = true
		f.ends |= endsStruck
	}
	if isDisabled(e, a) {
		h.openDisabled(e, a, f)
	} else if a.class != "" && mayBeChoice(e.Atom) {
		f.ends |= endsChoice
	}
	switch {
	case e.Atom == atom.Td || e.Atom == atom.Th:
		h.cellIcon = ""
		f.ends |= endsCell
	case a.role == "cell" || a.role == "gridcell":
		h.cellIcon, f.inItem = "", true
		f.ends |= endsCell
	case e.Atom == atom.Button:
		f.ends |= endsButton
	case f.inCell && f.flags&page.Control == 0, f.inItem && !f.linked, h.isLoneCross(e, a, f):
		h.openIcon(e, a, f)
	}
}

// openDisabled marks a control now if its text is not its own, and else when it ends.
func (h *htmlSink) openDisabled(e *markup.Element, a *attributes, f *frame) {
	switch {
	case e.Atom == atom.Textarea:
	case e.Atom == atom.Input && a.checked:
		h.write(yesMark, f)
	case e.Atom == atom.Input && a.hasType("radio", "checkbox"):
		h.write(disabledMark, f)
	case e.Atom == atom.Select || e.Atom == atom.Optgroup:
		h.write(" "+attribute(e, "label")+" "+disabledMark, f)
	default:
		h.disabledLabel = ""
		if e.Atom != atom.Input || a.hasType("image") {
			h.disabledLabel = valueOf(cmp.Or(a.label, a.alt, a.title))
		}
		f.ends |= endsDisabled
	}
}

func (h *htmlSink) closeMarks(f *frame) {
	switch {
	case f.ends&endsChoice != 0 && h.isSpent(f):
		h.markDisabled(f)
	case f.ends&endsDisabled != 0:
		h.markDisabled(f)
	case f.ends&endsLink != 0:
		h.markSlot(linkMark, f)
	case f.ends&endsButton != 0:
		h.markSlot(buttonMark, f)
	case f.ends&endsIcon != 0:
		h.closeIcon(f)
	case f.ends&endsCell != 0:
		h.markEmptyCell(f)
	}
	if f.ends&endsStruck != 0 {
		h.endStruck()
	}
	if f.ends&endsCollapsed != 0 {
		h.collapsedDue = false
	}
}

// markDisabled marks the text of a control, unless that is a slot whose class
// says that its time has passed: that is the clock's doing.
func (h *htmlSink) markDisabled(f *frame) {
	if h.w.Mark() == f.start {
		if h.disabledLabel != "" {
			h.write(h.disabledLabel+" "+disabledMark, f)
		}
		return
	}
	_, text := h.w.Around(f.start)
	hasEnded := h.w.Pending() == 0 // it holds blocks
	if hasEnded && h.w.Len() > int(f.start.Block) {
		text = h.w.Text(h.w.Len() - 1)
	}
	text = bytes.TrimSpace(text)
	isPast := hasClass(f.class, "past") || hasClass(f.class, "expired")
	switch {
	case isPast && (timeOfDay().Match(text) || dayOfMonth().Match(text)):
	case !hasEnded:
		h.write(" "+disabledMark, f)
	case len(text) > 0:
		h.w.Extend(" " + disabledMark)
	}
}

func isGauge(e *markup.Element, a *attributes) bool {
	return e.Atom == atom.Progress || e.Atom == atom.Meter || a.role == "progressbar" || a.role == "meter"
}

// writeGauge writes the figure that a progress bar or a meter shows. A spinner has none.
func (h *htmlSink) writeGauge(e *markup.Element, f *frame) {
	figure := strings.TrimSpace(cmp.Or(attribute(e, "value"), attribute(e, "aria-valuenow")))
	if figure == "" {
		return
	}
	if most := strings.TrimSpace(cmp.Or(attribute(e, "max"), attribute(e, "aria-valuemax"))); most != "" {
		figure += " of " + most
	}
	h.write(" [value: "+bracketless.Replace(figure)+"] ", f)
}

func strikes(e *markup.Element, a *attributes) bool {
	switch e.Atom {
	case atom.S, atom.Del, atom.Strike:
		return true
	}
	isNamed := len(a.class) >= len("line-through") && strings.Contains(a.class, "through") &&
		(hasClass(a.class, "line-through") || hasClass(a.class, "strikethrough") || hasClass(a.class, "strike-through"))
	isNamedAlone := a.class == "strike" || a.class == "struck"
	isStyled := a.style != "" && strings.Contains(a.style, "line-through")
	return isNamed || isNamedAlone || isStyled
}

func isDisabled(e *markup.Element, a *attributes) bool {
	return a.disabled || (e.Atom == atom.A || e.Atom == atom.Button) && hasClass(a.class, "disabled")
}

// spentClasses end the class names of sizes and days that cannot be chosen.
var spentClasses = strings.Fields("unavailable not-available sold-out soldout out-of-stock outofstock booked")

// spentStems are in all of those, and are quicker to look for.
var spentStems = strings.Fields("vailable out booked")

func mayBeChoice(a atom.Atom) bool {
	switch a {
	case atom.Li, atom.Label, atom.Td, atom.Option, atom.A, atom.Button:
		return true
	}
	return false
}

// isSpent reports whether an element is a short choice whose class says that it is gone.
func (h *htmlSink) isSpent(f *frame) bool {
	if !h.holdsBareChoice(f) || !containsAny(f.class, spentStems) {
		return false
	}
	return slices.ContainsFunc(spentClasses, func(name string) bool { return hasClass(f.class, name) })
}

// holdsBareChoice reports whether an element's text is as short as a size or a time, and has no mark.
func (h *htmlSink) holdsBareChoice(f *frame) bool {
	const longestChoice = 12
	_, text := h.w.Around(f.start)
	if h.w.Pending() == 0 && h.w.Len() == int(f.start.Block)+1 {
		text = h.w.Text(int(f.start.Block))
	}
	return 0 < len(text) && len(text) <= longestChoice && !bytes.HasSuffix(text, []byte("]"))
}

// hasClass reports whether one of the classes is name, or ends with a hyphen and name.
func hasClass(classes, name string) bool {
	if len(classes) < len(name) || !strings.Contains(classes, name) {
		return false
	}
	for class := range strings.FieldsSeq(classes) {
		prefix, found := strings.CutSuffix(class, name)
		isConditional := strings.Contains(prefix, ":") // as in "hover:line-through"
		if found && !isConditional && (prefix == "" || strings.HasSuffix(prefix, "-")) {
			return true
		}
	}
	return false
}

// startStruck returns text with the start of the mark before its first word.
func (h *htmlSink) startStruck(s string) string {
	h.struckOpen = true
	words := strings.TrimLeftFunc(s, unicode.IsSpace)
	return s[:len(s)-len(words)] + struckStart + words
}

func (h *htmlSink) endStruck() {
	if h.struckOpen {
		h.struckOpen = false
		h.w.Replace(h.w.Pending(), h.w.Pending(), struckEnd)
	}
}

var (
	// dayOfMonth and timeOfDay match the whole text of a slot that can be booked.
	dayOfMonth = pattern(`^(?:0?[1-9]|[12]\d|3[01]|[^\P{Nd}0-9]{1,2})[.日일]?$`)
	// dayWithNames matches a day with a word before it, after it or both, as in "Tue 14 May".
	dayWithNames = pattern(`^(?:\pL+\.?,? )?[0-3]?\d\.?(?: \pL+\.?)?$`)
	timeOfDay    = pattern(`(?i)^\d\.[0-5]\d ?(?:[ap]m|uhr)$|^(?:[012]?\d[:h]|[012]\d\.)[0-5]\d(?: ?[ap]m| ?uhr| ?h)?(?: ?[-–] ?[012]?\d[:h.][0-5]\d(?: ?[ap]m| ?uhr| ?h)?)?$`)

	// calendarClasses are parts of the class names of calendars and their days.
	calendarClasses = strings.Fields("cal Cal day Day slot Slot date Date")
	// bookingClasses are those of them, and others, that leave no doubt.
	bookingClasses = strings.Fields("alend slot Slot ooking vailab")
)

// markSlot marks a link or a button that is a day or a time in a calendar,
// since a calendar shows in that way that the slot is free.
func (h *htmlSink) markSlot(mark string, f *frame) {
	const longestSlot = len(" 10:00 am - 11:00 am ")
	before, text := h.w.Around(f.start)
	if len(text) == 0 || len(text) > longestSlot {
		return
	}
	standsAlone := len(before) == 0 || text[0] == '\t'
	text = bytes.TrimSpace(text)
	if !bytes.ContainsFunc(text, unicode.IsDigit) {
		return
	}
	fillsCell := standsAlone && f.inCell
	isDay := dayOfMonth().Match(text) && (fillsCell || h.nearClass(calendarClasses) || h.continuesDays(before, text))
	isTime := timeOfDay().Match(text) && (standsAlone || h.nearClass(calendarClasses))
	isDate := standsAlone && h.nearClass(bookingClasses) && dayWithNames().Match(text)
	if isDay || isTime || isDate {
		h.write(" "+mark, f)
	}
}

// continuesDays reports whether a linked number follows the two before it as
// plain text, or a free day. The numbers of a pager are nearly all links.
func (h *htmlSink) continuesDays(before, text []byte) bool {
	day, err := strconv.Atoi(string(text))
	if err != nil {
		return false
	}
	const plainDays = 2
	followsFreeDay := h.markedDay > 0 && h.markedDay == h.linkedDay && h.markedDay < day
	followsPlainDays := h.linkedDay < day-plainDays && h.endsWithNumber(before, day-1)
	h.linkedDay = day
	if followsFreeDay || followsPlainDays {
		h.markedDay = day
	}
	return h.markedDay == day
}

// endsWithNumber reports whether n is the last word before a place in the current block.
func (h *htmlSink) endsWithNumber(before []byte, n int) bool {
	if len(before) == 0 && h.w.Len() > 0 {
		before = h.w.Text(h.w.Len() - 1)
	}
	before = bytes.TrimRight(before, " ")
	return string(before[bytes.LastIndexByte(before, ' ')+1:]) == strconv.Itoa(n)
}

// nearClass reports whether the class of the current element, or of one close
// around it, holds one of parts.
func (h *htmlSink) nearClass(parts []string) bool {
	const levels = 4
	for _, f := range h.stack[max(len(h.stack)-levels, 0):] {
		if containsAny(f.class, parts) {
			return true
		}
	}
	return false
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
