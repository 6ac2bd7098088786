package memory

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

// Reordered counts a change in the order of a run.
func (v *Visit) Reordered(run uint32, d Disorder) {
	topic := RunTopic(run)
	isFirst := !v.Seen(topic)
	v.observe(topic, int(d))
	if isFirst && !v.Repeat { // it takes two visits, however young the page
		v.KeepUnmuted(topic)
	}
}

// tellOrder gives the run that a slot is in the caller's word. If it is in none, the
// blocks of its section become one.
func (k *Knowledge) tellOrder(at int, w wish) {
	own := &k.Slots[at]
	if own.Run == 0 {
		run, section := ^own.ID, own.Section
		for i := range k.Slots {
			if s := &k.Slots[i]; s.Section == section && s.Run == 0 {
				s.Run = run
			}
		}
	}
	k.Evidence[RunTopic(own.Run)] = Evidence{wish: w}
}
