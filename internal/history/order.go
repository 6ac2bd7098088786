package history

import "github.com/cif/cif/internal/reason"

// An Order is what a slot knows about the order of the run of blocks that it is in.
type Order struct {
	Evidence
	// Key names the run, once it has been reordered.
	Key uint32
	// Told says that the caller has called this order noise, and Unmuted that the
	// caller has undone its mute.
	Told, Unmuted bool
	// Pending says that the slot moved, and the caller has not been told.
	Pending bool
	// differed says that back-to-back fetches differed on the visit that the
	// evidence last counted.
	differed bool
}

// Reason returns that for which a move is ignored, or None.
func (o *Order) Reason(v *Visit) reason.Reason {
	switch {
	case o.Told:
		return reason.Feedback
	case o.Muted(&Flips, v):
		return reason.Order
	}
	return reason.None
}

// slightPoints is the evidence of a slight reordering. A ranking has those all
// the time, while a list that is drawn by chance hardly ever does.
const slightPoints = 1

// Reordered notes that the order changed.
func (o *Order) Reordered(slightly bool, v *Visit) {
	if o.Unmuted {
		return
	}
	if slightly && !v.Repeat {
		o.Add(slightPoints, &Flips, v)
	} else {
		o.Change(&Flips, v)
	}
	o.differed = v.Repeat
}

// Kept notes a capture that left the order as it was.
func (o *Order) Kept(v *Visit) {
	switch {
	case !o.Seen():
	case v.Repeat && v.Learns && !o.differed:
		o.Confirm(&Flips, v)
	case o.Score(&Flips, v) == Flips.Floor && v.Number > o.at:
		o.forget()
	}
}

// forget drops evidence that says no more than none would.
func (o *Order) forget() {
	o.Evidence, o.differed = Evidence{}, false
	if !o.Told {
		o.Key = 0
	}
}

// Unmute forgets what was learned or told of the order, and keeps more from being learned.
func (o *Order) Unmute() { *o = Order{Unmuted: true} }

// Share gives a block that has joined a run what the run has learned.
func (o *Order) Share(run Order) {
	run.Pending = o.Pending
	*o = run
}
