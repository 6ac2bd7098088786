package match

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// Most of a page is long paragraphs that never change, and reading their form
// would take half of a first visit. An engine that keeps text reads such a
// paragraph only once it changes. Until then it goes by its hash, in a field too,
// so that both give one stable hash.

// proseSpaces is how many spaces make a block more than a line with a value.
const proseSpaces = 16

// markProse marks the paragraphs of a first visit that need no reading yet.
// One that may tell the time must be read at the time of its visit.
func (p *builder) markProse(slots []memory.Slot, texts []string) {
	if !p.capture.IsBaseline || p.Doc.Feed || len(p.capture.Reader.Patterns) > 0 {
		return
	}
	year := strconv.Itoa(p.capture.Reader.Visit.Year())
	for j, text := range texts {
		isLong := strings.Count(text, " ") >= proseSpaces && !strings.Contains(text, "\t")
		if isLong && !strings.Contains(text, year) && !hasTimeOfDay(text) {
			slots[j].Role |= memory.Prose
		}
	}
}

// hasTimeOfDay reports whether text has a colon after a digit.
func hasTimeOfDay(text string) bool {
	for {
		before, after, found := strings.Cut(text, ":")
		if !found {
			return false
		}
		if n := len(before); n > 0 && '0' <= before[n-1] && before[n-1] <= '9' {
			return true
		}
		text = after
	}
}

// awaitsReading reports whether a slot's text is known, and has yet to be read.
func awaitsReading(slot *memory.Slot) bool {
	return slot.Is(memory.Prose) && slot.Is(memory.Watched) && !slot.Now.IsRead() && slot.Now.Text != ""
}

// readProse returns slots in which the paragraphs at the wanted positions are read.
// It leaves the given ones as they are.
func readProse(slots []memory.Slot, reader *form.Reader, wanted func(i int) bool) []memory.Slot {
	isCopy := false
	for i := range slots {
		if !awaitsReading(&slots[i]) || !wanted(i) {
			continue
		}
		if !isCopy {
			slots, isCopy = slices.Clone(slots), true
		}
		slots[i].Now.Reading = reader.Read(slots[i].Now.Text, slots[i].Flags())
	}
	return slots
}

// readUnpairedProse reads the paragraphs that have come or gone beside a twin, and
// so were not known to have changed before they were matched.
func (p *builder) readUnpairedProse(in *input, pairs *pairing) {
	if p.capture.IsBaseline {
		return
	}
	keeps := func(i, j int) bool {
		return i != None && j != None && in.Old[i].Now.Hash == in.New[j].Now.Hash
	}
	in.Old = readProse(in.Old, p.capture.LastReader, func(i int) bool { return !keeps(i, pairs.NewOf[i]) })
	in.New = readProse(in.New, p.capture.Reader, func(j int) bool { return !keeps(pairs.OldOf[j], j) })
}

// ReadAll returns slots that have no more need of their text.
func ReadAll(slots []memory.Slot, reader *form.Reader) []memory.Slot {
	return readProse(slots, reader, func(int) bool { return true })
}
