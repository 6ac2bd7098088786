package health

import (
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
)

// isSignIn reports whether the content asks for a password, or is headed "Log
// in", as a form is that asks for the name first. On a new URL it must say little
// else, since a short page may have such a form at its side.
func (c *capture) isSignIn() bool {
	isHeadedSo := lexicon.SignIns.Has(trimMarks(c.headline))
	if c.replaces() {
		return c.asksPassword || isHeadedSo
	}
	isForm := c.asksPassword && c.isNotice() || isHeadedSo && len(c.actions) > 0
	return isForm && !value.HasPrice(strings.Join(c.content, "\t"), "")
}
