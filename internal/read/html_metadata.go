package read

import (
	"cmp"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
)

// metadata is what HTML says of itself, beside its text.
type metadata struct {
	language string // as written
	base     string // the address in the first base element
	scripted bool
	reloads  bool
	// needsTree says that some content is shown elsewhere than it is written.
	needsTree bool
	look      uint64
}

// noteRoot reads an html or base element.
func (m *metadata) noteRoot(e *markup.Element) {
	if e.Atom == atom.Base {
		m.base = cmp.Or(m.base, attribute(e, "href"))
	} else {
		m.language = cmp.Or(m.language, attribute(e, "lang"), attribute(e, "xml:lang"))
	}
}

func (m *metadata) noteMeta(e *markup.Element) {
	if strings.EqualFold(attribute(e, "http-equiv"), "refresh") {
		namesAddress := strings.Trim(attribute(e, "content"), "0123456789.;, ") != ""
		m.reloads = m.reloads || !namesAddress
	}
}

func (h *htmlSink) noteLinkedData(text string) {
	if t := h.tree; t != nil {
		t.LinkedData = append(t.LinkedData, text)
		t.StatesOffer = t.StatesOffer || strings.Contains(text, `rice"`) || strings.Contains(text, `availability"`)
	}
}

// primaryLanguage returns "pt" for "pt-BR".
func primaryLanguage(tag string) string {
	tag = strings.TrimSpace(tag)
	if i := strings.IndexAny(tag, "-_"); i >= 0 {
		tag = tag[:i]
	}
	return strings.Clone(strings.ToLower(tag))
}

// noteLook adds to the hash of all that can change how the page looks.
func (m *metadata) noteLook(e *markup.Element, f *frame) {
	f.isStyle = e.Atom == atom.Style
	for i := range e.Attrs {
		a := &e.Attrs[i]
		if bearsOnLook(e, a.Name) {
			m.addToLook(a.Raw(), len(a.Name))
		}
	}
}

func bearsOnLook(e *markup.Element, attribute string) bool {
	switch attribute {
	case "href":
		return e.Atom == atom.Link || e.Foreign
	case "class", "style", "src", "srcset", "poster", "hidden", "width", "height", "disabled", "open", "fill", "stroke", "d":
		return true
	}
	return false
}

func (m *metadata) addToLook(text string, salt int) {
	m.look = m.look*31 + xxhash.Sum64String(text) + uint64(salt)
}
