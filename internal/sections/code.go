package sections

import "github.com/cif/cif/internal/pack"

// Code writes or reads the table. All format versions store it alike.
func (t *Table) Code(c *pack.Codec) {
	pack.Int(c, &t.observations)
	c.Require(t.observations >= 0)
	var previous int64
	pack.Slice(c, &t.times, func(at *int64) {
		delta := *at - previous
		pack.Int(c, &delta)
		if c.Reading() {
			*at = previous + delta
		}
		previous = *at
	})
	pack.Slice(c, &t.entries, func(e *entry) { e.code(c, t.observations) })
}

func (e *entry) code(c *pack.Codec, observations int) {
	titled := e.heading != 0
	fullWeight := e.weight == 1
	outlined := e.outline != 0 || e.accepted.hash != 0
	c.Flags(&titled, &fullWeight, &outlined, &e.Watched, &e.pinned)
	pack.Int(c, &e.ID)
	pack.Int(c, &e.observed)
	if titled {
		pack.Hash(c, &e.heading, 4)
	}
	if !fullWeight {
		c.Float(&e.weight)
	} else if c.Reading() {
		e.weight = 1
	}
	if outlined {
		pack.Hash(c, &e.outline, 4)
		pack.Hash(c, &e.accepted.hash, 8)
		pack.Hash(c, &e.accepted.outline, 4)
	}
	pack.Slice(c, &e.runs, func(r *run) {
		pack.Hash(c, &r.hash, 8)
		age := observations - r.from
		pack.Int(c, &age)
		if c.Reading() {
			r.from, e.hash = observations-age, r.hash
		}
		c.Require(0 < age && age <= observations)
	})
	c.Require(len(e.runs) > 0 && minWeight <= e.weight && e.weight <= 1)
}
