package cif

import (
	"cmp"
	"slices"
	"time"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/pack"
)

// A ledger holds the statistics of a page's sections. It is immutable.
type ledger struct {
	observations int
	times        []int64 // of the last observations, in Unix milliseconds
	// records are the sections of the last capture in order, then the missing ones.
	records []record
}

// A digest is what the ledger needs of a section.
type digest struct {
	id      sectionID
	heading uint32 // a hash, or zero for none
	content
	watched bool
}

// content is a section's state. The zero content is its absence.
type content struct {
	hash uint64
	// outline covers its structure and how it begins. Only the section model sets it.
	outline uint32
}

type record struct {
	digest
	accepted content // for the section model
	observed int
	weight   float64
	runs     []stretch // shared between ledgers, and never changed in place
	pinned   bool
}

// A stretch is a state and the observation from which it held.
type stretch struct {
	hash uint64
	from int
}

// each calls f with the states of a record's window, and how long each held.
func (r *record) each(observations, window int, f func(hash uint64, from, end int)) {
	for i, s := range r.runs {
		end := observations
		if i+1 < len(r.runs) {
			end = r.runs[i+1].from
		}
		if from := max(s.from, observations-window); s.hash != 0 && from < end {
			f(s.hash, from, end)
		}
	}
}

// counts appends how often each state occurs in the window.
func (r *record) counts(counts []int, observations, window int) []int {
	hashes := make([]uint64, 0, 20)
	r.each(observations, window, func(hash uint64, from, end int) {
		i := slices.Index(hashes, hash)
		if i < 0 {
			i, hashes, counts = len(hashes), append(hashes, hash), append(counts, 0)
		}
		counts[i] += end - from
	})
	return counts
}

func (r *record) entropy(observations int, l *Learning) float64 {
	return entropy(r.counts(make([]int, 0, 20), observations, l.Window))
}

// last returns the sections of the last capture.
func (g *ledger) last() []digest {
	digests := make([]digest, 0, len(g.records))
	for i := range g.records {
		if r := &g.records[i]; r.hash != 0 {
			digests = append(digests, r.digest)
		}
	}
	return digests
}

// match finds each section's record: by its heading or text wherever it is,
// and else as the one of its type after the same neighbour.
func (g *ledger) match(digests []digest) []int {
	found, taken := make([]int, len(digests)), make([]bool, len(g.records))
	pending := 0
	for j, d := range digests {
		if found[j] = align.None; j < len(g.records) && g.records[j].heading == d.heading && g.records[j].hash == d.hash {
			found[j], taken[j] = j, true
		} else {
			pending++
		}
	}
	byText := func(d *digest) uint64 { return d.hash }
	byHeading := func(d *digest) uint64 { return uint64(d.heading) }
	for _, key := range [...]func(*digest) uint64{byText, byHeading} {
		if pending == 0 {
			break
		}
		waiting := map[uint64][]int{}
		for i := range g.records {
			if k := key(&g.records[i].digest); !taken[i] && k != 0 {
				waiting[k] = append(waiting[k], i)
			}
		}
		for j := range digests {
			if k := key(&digests[j]); found[j] == align.None && len(waiting[k]) > 0 {
				found[j], waiting[k] = waiting[k][0], waiting[k][1:]
				taken[found[j]], pending = true, pending-1
			}
		}
	}
	next := 0
	for j, d := range digests {
		if found[j] == align.None && next < len(taken) && !taken[next] && g.records[next].id.Type().Main() == d.id.Type().Main() {
			found[j], taken[next] = next, true
		}
		if found[j] != align.None {
			next = found[j] + 1
		}
	}
	return found
}

