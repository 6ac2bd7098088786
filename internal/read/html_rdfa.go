package read

import (
	"cmp"
	"strings"

	"github.com/cif/cif/internal/page"
)

// describeRDFa notes what an element states in RDFa. Open Graph uses the same
// attribute, and is read by the names of meta elements.
func (h *htmlSink) describeRDFa(a *attributes) {
	isOpenGraph := strings.HasPrefix(a.property, "og:") || strings.HasPrefix(a.property, "product:")
	name := a.property
	if name == "" && (a.typeOf != "" || strings.HasSuffix(a.rel, "availability")) {
		name = a.rel
	}
	if isOpenGraph || name == "" && a.typeOf == "" {
		return
	}
	h.tree.Describe(&page.Property{
		IsRDFa: true, Item: name, OpensScope: a.typeOf != "", ScopeType: a.typeOf,
		Content: valueOf(a.content), HasContent: a.content != nil, Address: cmp.Or(a.resource, rawOf(a.href)),
	})
	h.tree.StatesOffer = h.tree.StatesOffer || namesOffer(name)
}
