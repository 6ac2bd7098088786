package align

import "math/bits"

// An Index finds the first position of a hash in a sequence. Its keys are
// hashes already, which makes it several times as fast as a map.
type Index struct {
	items []uint64
	table []int32 // 1 + position, by open addressing
	shift int
}

// NewIndex indexes items, which must not change while it is used.
func NewIndex(items []uint64) Index {
	width := bits.Len(uint(len(items))) + 1
	x := Index{items: items, table: make([]int32, 1<<width), shift: 64 - width}
	for i, h := range items {
		if cell := x.cell(h); *cell == 0 {
			*cell = int32(i + 1)
		}
	}
	return x
}

// Find returns the first position of h, or None.
func (x *Index) Find(h uint64) int { return int(*x.cell(h)) - 1 }

func (x *Index) cell(h uint64) *int32 {
	for at := int(h * 0x9e3779b97f4a7c15 >> x.shift); ; at = (at + 1) & (len(x.table) - 1) {
		if cell := &x.table[at]; *cell == 0 || x.items[*cell-1] == h {
			return cell
		}
	}
}
