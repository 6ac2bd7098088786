package engine

import (
	"cmp"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/reason"
)

// An Ignored is a difference and the rule that excuses it.
type Ignored struct {
	Reason        reason.Reason
	Before, After string
	Section       document.SectionID
	// Key names the mute that excuses it, or else its slot.
	Key uint32
}

// listIgnored leaves out hidden text that an edit shows coming or going.
func (c *Comparison) listIgnored() {
	count := 0
	for _, verdict := range c.verdicts {
		if verdict.Ignored != reason.None {
			count++
		}
	}
	c.Ignored = make([]Ignored, 0, count)
	var reported map[string]bool // made when first needed
	for k, verdict := range c.verdicts {
		if verdict.Ignored == reason.None {
			continue
		}
		slot := &c.page.Slots[k]
		before, after := c.page.Changes[k].Was.Now.Text, slot.Now.Text
		if verdict.Ignored == reason.Reflow || verdict.Ignored == reason.Upgrade && before == after {
			before = ""
		}
		if verdict.Ignored == reason.Hidden && reported == nil {
			reported = c.editedTexts()
		}
		if verdict.Ignored != reason.Hidden || !reported[before] || !reported[after] {
			c.Ignored = append(c.Ignored, Ignored{verdict.Ignored, before, after, document.SectionID(slot.Section), cmp.Or(verdict.Key, slot.ID)})
		}
	}
}

func (c *Comparison) editedTexts() map[string]bool {
	texts := map[string]bool{"": true}
	for _, e := range c.Edits {
		texts[e.Before], texts[e.After] = true, true
	}
	return texts
}

// SawChange reports whether anything differs from the last capture or the accepted version.
func (c *Comparison) SawChange() bool { return len(c.Edits)+len(c.Ignored) > 0 }
