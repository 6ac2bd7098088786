package health

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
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

// isLongSignIn reports whether a form for a password, with a few paragraphs on why
// to join, has taken the place of the page.
func (c *capture) isLongSignIn() bool {
	const longest = 4 * brief
	tookItsPlace := c.replaces() && c.past.isMostlyLost() && !c.keepsHeadline()
	return c.asksPassword && c.Size <= longest && tookItsPlace
}

// mayBeSignIn reports whether a page with no password field asks the visitor to
// sign in, or has a button such as "Continue with…", and states nothing to watch.
func (c *capture) mayBeSignIn() bool {
	if len(c.actions) == 0 || slices.ContainsFunc(c.content, statesFact) {
		return false
	}
	asks := c.says(lexicon.SignInRequests) && (c.isNotice() || c.isHeadedBy(lexicon.SignInRequests))
	offersWay := slices.ContainsFunc(c.actions, lexicon.SignInWays.StartsWordOf)
	return asks || offersWay && (c.isNotice() || c.says(lexicon.SignIns))
}

func statesFact(line string) bool {
	return words.HasNumber(line) || value.Availability(line) != value.UnknownStock
}
