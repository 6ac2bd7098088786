package health

import "github.com/cif/cif/internal/markup"

// isCutOff reports whether the markup stops inside a tag, or stops short on a
// page that used to close its elements. Markup that is only sloppy leaves
// elements open too, but its text goes on to the end.
func (c *capture) isCutOff() bool {
	hasShrunk := c.Size < c.past.Size && c.past.Lost > 0
	stopsShort := hasShrunk && !c.reachesItsEnd()
	if c.Ending == markup.MidTag {
		return stopsShort || !c.past.Memory.endsMidTag
	}
	return c.Ending == markup.LeftOpen && c.past.WasComplete && stopsShort
}

// isCutOffLate reports whether the markup stops inside a tag, after all of the text.
func (c *capture) isCutOffLate() bool { return c.isCutOff() && c.reachesItsEnd() }

// reachesItsEnd reports whether the text ends as the accepted version did, or
// with a footer and at least half of the accepted content.
func (c *capture) reachesItsEnd() bool {
	keepsHalf := 2*c.past.Lost <= c.past.Size
	return c.tail == c.past.Memory.tail || c.endsInFooter && keepsHalf
}

// isStillLoading reports whether placeholders, and nothing else, have taken the
// place of content. Many pages always have some, so only more than usual count.
func (c *capture) isStillLoading() bool {
	m := c.past.Memory
	hasMore := m.known && c.placeholders.count > m.placeholders
	return hasMore && c.past.Lost > 0 && c.past.Gained <= c.placeholders.size+busySize
}

// busySize is the most bytes in the word that an element marked as busy may show.
const busySize = 24
