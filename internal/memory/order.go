package memory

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

// A Disorder says how much an order changed. Its value is the evidence that it gives.
type Disorder int

// The degrees of disorder.
const (
	// Nudged is any change in a numbered list, whose order is its content.
	Nudged Disorder = 0
	// Swapped is one entry going past its neighbour. A ranking has that all the
	// time, while a list that is drawn by chance hardly ever does.
	Swapped Disorder = 1
	// Shifted is one entry going elsewhere.
	Shifted Disorder = 2
	// Shuffled is several doing so. Two visits running mute.
	Shuffled Disorder = 4
)

// Reordered notes that the order changed.
func (o *Order) Reordered(d Disorder, v *Visit) {
	if o.Unmuted {
		return
	}
	if v.Repeat {
		o.Change(&Flips, v)
	} else {
		isFirst := !o.Seen()
		o.Add(int(d), &Flips, v)
		if isFirst { // it takes two visits, however young the page
			o.Limit(MuteFrom-1, &Flips, v)
		}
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

// IsWished reports whether the caller has said that the order matters.
func (o *Order) IsWished() bool { return o.Unmuted && o.Key != 0 }

// Share gives a block that has joined a run what the run has learned.
func (o *Order) Share(run Order) {
	run.Pending = o.Pending
	*o = run
}
