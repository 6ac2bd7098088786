package history

// An Order is what a slot knows about the order of the list that it is in.
type Order struct {
	at     int32 // the last visit at which the list was reordered
	streak uint8
	// Told says that the caller has called this order noise.
	Told bool
	// Pending says that the slot moved, and the caller has not been told.
	Pending bool
}

// shuffledAfter is the number of reorderings running that mute an order.
const shuffledAfter = 2

// Muted reports whether a move is noise.
func (o *Order) Muted() bool { return o.Told || o.streak >= shuffledAfter }

// Reordered notes that the list's order changed.
func (o *Order) Reordered(v *Visit) {
	switch {
	case v.Repeat:
		o.streak, o.at, o.Pending = shuffledAfter, v.Number, false
	case o.at != v.Number || o.streak == 0:
		o.streak, o.at = min(o.streak+1, shuffledAfter), v.Number
	}
}

// Calm forgets reorderings that did not go on.
func (o *Order) Calm(v *Visit) {
	if still := v.Number - o.at; still > v.CalmAfter || still > 1 && o.streak < shuffledAfter {
		o.streak, o.at = 0, 0
	}
}
