package match

// A Presence says at which times a record has had blocks.
type Presence uint8

// The times.
const (
	InAccepted Presence = 1 << iota
	InLast
	InNow
)

// Came reports whether the record is there, and was not at another time.
func (p Presence) Came(since Presence) bool { return p&InNow != 0 && p&since == 0 }

// Went is the opposite of Came.
func (p Presence) Went(since Presence) bool { return p&InNow == 0 && p&since != 0 }

// Lasts reports whether the record is there, and was on the last capture.
func (p Presence) Lasts() bool { return p&InNow != 0 && p&InLast != 0 }

func (p *Page) findPresence() {
	p.Presence = make([]Presence, len(p.Records)+1)
	for k := range p.Slots {
		slot, was := &p.Slots[k], p.Changes[k].Was
		own := &p.Presence[slot.Record]
		if was.Accepted().Present() {
			*own |= InAccepted
		}
		if was.Now.Present() {
			*own |= InLast
		}
		if slot.Now.Present() {
			*own |= InNow
		}
	}
	for r := len(p.Records); r > 0; r-- {
		p.Presence[p.Records[r-1].Parent] |= p.Presence[r]
	}
}

// Wholes returns, for each record's number, the outermost record around it that
// came or went since the accepted version, or 0.
func (p *Page) Wholes() []int32 {
	wholes := make([]int32, len(p.Presence))
	for r := 1; r < len(wholes); r++ {
		wholes[r] = wholes[p.Records[r-1].Parent]
		if own := p.Presence[r]; wholes[r] == 0 && (own.Came(InAccepted) || own.Went(InAccepted)) {
			wholes[r] = int32(r)
		}
	}
	return wholes
}
