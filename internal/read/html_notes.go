package read

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// annotations are marks about a block as a whole: where it stands, or what lies behind
// it. They are written once the lists are found, so they are in no record's title.
type annotations struct {
	notes []page.Note
	// leadsDue go before the next block that gets text.
	leadsDue []string
	// writes counts the pieces of shown text, and lastHeading is the count at the last that was in a heading.
	writes, lastHeading int32
	// indent counts the columns of white space that start a line of preformatted text.
	indent int
	// downloads are the addresses of the open links to files.
	downloads []string
}

// noteLeads gives the current block, which has got text, the marks that wait for it.
// An entry of a table of contents gets none, since it only mirrors a heading.
func (h *htmlSink) noteLeads(f *frame) {
	h.writes++
	if f.heading != 0 {
		h.lastHeading = h.writes
	}
	if f.linksWithin && !f.pre {
		h.leadsDue = h.leadsDue[:0]
	}
	for _, mark := range h.leadsDue {
		h.notes = append(h.notes, page.Note{Block: int32(h.w.Len()), Text: mark, Leads: true})
	}
	h.leadsDue = h.leadsDue[:0]
}

// moveNotes renumbers the notes after blocks have been dropped. Those of a dropped block pass to the next.
func (h *htmlSink) moveNotes(moved []int32) {
	for i := range h.notes {
		h.notes[i].Block = min(moved[h.notes[i].Block], int32(h.w.Len()-1))
	}
}

// tabStop is the width of a tab in a browser, in columns.
const tabStop = 8

// noteIndent takes a piece of a line of preformatted text that has no words so far.
func (h *htmlSink) noteIndent(piece string) {
	for _, r := range piece {
		switch r {
		case ' ', '\u00a0':
			h.indent++
		case '\t':
			h.indent += tabStop - h.indent%tabStop
		case '\n':
			h.indent = 0
		default:
			if h.indent > 0 {
				h.leadsDue = append(h.leadsDue, "[indent "+strconv.Itoa(h.indent)+"]")
			}
			h.indent = 0
			return
		}
	}
}

// A numbering is the state of an ordered list.
type numbering struct {
	// last is the number of the latest item. The next has one more, unless start is set.
	last  int
	start string
}

// A nesting is where an element stands among lists.
type nesting struct {
	level uint16 // of the innermost list, from 1
	// listStart and itemStart are the values of annotations.writes where that list and its item began.
	listStart, itemStart int32
}

// openList takes a list that starts. One under a heading is a list of its own, as
// that of a card is, and one that is only wrapped in another stands at its level.
func (h *htmlSink) openList(e *markup.Element, f *frame) {
	switch {
	case f.level == 0 || h.lastHeading > f.itemStart:
		f.level = 1
	case h.writes > f.listStart:
		f.level++
	}
	f.listStart, f.itemStart = h.writes, h.writes
	if e.Atom == atom.Ol {
		f.numbering = &numbering{start: attribute(e, "start")}
	}
}

// openItem marks an item of an inner list with its level, and one whose number does not
// follow from the item before with that number. An insertion thus changes no other item.
func (h *htmlSink) openItem(a *attributes, f *frame) {
	h.leadsDue = h.leadsDue[:0] // an item around it has no words of its own
	f.itemStart = h.writes
	if f.level > 1 {
		h.leadsDue = append(h.leadsDue, "[level "+strconv.Itoa(int(f.level))+"]")
	}
	f.ends |= endsItem
	list := h.stack[len(h.stack)-2].numbering
	if list == nil {
		return
	}
	stated := strings.TrimSpace(cmp.Or(valueOf(a.value), list.start))
	list.last, list.start = list.last+1, ""
	if stated == "" {
		return
	}
	if number, err := strconv.Atoi(stated); err == nil && number != list.last {
		list.last = number
		h.leadsDue = append(h.leadsDue, "[number "+strconv.Itoa(number)+"]")
	}
}

// documentEndings are those of files that a visitor downloads, and that are no part of a page.
var documentEndings = strings.Fields(`.pdf .doc .docx .odt .rtf .epub .xls .xlsx .ods .csv .tsv .ppt .pptx .odp
	.zip .7z .rar .tar .gz .tgz .bz2 .xz .zst .exe .msi .dmg .pkg .deb .rpm .apk .appimage .iso .jar .whl`)

// downloadOf returns the path of the file that a link downloads, or "". The host and the
// query are left out, since mirrors and signatures change while the file does not, and so is letter case.
func downloadOf(target string, isDeclared bool) string {
	if end := strings.IndexAny(target, "?#"); end >= 0 {
		target = target[:end]
	}
	if !isDeclared && !slices.Contains(documentEndings, strings.ToLower(path.Ext(target))) {
		return ""
	}
	address, err := url.Parse(target)
	if err != nil {
		return page.Fold(strings.ToLower(target)) // a browser follows it all the same
	}
	return page.Fold(strings.ToLower(address.Path))
}

// closeDownload names the file of a link that ends, in the block of its last words.
func (h *htmlSink) closeDownload(f *frame) {
	last := len(h.downloads) - 1
	file := h.downloads[last]
	h.downloads = h.downloads[:last]
	mark := "[file: " + bracketless.Replace(file) + "]"
	switch {
	case h.w.Pending() > 0:
		h.notes = append(h.notes, page.Note{Block: int32(h.w.Len()), Text: mark})
	case h.w.Len() > int(f.start.Block):
		h.notes = append(h.notes, page.Note{Block: int32(h.w.Len() - 1), Text: mark})
	default: // the link is a bare icon
		h.write(" "+mark+" ", f)
	}
}

// bracketless keeps the page's own text from ending a mark.
var bracketless = strings.NewReplacer("[", "(", "]", ")")
