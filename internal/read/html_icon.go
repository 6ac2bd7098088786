package read

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// An icon is an element without text in a table cell or a list item. A cell
// that holds nothing else says what its icon is. Beside text, only an icon that
// means "no" or speaks is written, since a tick there is mostly a bullet.
type icon struct {
	label   string // what the page calls it
	file    string // the address of its image or symbol
	drawing string // the first path of an SVG
	// isImage says that it may as well be a picture, whose file tells no state.
	isImage bool
	// isInline says that it is an element which has no use, when empty, but to be drawn.
	isInline bool
	// speaks says that its label is meant to be read out, and is no tooltip with a date or a count.
	speaks bool
}

const yesMark, noMark = "[yes]", "[no]"

// These are words in the names that sets of icons use.
var (
	yesWords  = strings.Fields("check checkmark tick yes ok included true available done")
	noWords   = strings.Fields("cross xmark times close no not excluded false unavailable ban cancel minus x")
	iconWords = strings.Fields("icon ico fa bi mdi glyphicon lucide dot status")
)

func (h *htmlSink) openIcon(e *markup.Element, a *attributes, f *frame) {
	switch {
	case e.Foreign && e.Name == "use":
		h.icon.file = cmp.Or(valueOf(a.href), attribute(e, "xlink:href"))
	case e.Atom == atom.Img:
		h.icon = icon{file: valueOf(a.src), isImage: !isIconImage(e, a)}
		f.ends |= endsIcon
	case e.Atom == atom.I, e.Atom == atom.Span, e.Atom == atom.Svg, e.Atom == atom.Div && f.inCell, isCustom(e) && strings.HasSuffix(e.Name, "icon"):
		h.icon = icon{label: valueOf(cmp.Or(a.label, a.title)), isInline: e.Atom == atom.I || e.Atom == atom.Span}
		h.icon.file = cmp.Or(attribute(e, "data-icon"), attribute(e, "icon"), attribute(e, "name"))
		h.icon.speaks = h.icon.label != "" && !a.ariaHidden && !strings.ContainsFunc(h.icon.label, unicode.IsDigit)
		f.ends |= endsIcon
	}
}

// isIconImage reports whether an image is an icon by its address or its width.
func isIconImage(e *markup.Element, a *attributes) bool {
	const narrowest, widest = 8, 32 // pixels; a narrower image is a spacer
	width, _ := strconv.Atoi(attribute(e, "width"))
	isSpacer := attribute(e, "height") == "1"
	isNamedSo := a.src != nil && (strings.Contains(a.src.Raw(), "icon") || strings.HasSuffix(a.src.Raw(), ".svg"))
	return narrowest <= width && width <= widest && !isSpacer || isNamedSo
}

// crossClasses are parts of the class names of crosses that say "no", and close nothing.
var crossClasses = strings.Fields("-cross -xmark")

// isLoneCross reports whether an element is such a cross at the start of a line,
// as in a table that is made of boxes.
func (h *htmlSink) isLoneCross(e *markup.Element, a *attributes, f *frame) bool {
	isIcon := e.Atom == atom.I || e.Atom == atom.Svg
	isClickable := f.linked || f.toggle != noToggle
	return isIcon && !isClickable && h.w.Pending() == 0 && containsAny(a.class, crossClasses)
}

func (h *htmlSink) noteIconPath(e *markup.Element, f *frame, shape string) {
	if (f.inCell || f.inItem) && h.icon.drawing == "" {
		h.icon.drawing = attribute(e, shape)
	}
}

func (h *htmlSink) closeIcon(f *frame) {
	if h.w.Mark() != f.start {
		return // it has text
	}
	mark := h.icon.mark(f.class)
	isTold := mark == noMark || h.icon.speaks && mark != yesMark
	h.icon = icon{}
	if isTold && !f.linked {
		h.write(" "+mark+" ", f)
	} else if h.cellIcon == "" || mark == yesMark {
		h.cellIcon = mark
	}
}

// markEmptyCell writes the icon of a cell that has no text. The cell's own
// class may draw one too.
func (h *htmlSink) markEmptyCell(f *frame) {
	if h.w.Mark() == f.start {
		h.write(cmp.Or(h.cellIcon, answerIn(f.class)), f)
	}
	h.cellIcon = ""
}

// mark returns what to write for an icon with the given classes, or "".
func (i *icon) mark(classes string) string {
	name := fileName(i.file)
	answer := cmp.Or(answerIn(classes), answerIn(name))
	if i.isImage {
		return answerIn(name)
	}
	if answer != "" {
		return answer
	}
	name = cmp.Or(strings.TrimSpace(i.label), name, iconClass(classes), i.plainClass(classes))
	switch {
	case name != "":
		return "[icon: " + name + "]"
	case i.drawing != "":
		return fmt.Sprintf("[icon %04x]", uint16(page.Hash(i.drawing)))
	}
	return ""
}

// fileName returns "tick" for "/icons.svg#tick" and for "/img/tick.png?v=2".
func fileName(address string) string {
	if address == "" || strings.HasPrefix(address, "data:") {
		return ""
	}
	address, symbol, _ := strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	name, _, _ := strings.Cut(path.Base(address), ".")
	return cmp.Or(symbol, name)
}

// answerIn returns the mark for names that mean yes or no, or "".
func answerIn(names string) (mark string) {
	const longestName = 4 // words; a longer name describes a picture
	for name := range strings.FieldsSeq(names) {
		words := wordsOf(name)
		switch {
		case len(words) > longestName:
		case meansNo(words):
			return noMark
		case slices.ContainsFunc(words, isIn(yesWords)):
			mark = yesMark
		}
	}
	return mark
}

// meansNo takes the words of one name. Short words are also those of layout
// classes, as in "no-wrap" and "gap-x-2", and need a word for an icon beside them.
func meansNo(words []string) bool {
	i := slices.IndexFunc(words, isIn(noWords))
	if i < 0 {
		return false
	}
	switch words[i] {
	case "x":
		return len(words) == 1 || i > 0 && slices.Contains(iconWords, words[i-1])
	case "no", "not":
		return i == len(words)-1 || slices.Contains(yesWords, words[i+1])
	}
	return true
}

// iconClass returns the classes that name an icon, if any class says that it
// is one. Those with digits are left out, as sizes or generated names.
func iconClass(classes string) string {
	var names []string
	isIcon := false
	for class := range strings.FieldsSeq(classes) {
		words := wordsOf(class)
		isIcon = isIcon || slices.ContainsFunc(words, isIn(iconWords))
		isBare := len(words) == 1 && slices.Contains(iconWords, words[0])
		if !isBare && !strings.ContainsFunc(class, unicode.IsDigit) {
			names = append(names, class)
		}
	}
	if !isIcon {
		return ""
	}
	return strings.Join(names, " ")
}

// colours are those that tell a state.
var colours = strings.Fields("red green yellow amber orange grey gray")

// plainClass names an inline icon by its colour, or by a few classes that do
// not look generated.
func (i *icon) plainClass(classes string) string {
	if !i.isInline {
		return ""
	}
	for class := range strings.FieldsSeq(classes) {
		words := wordsOf(class)
		if k := slices.IndexFunc(words, isIn(colours)); k >= 0 {
			return words[k]
		}
	}
	if plainNames().MatchString(classes) && !strings.HasPrefix(classes, "css-") {
		return classes
	}
	return ""
}

var plainNames = pattern(`^[a-z_-]+\d?(?: [a-z_-]+\d?){0,2}$`)

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' })
}

func isIn(words []string) func(string) bool {
	return func(word string) bool { return slices.Contains(words, word) }
}
