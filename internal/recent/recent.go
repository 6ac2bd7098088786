// Package recent remembers the last so many hashes, to tell a repeat from news.
package recent

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/pack"
)

// Limit is the usual number of hashes to remember.
const Limit = 1000

// A Set holds hashes in the order of their arrival. The zero Set is empty.
type Set struct {
	order []uint64
	has   map[uint64]bool
}

// Has reports whether the set holds a hash.
func (s *Set) Has(hash uint64) bool { return s.has[hash] }

// Add puts in a hash, forgets the oldest past limit, and reports if it was new.
func (s *Set) Add(hash uint64, limit int) bool {
	if s.has[hash] {
		return false
	}
	if s.has == nil {
		s.has = map[uint64]bool{}
	}
	s.has[hash], s.order = true, append(s.order, hash)
	for len(s.order) > limit {
		delete(s.has, s.order[0])
		s.order = s.order[1:]
	}
	return true
}

// Clone returns a set that shares nothing with s.
func (s *Set) Clone() Set { return Set{slices.Clone(s.order), maps.Clone(s.has)} }

// Code writes or reads the set.
func (s *Set) Code(c *pack.Codec) {
	order := s.order
	pack.Slice(c, &order, func(hash *uint64) { pack.Hash(c, hash, 8) })
	if c.Reading() {
		for _, hash := range order {
			s.Add(hash, len(order))
		}
	}
}