// observe returns the ledger after one more capture.
func (g *ledger) observe(digests []digest, found []int, at time.Time, l *Learning, accept bool) ledger {
	next := ledger{observations: g.observations + 1, records: make([]record, 0, len(digests))}
	kept := g.times[max(len(g.times)+1-l.Window, 0):]
	next.times = append(append(make([]int64, 0, len(kept)+1), kept...), at.UnixMilli())
	taken := make([]bool, len(g.records))
	for j, d := range digests {
		r := record{weight: 1}
		if i := found[j]; i != align.None {
			r, taken[i] = g.records[i], true
		}
		changed := r.observed > 0 && r.hash != d.hash
		r.enter(d, g.observations, l.Window)
		r.observed++
		r.weight = l.weigh(r.weight, r.counts(make([]int, 0, 20), next.observations, l.Window), changed)
		next.records = append(next.records, r)
	}
	for i, r := range g.records {
		if taken[i] {
			continue
		}
		r.enter(digest{id: r.id, heading: r.heading, watched: r.watched}, g.observations, l.Window)
		recent := next.observations-r.runs[len(r.runs)-1].from <= l.Window && len(next.records) < 2*len(digests)+8
		if r.pinned || r.weight >= keepWeight && (recent || r.accepted.hash != 0) {
			next.records = append(next.records, r)
		}
	}
	for i := 0; accept && i < len(next.records); i++ {
		next.records[i].accepted = next.records[i].content
	}
	return next
}

// enter makes d the record's state from the given observation on.
func (r *record) enter(d digest, observation, window int) {
	for len(r.runs) > 1 && r.runs[1].from <= observation+1-window {
		r.runs = r.runs[1:]
	}
	if len(r.runs) == 0 || r.hash != d.hash {
		r.runs = append(slices.Clip(r.runs), stretch{d.hash, observation})
	}
	r.digest = d
}

// A field past maxFieldBytes keeps so many sections, with so many entries each.
const (
	maxFieldBytes  = 900_000
	trimmedRecords = 50
	trimmedEntries = 10
)

// trim drops the statistics of the lightest sections if the field is too large.
// What the section model has accepted, and what the caller has pinned, stays.
func (g *ledger) trim(slots int) {
	const perSlot, perRecord, perRun = 18, 24, 13 // bytes of JSON
	size := slots * perSlot
	for i := range g.records {
		size += perRecord + perRun*len(g.records[i].runs)
	}
	if size <= maxFieldBytes {
		return
	}
	rank := make([]*record, len(g.records))
	for i := range rank {
		rank[i] = &g.records[i]
	}
	slices.SortStableFunc(rank, func(a, b *record) int { return cmp.Compare(b.weight, a.weight) })
	for n, r := range rank {
		entries := trimmedEntries
		if n >= trimmedRecords {
			entries, r.observed = 1, 0
		}
		first := g.observations - entries
		r.enter(r.digest, g.observations-1, entries)
		if r.runs[0].from < first {
			r.runs = append([]stretch{{r.runs[0].hash, first}}, r.runs[1:]...)
		}
	}
}

func (g *ledger) code(c *pack.Codec) {
	pack.Int(c, &g.observations)
	c.Require(g.observations >= 0)
	var previous int64
	pack.Slice(c, &g.times, func(t *int64) {
		delta := *t - previous
		if pack.Int(c, &delta); c.Reading() {
			*t = previous + delta
		}
		previous = *t
	})
	pack.Slice(c, &g.records, func(r *record) { r.code(c, g.observations) })
}

func (r *record) code(c *pack.Codec, observations int) {
	titled, full, outlined := r.heading != 0, r.weight == 1, r.outline != 0 || r.accepted.hash != 0
	c.Flags(&titled, &full, &outlined, &r.watched, &r.pinned)
	pack.Int(c, &r.id)
	pack.Int(c, &r.observed)
	if titled {
		pack.Hash(c, &r.heading, 4)
	}
	if !full {
		c.Float(&r.weight)
	} else if c.Reading() {
		r.weight = 1
	}
	if outlined {
		pack.Hash(c, &r.outline, 4)
		pack.Hash(c, &r.accepted.hash, 8)
		pack.Hash(c, &r.accepted.outline, 4)
	}
	pack.Slice(c, &r.runs, func(s *stretch) {
		pack.Hash(c, &s.hash, 8)
		age := observations - s.from
		if pack.Int(c, &age); c.Reading() {
			s.from, r.hash = observations-age, s.hash
		}
		c.Require(0 < age && age <= observations)
	})
	c.Require(len(r.runs) > 0 && minWeight <= r.weight && r.weight <= 1)
}
