package memory

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/recent"
	"github.com/cif/cif/internal/sections"
)

// Knowledge is all that has been learned about a URL. It is immutable, and the
// zero Knowledge has seen nothing.
type Knowledge struct {
	Slots    []Slot   // in page order; an empty slot stays where its block was
	Records  []Record // those that the slots are in
	Evidence Table
	Scoring  Scoring    // is stored with the options, so whoever opens those sets it
	Dropped  recent.Set // items that left a feed
	Sections sections.Table

	// Visits counts the usable captures, but for repeats.
	Visits int32
	// Stable is the stable hash of the accepted version.
	Stable [32]byte
	// Reading is the page.Reading in which the blocks were read from their bytes, and
	// Rules a hash of those by which their text was.
	Reading uint8
	Rules   uint64

	// These describe the last capture. Dialect is that of a table of CSV or TSV.
	Language string
	Feed     bool
	Dialect  *page.Dialect

	// hidden is the hidden text of a state of format 2, until SetText makes slots of it.
	hidden []Block
}

// clone returns knowledge whose slots and evidence may be written to.
func (k *Knowledge) clone() *Knowledge {
	next := *k
	next.Slots, next.Evidence = slices.Clone(k.Slots), k.Evidence.Clone()
	return &next
}

// lastVisit is the occasion of feedback, and nextVisit that on which a mute would next apply.
func (k *Knowledge) lastVisit() *Visit { return k.visit(k.Visits) }
func (k *Knowledge) nextVisit() *Visit { return k.visit(k.Visits + 1) }

func (k *Knowledge) visit(number int32) *Visit {
	return &Visit{Scoring: k.Scoring, Evidence: k.Evidence, Number: number}
}

// Name gives a slot an ID if it has none. position is where it stands on that visit.
func (s *Slot) Name(visit int32, position int) {
	if s.ID == 0 {
		text := s.Now.Hash ^ s.Accepted().Hash<<1
		occasion := uint64(visit)<<32 | uint64(position)
		s.ID = max(uint32(form.Mix(text, occasion)), 1)
	}
}

// WithAddresses returns knowledge in which the address of each record is rewritten.
func (k *Knowledge) WithAddresses(rewrite func(string) string) *Knowledge {
	next := k
	for r := range k.Records {
		address := rewrite(k.Records[r].Address)
		if address == k.Records[r].Address {
			continue
		}
		if next == k {
			next = new(*k)
			next.Records = slices.Clone(k.Records)
		}
		next.Records[r].Address = address
	}
	return next
}

// leastSpare is how many empty slots may wait for their block to return, on a page
// that has fewer filled ones.
const leastSpare = 64

// Tidy drops the slots, records and evidence that nothing needs. It writes to k,
// which must be the caller's own.
func (k *Knowledge) Tidy() {
	count := len(k.Slots)
	k.Slots = slices.DeleteFunc(k.Slots, func(s Slot) bool { return !s.Now.Present() && s.Past == nil })
	k.limitSpare()
	if len(k.Slots) < count {
		k.dropUnusedRecords()
		k.dropUnusedEvidence()
	}
}

// limitSpare drops the spare slots past the limit, the longest empty first. Those
// that were emptied on this visit stay, since their edits may come back as feedback.
func (k *Knowledge) limitSpare() {
	var times []int32
	for i := range k.Slots {
		if since, spare := k.Slots[i].spare(); spare {
			times = append(times, since)
		}
	}
	maxSpare := max(leastSpare, len(k.Slots)-len(times))
	if len(times) <= maxSpare {
		return
	}
	slices.Sort(times)
	cutoff := times[len(times)-maxSpare-1]
	k.Slots = slices.DeleteFunc(k.Slots, func(s Slot) bool {
		since, spare := s.spare()
		return spare && since <= cutoff && since < k.Visits
	})
}

func (k *Knowledge) dropUnusedRecords() {
	used := make([]bool, len(k.Records)+1)
	for i := range k.Slots {
		used[k.Slots[i].Record] = true
	}
	for r := len(k.Records); r > 0; r-- {
		parent := k.Records[r-1].Parent
		used[parent] = used[parent] || used[r]
	}
	if !slices.Contains(used[1:], false) {
		return
	}
	var kept []Record
	numbers := make([]int32, len(used))
	for r, record := range k.Records {
		if used[r+1] {
			record.Parent = numbers[record.Parent]
			kept = append(kept, record)
			numbers[r+1] = int32(len(kept))
		}
	}
	k.Records = kept
	for i := range k.Slots {
		k.Slots[i].Record = numbers[k.Slots[i].Record]
	}
}

func (k *Knowledge) dropUnusedEvidence() {
	places := map[uint32]bool{}
	for i := range k.Slots {
		if s := &k.Slots[i]; s.Past != nil {
			places[s.ID], places[s.Past.pool] = true, true
		}
	}
	maps.DeleteFunc(k.Evidence, func(t Topic, _ Evidence) bool { return t.Scope <= OfSlot && !places[t.Place] })
}
