package markup

import "sync"

// A supply hands out zero values from batches, which costs less than to
// allocate each.
type supply[E any] struct {
	pool  *sync.Pool // of batches
	used  []*[batchSize]E
	spare []E
}

const (
	batchSize = 128
	// mostBatchesKept keeps one huge page from pinning its memory.
	mostBatchesKept = 512
)

func (s *supply[E]) take(n int) []E {
	if n > batchSize {
		return make([]E, n)
	}
	if len(s.spare) < n {
		batch, ok := s.pool.Get().(*[batchSize]E)
		if !ok {
			batch = new([batchSize]E)
		}
		s.used, s.spare = append(s.used, batch), batch[:]
	}
	taken := s.spare[:n:n]
	s.spare = s.spare[n:]
	return taken
}

// release takes back all that was handed out.
func (s *supply[E]) release() {
	for _, batch := range s.used[:min(len(s.used), mostBatchesKept)] {
		clear(batch[:])
		s.pool.Put(batch)
	}
}
