package form

import "math"

// A sketch holds the least hash of a block's words under each of several hash
// functions. States store its sum, so the functions must not change.
type sketch [SketchLanes]uint64

var emptySketch = func() (s sketch) {
	for lane := range s {
		s[lane] = math.MaxUint64
	}
	return s
}()

// add enters the hash of a word, mixed anew for each lane.
func (s *sketch) add(hash uint64) {
	for lane := range s {
		hash = hash*0x9e3779b97f4a7c15 + 0x632be59bd9b4e019
		hash ^= hash >> 29
		s[lane] = min(s[lane], hash)
	}
}

// sum packs four bits of each lane.
func (s *sketch) sum() (sum uint32) {
	for _, least := range s {
		sum = sum<<4 | uint32(least>>20)&15
	}
	return sum
}
