package input

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
)

// attributes are those of an element that bear on its text.
type attributes struct {
	class, id, role, style, kind, rel, email string
	href, src, alt, label, value             *markup.Attr
	hidden, open, shadowRoot                 bool
}

func (a *attributes) read(e *markup.Element) {
	for i := len(e.Attrs) - 1; i >= 0; i-- { // backwards: the first of two wins
		switch attr := &e.Attrs[i]; attr.Name {
		case "class":
			a.class = attr.Raw()
		case "id":
			a.id = attr.Raw()
		case "role":
			a.role = strings.ToLower(attr.Raw())
		case "style":
			a.style = attr.Raw()
		case "type":
			a.kind = attr.Raw()
		case "rel":
			a.rel = attr.Raw()
		case "data-cfemail":
			a.email = attr.Raw()
		case "href":
			a.href = attr
		case "src":
			a.src = attr
		case "alt":
			a.alt = attr
		case "aria-label":
			a.label = attr
		case "value":
			a.value = attr
		case "hidden":
			a.hidden = !strings.EqualFold(attr.Raw(), "until-found")
		case "open":
			a.open = true
		case "shadowrootmode":
			a.shadowRoot = true
		}
	}
}

// hides reports whether the markup hides the element. The panel of a tab or of
// an accordion is one click away, and so is part of the page, open or not.
func (a *attributes) hides(e *markup.Element) bool {
	hidden := a.hidden && a.role != "region" || e.Atom == atom.Dialog && !a.open || a.style != "" && styleHides(a.style)
	return hidden && a.role != "tabpanel"
}

func styleHides(style string) bool {
	var display, visibility string
	for declaration := range strings.SplitSeq(style, ";") {
		name, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		switch name = strings.TrimSpace(name); {
		case strings.EqualFold(name, "display"):
			display = strings.TrimSpace(value)
		case strings.EqualFold(name, "visibility"):
			visibility = strings.TrimSpace(value)
		}
	}
	return strings.EqualFold(display, "none") || strings.EqualFold(visibility, "hidden")
}
