package match

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// A side is the records of one capture. Its slices go by a record's number, and
// 0 stands for the page outside all records.
type side struct {
	slots   []memory.Slot
	ids     []uint64
	records []memory.Record

	// content is a hash of all of a record's blocks. It is zero for a record that
	// has left the page, and is only remembered.
	content []uint64
	// targets is the sum of the hashes of all its links and images.
	targets []uint32
	// holder is the nearest record, of a record and those around it, that is not loose.
	holder []int32
	// children are the records directly in each holder, and own its slots.
	children index[int32]
	own      index[int]

	partners []int32
	// group is the record among whose blocks those of a record are matched.
	group []int32
}

func newSide(slots []memory.Slot, ids []uint64, records []memory.Record) *side {
	count := len(records) + 1
	s := &side{slots: slots, ids: ids, records: records, content: make([]uint64, count), targets: make([]uint32, count)}
	s.holder, s.partners = make([]int32, count), make([]int32, count)
	for r := int32(1); int(r) < count; r++ {
		s.holder[r] = r
		if record := s.record(r); record.Loose {
			s.holder[r] = s.holder[record.Parent]
		}
	}
	for i := range slots {
		if r := s.holder[slots[i].Record]; ids[i] != 0 {
			s.content[r] = form.Mix(s.content[r], ids[i])
			s.targets[r] += slots[i].Now.Target
		}
	}
	for r := int32(count - 1); r > 0; r-- {
		if parent := s.parent(r); s.content[r] != 0 {
			s.content[parent] = form.Mix(s.content[parent], s.content[r])
			s.targets[parent] += s.targets[r]
		}
	}
	s.children = newIndex(count, count, func(r int32) int32 {
		if r == 0 || s.holder[r] != r {
			return None
		}
		return s.parent(r)
	})
	s.own = newIndex(count, len(slots), func(i int) int32 { return s.holder[slots[i].Record] })
	return s
}

func (s *side) record(r int32) *memory.Record { return &s.records[r-1] }

func (s *side) parent(r int32) int32 { return s.holder[s.record(r).Parent] }

// unpaired returns those of some records that have no partner.
func (s *side) unpaired(records []int32) (left []int32) {
	for _, r := range records {
		if s.partners[r] == 0 {
			left = append(left, r)
		}
	}
	return left
}

// namingSlot returns the slot by which a person would know a record, or None.
func (s *side) namingSlot(r int32) int {
	first := None
	for _, i := range s.own.of(r) {
		switch {
		case s.ids[i] == 0:
		case s.slots[i].Is(memory.Title):
			return i
		case first == None:
			first = i
		}
	}
	return first
}

// groups returns the slots of each group.
func (s *side) groups() index[int] {
	return newIndex(len(s.group), len(s.slots), func(i int) int32 { return s.group[s.slots[i].Record] })
}

// mayCross reports whether slot i is outside all records or, if that is not
// asked for, in one that has a partner.
func (s *side) mayCross(i int, outside bool) bool {
	group := s.group[s.slots[i].Record]
	if outside {
		return group == 0
	}
	return s.partners[group] != 0
}

// An index lists the members of each of several sets, in their order.
type index[T int | int32] struct {
	members []T
	ends    []int32
}

// newIndex sorts the members below count into sets. One whose set is None is left out.
func newIndex[T int | int32](sets, count int, setOf func(T) int32) index[T] {
	x := index[T]{members: make([]T, count), ends: make([]int32, sets+1)}
	for m := T(0); int(m) < count; m++ {
		if set := setOf(m); set != None {
			x.ends[set+1]++
		}
	}
	for set := range sets {
		x.ends[set+1] += x.ends[set]
	}
	// Each set's entry now holds its start, and moves on to its end as it is filled.
	for m := T(0); int(m) < count; m++ {
		if set := setOf(m); set != None {
			x.members[x.ends[set]] = m
			x.ends[set]++
		}
	}
	return x
}

func (x *index[T]) of(set int32) []T {
	if set == 0 {
		return x.members[:x.ends[0]]
	}
	return x.members[x.ends[set-1]:x.ends[set]]
}
