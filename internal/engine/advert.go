package engine

import (
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/memory"
)

// An advert is chrome, but a listing marks its own entries as adverts for a while.
// So an advert's slots keep the version that the caller was last told of. An entry
// that came or got another price under the mark is reported when it loses the mark,
// and one that was content is reported when it leaves.

func isAdvert(slot *memory.Slot) bool {
	return document.SectionID(slot.Section).Type() == layout.Ad && !slot.Is(memory.Excluded)
}

// decideUnwatched keeps what may yet matter of a slot that is out of scope.
func (c *Comparison) decideUnwatched(k int) {
	slot, m := &c.next.slots[k], &c.marks[k]
	was, accepted := &m.was.Now, slot.Accepted()
	wasTold := slot.Past != nil && accepted.Present()
	switch {
	case !isAdvert(slot) && slot.Now.Present():
		slot.Past = nil
	case !isAdvert(slot):
		c.awaitFeedback(k)
	case !slot.Now.Present() && wasTold && c.leftWithRecord(slot):
		slot.Remember(&c.visit)
		m.edit = Removed
	case !slot.Now.Present():
		c.awaitFeedback(k)
	case was.Hash == slot.Now.Hash:
	case !was.Present() && !wasTold, slot.Record == 0:
		slot.Withhold(&c.visit)
	case wasTold && !statesOffer(accepted):
		slot.AcceptUnseen(&c.visit) // it may be noise, which is not known out of scope
	}
}

func (c *Comparison) leftWithRecord(slot *memory.Slot) bool {
	return slot.Record != 0 && c.lists.presence[slot.Record]&inNow == 0
}

func statesOffer(b *memory.Block) bool { return b.Get().Prices|b.Get().Stock != 0 }
