package survey

import "github.com/cif/cif/internal/memory"

// A census sums up the content of a page, and what has changed in it.
type census struct {
	anchored bool
	// novel counts the slots whose words keep being replaced.
	novel, novelSize int
	// replaced counts the slots with other words than on the last capture. Rows of
	// figures are not among them.
	replaced, replacedSize int
	// headings counts the replaced slots that are headings.
	headings int
	// offers is the sum of the hashes of prices and availability, less what it was.
	offers uint32
	ages   grownAges
}

// takeCensus measures the page, to see what may be muted on it.
func (s *Survey) takeCensus() memory.Page {
	var n census
	for k := range s.Slots {
		slot, was := &s.Slots[k], s.Changes[k].Was
		if was.IsContent() && s.hasPast() {
			s.AcceptedSize += int(was.Accepted().Size)
		}
		if slot.IsContent() {
			s.Size += int(slot.Now.Size)
			n.add(was, slot, s.visit)
		}
	}
	s.headingsTurn = n.headings >= leastMoved
	return memory.Page{
		Anchored:       n.anchored && s.hasPast(),
		NoveltyIsMinor: n.noveltyIsMinor(s.Size),
		FlipsWhole:     n.flipsWhole(s.Size),
		AgesGrow:       n.ages.showTimePassing() || s.visit.Review,
	}
}

func (n *census) add(was, slot *memory.Slot, v *memory.Visit) {
	before, now := &was.Now, &slot.Now
	if slot.KeepsReplacingWords(v) {
		n.novel++
		n.novelSize += int(now.Size)
	}
	if before.Hash == now.Hash {
		n.anchored = n.anchored || now.Present()
		return
	}
	n.anchored = n.anchored || now.Present() && before.Key() == now.Key()
	x, y := before.Get(), now.Get()
	n.offers += y.Prices + y.Stock - x.Prices - x.Stock
	if !before.IsDatum() && !now.IsDatum() && min(before.Words, now.Words) > 0 && before.Skeleton != now.Skeleton {
		n.replaced++
		n.replacedSize += int(now.Size)
		if slot.Is(memory.Heading) {
			n.headings++
		}
	}
	if length, found := memory.GrownAge(before, now); found {
		n.ages.add(length)
	}
}

// grownAges counts the ages that kept pace with the visits.
type grownAges struct {
	count      int
	lastLength int32
	differ     bool
}

func (a *grownAges) add(length int32) {
	a.differ = a.differ || a.count > 0 && length != a.lastLength
	a.lastLength = length
	a.count++
}

// showTimePassing needs ages of more than one length. "14 days" that become
// "15 days" in every plan are one edit of a shared term.
func (a *grownAges) showTimePassing() bool { return a.count >= leastMoved && a.differ }

// leastFlipped is the fewest blocks that are a whole page in another version.
const leastFlipped = 4

// flipsWhole reports whether the page is another version of itself.
func (n *census) flipsWhole(size int) bool {
	return n.replaced >= leastFlipped && 2*n.replacedSize >= size && n.offers == 0
}

// What fills much of a page is what the page exists for, however often it is
// replaced. Novel words may fill a fifth of it or, in a few blocks, half.
const (
	novelPart = 5
	fewNovel  = 3
)

func (n *census) noveltyIsMinor(size int) bool {
	return novelPart*n.novelSize <= size || n.novel <= fewNovel && 2*n.novelSize <= size
}

// hasPast reports whether there has been a capture before this.
func (s *Survey) hasPast() bool { return s.visit.Number > 1 || s.visit.Repeat }
