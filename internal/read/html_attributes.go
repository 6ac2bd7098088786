package read

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cif/cif/internal/markup"
)

// attributes are those of an element that bear on its text.
type attributes struct {
	class, id, role, style, kind, rel, email string
	controls                                 string // the id of the element that it opens
	href, src, alt, label, title, value      *markup.Attr
	content                                  *markup.Attr
	// name is that of a control or of a meta element, and testName one for tests.
	name, testName     string
	action, onClick    string
	itemProp, itemType string
	itemScope          bool
	// These are of RDFa.
	property, typeOf, resource string

	columns, rows int // that a cell spans

	hidden, open, shadowRoot bool
	checked, download        bool
	disabled, ariaHidden     bool
	busy, modal, assertive   bool
	// toggles says that the element opens and closes another.
	toggles bool
	// clickable says that a click on it runs a script.
	clickable bool
	// These sum up the element's name and its attributes.
	isHidden, isStruck bool
	// hiddenByStyleSheet is the mark of a renderer.
	hiddenByStyleSheet bool
}

func (a *attributes) read(e *markup.Element) {
	for i := len(e.Attrs) - 1; i >= 0; i-- { // backwards: the first of two wins
		attr := &e.Attrs[i]
		switch attr.Name {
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
		case "title":
			a.title = attr
		case "value":
			a.value = attr
		case "hidden":
			a.hidden = !strings.EqualFold(attr.Raw(), "until-found")
		case "colspan":
			a.columns, _ = strconv.Atoi(attr.Raw())
		case "rowspan":
			a.rows, _ = strconv.Atoi(attr.Raw())
		case "checked":
			a.checked = true
		case "download":
			a.download = true
		case "open":
			a.open = true
		case "shadowrootmode":
			a.shadowRoot = true
		case "disabled":
			a.disabled = true
		case "aria-disabled":
			a.disabled = a.disabled || attr.Raw() == "true"
		case "aria-hidden":
			a.ariaHidden = attr.Raw() == "true"
		case "aria-busy":
			a.busy = attr.Raw() == "true"
		case "aria-modal":
			a.modal = attr.Raw() == "true"
		case "aria-live":
			a.assertive = attr.Raw() == "assertive"
		case "aria-controls":
			a.toggles, a.controls = true, attr.Raw()
		case "aria-expanded", "data-toggle", "data-bs-toggle":
			a.toggles = true
		case "onclick":
			a.clickable, a.onClick = true, attr.Raw()
		case "@click", "x-on:click", "v-on:click", "ng-click":
			a.clickable = true
		case "action":
			a.action = attr.Raw()
		case "data-testid", "data-test-id", "data-test", "data-qa", "data-cy":
			a.testName = attr.Raw()
		case "property":
			a.name, a.property = attr.Raw(), attr.Raw()
		case "typeof":
			a.typeOf = attr.Raw()
		case "resource":
			a.resource = attr.Raw()
		case "name":
			a.name = cmp.Or(a.name, attr.Raw())
		case "content":
			a.content = attr
		case "itemprop":
			a.itemProp = attr.Raw()
		case "itemtype":
			a.itemType = attr.Raw()
		case "itemscope":
			a.itemScope = true
		case "data-cif-hidden":
			a.hiddenByStyleSheet = true
		}
	}
	a.isHidden, a.isStruck = isHidden(e, a), strikes(e, a)
}

// hasType reports whether the attribute type is one of kinds.
func (a *attributes) hasType(kinds ...string) bool {
	for _, kind := range kinds {
		if strings.EqualFold(a.kind, kind) {
			return true
		}
	}
	return false
}

// valueOf returns the decoded value of an attribute that may be absent.
func valueOf(attr *markup.Attr) string {
	if attr == nil {
		return ""
	}
	return attr.Value()
}

// rawOf returns the value, as written, of an attribute that may be absent.
func rawOf(attr *markup.Attr) string {
	if attr == nil {
		return ""
	}
	return attr.Raw()
}

// attribute returns the value of an attribute that few elements are asked for.
func attribute(e *markup.Element, name string) string {
	for i := range e.Attrs {
		if e.Attrs[i].Name == name {
			return e.Attrs[i].Value()
		}
	}
	return ""
}

func containsAny(s string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
