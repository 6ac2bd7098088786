package read

import (
	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// openRegion starts a region for an element that may tell of the layout.
func (h *htmlSink) openRegion(e *markup.Element, a *attributes, f *frame) {
	role := a.impliedRole()
	isNamed := a.class != "" || a.id != "" || role != ""
	isBox := h.isBlock(e, a) || isCustom(e)
	if isLandmark(e.Atom) || isNamed && isBox {
		f.ends |= endsRegion
		h.regions = append(h.regions, page.Region{Atom: e.Atom, Role: role, Class: a.class, ID: a.id, First: f.start.Block})
	}
}

// impliedRole returns the element's role, or else the one that its state implies.
func (a *attributes) impliedRole() string {
	switch {
	case a.role != "":
		return a.role
	case a.modal:
		return "dialog"
	case a.assertive:
		return "alert"
	}
	return ""
}

func isCustom(e *markup.Element) bool { return e.Atom == 0 && !e.Foreign }

// isLandmark reports whether an element tells of the layout by its name alone.
func isLandmark(a atom.Atom) bool {
	switch a {
	case atom.Main, atom.Nav, atom.Header, atom.Footer, atom.Aside, atom.Dialog,
		atom.Article, atom.Section, atom.Blockquote, atom.Figure, atom.Form:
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
