package input

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// openRegion starts a region for an element that may tell of the layout.
func (h *htmlSink) openRegion(e *markup.Element, a *attributes, f *frame) {
	isNamed := a.class != "" || a.id != "" || a.role != ""
	isBox := e.Block() || isCustom(e)
	if isLandmark(e.Atom) || isNamed && isBox {
		f.ends |= endsRegion
		h.regions = append(h.regions, page.Region{Atom: e.Atom, Role: a.role, Class: a.class, ID: a.id, First: f.start.Block})
	}
}

func isCustom(e *markup.Element) bool { return e.Atom == 0 && !e.Foreign }

// isLandmark reports whether an element tells of the layout by its name alone.
func isLandmark(a atom.Atom) bool {
	switch a {
	case atom.Main, atom.Nav, atom.Header, atom.Footer, atom.Aside, atom.Dialog,
		atom.Article, atom.Section, atom.Blockquote, atom.Figure:
		return true
	}
	return false
}

func (h *htmlSink) closeRegion() {
	last := len(h.regions) - 1
	r := &h.regions[last]
	r.End = int32(h.w.Len())
	if r.First < r.End {
		h.w.AddRegion(r)
		h.flagCountdown(r)
	}
	h.regions = h.regions[:last]
}

// timerBlocks is the most blocks in a countdown: four numbers, their units and a caption.
const timerBlocks = 12

// flagCountdown sets Timer on the figures of a region whose class names a countdown.
func (h *htmlSink) flagCountdown(r *page.Region) {
	first, end := int(r.First), int(r.End)
	isNamed := end-first <= timerBlocks && strings.Contains(r.Class, "ountdown")
	if !isNamed || h.w.Finished(first).Linked > 0 {
		return
	}
	if !h.edition.ChecksCountdowns() {
		for i := first; i < end; i++ {
			h.w.Finished(i).Flags |= page.Timer
		}
		return
	}
	var shaped []int
	numbers := 0
	for i := first; i < end; i++ {
		text := h.w.Text(i)
		if countdownShape.Match(text) {
			shaped = append(shaped, i)
			numbers += len(bytes.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }))
		}
	}
	isPadded := numbers == 1 && h.w.Text(shaped[0])[0] == '0' && len(h.w.Text(shaped[0])) == len("05")
	if numbers <= 1 && !isPadded { // a lone "3 seats" is a figure
		return
	}
	for _, i := range shaped {
		h.w.Finished(i).Flags |= page.Timer
	}
}

// countdownShape matches numbers of one or two digits, each with at most a word
// for its unit, and with colons between them or not.
var countdownShape = regexp.MustCompile(`^(?:\d\d?(?: ?[\pL\pM]+\.?[\s:,]*|[\s:]+|$))+$`)
