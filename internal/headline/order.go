package headline

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/edit"
)

// Order is lower for a category that matters more. An edit that was stored with
// none counts as wording.
func Order(c edit.Category) int { return slices.Index(ranking, cmp.Or(c, edit.Wording)) }
