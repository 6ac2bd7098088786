package survey

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// An id of data may have any form, even that of a figure. It is known by its name,
// and by being new in every record while the records stay.

// renewedIDs returns those of the changed slots that hold such ids.
func (s *Survey) renewedIDs(changed []int) (renewed []int) {
	fields := map[memory.Topic][]int{}
	for _, k := range changed {
		if s.isNamedID(k) {
			fields[s.fieldOf(k)] = append(fields[s.fieldOf(k)], k)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	lasting := map[uint32]int{}
	for r := range s.Records {
		if s.Presence[r+1].Lasts() {
			lasting[s.Records[r].List]++
		}
	}
	for field, slots := range fields {
		isInAll := len(slots) >= leastMoved && len(slots) == lasting[field.Place]
		if isInAll && s.areAllNew(slots) && (s.areOwnIDs(slots) || s.areSerial(slots)) {
			renewed = append(renewed, slots...)
		}
	}
	return renewed
}

// isNamedID reports whether slot k has had its value replaced, under a name such as "id" or "objectid".
func (s *Survey) isNamedID(k int) bool {
	slot, change := &s.Slots[k], &s.Changes[k]
	if !slot.Is(memory.Keyed) || change.Block == nil || !change.Was.Now.Present() {
		return false
	}
	name, _, _ := strings.Cut(change.Block.Text, ": ")
	return strings.HasSuffix(strings.ToLower(name), "id")
}

func (s *Survey) keyedValue(k int) string { return page.KeyedValue(s.Changes[k].Block.Text) }

// areAllNew reports whether the slots have distinct values, and none that one of them had.
func (s *Survey) areAllNew(slots []int) bool {
	seen := map[uint64]bool{}
	for _, k := range slots {
		seen[s.Changes[k].Was.Now.Hash] = true
	}
	for _, k := range slots {
		hash := s.Slots[k].Now.Hash
		if seen[hash] {
			return false
		}
		seen[hash] = true
	}
	return true
}

func (s *Survey) areOwnIDs(slots []int) bool {
	return !slices.ContainsFunc(slots, func(k int) bool { return !s.IsIDOf(k, s.keyedValue(k)) })
}

// areSerial reports whether the slots hold whole numbers that follow each other.
// Records that have just come may have taken up to half of the run.
func (s *Survey) areSerial(slots []int) bool {
	numbers := make([]uint64, len(slots))
	for i, k := range slots {
		number, err := strconv.ParseUint(s.keyedValue(k), 10, 64)
		if err != nil {
			return false
		}
		numbers[i] = number
	}
	return slices.Max(numbers)-slices.Min(numbers) < 2*uint64(len(numbers))
}
