package memory

import (
	"cmp"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// A Scope is a kind of thing that evidence is about. States store the numbers.
type Scope uint8

// The scopes.
const (
	OfToken Scope = iota // one figure, time or id of a slot
	OfSlot               // a slot, or a pool of slots that draw from the same texts
	OfField              // one field in all records of a list
	OfList               // a list, or a run of blocks that share an order
	OfArea               // a part of the screenshot
	scopes
)

// A Behaviour is a way in which noise varies. States store the numbers.
type Behaviour uint8

// The behaviours. The zero Behaviour is none.
const (
	TracksTime Behaviour = 1 + iota // it keeps pace with the visits
	Renews                          // it is new each time
	Grows                           // it is a count that goes up a little
	Flips                           // it goes back and forth between known states
	Reorders                        // its parts come in any order
	behaviours
)

// A Topic is a claim that can gather evidence: that one thing behaves in one way.
type Topic struct {
	Scope     Scope
	Behaviour Behaviour
	// Place names the slot, the list or the area, and Part the token or the field in it.
	Place, Part uint32
}

// A scale says what each observation adds to the score of a topic.
type scale struct {
	// start is the score of a thing that has not changed yet, and floor the least.
	start, floor int
	// changed and still are for a visit on which it changed, or kept still.
	changed, still int
	// differed is for back-to-back fetches that differ, and agreed for each that confirms a change.
	differed, agreed int
}

var (
	// A, B, A on a new page mutes, while episodes a few visits apart never do. One
	// pair of fetches that differ mutes at once, and two that agree undo that.
	flipping = scale{start: 4, floor: 0, changed: 2, still: -1, differed: 12, agreed: -6}
	// Three visits running mute. A new value that then holds is strong evidence
	// against, and it takes eight to make up for that. One pair of fetches that
	// differ is not enough, since an edit may have come between them.
	renewing = scale{start: 2, floor: -8, changed: 2, still: -8, differed: 4, agreed: -8}
	// Two visits show a time or a count that moves in many records, and a quiet night does not undo it.
	drifting = scale{changed: 4, still: -1, differed: 8}
	// Two steps show a time that tracks the visit. One alone may be a date that was put off by a day.
	pacing = scale{changed: 4, differed: 4}
)

// kinds holds all that can be learned: its scale, and the reason that its mute gives.
var kinds = [scopes][behaviours]struct {
	*scale
	reason reason.Reason
}{
	OfToken: {TracksTime: {&pacing, reason.Clock}, Renews: {&renewing, reason.Chaotic}, Flips: {&flipping, reason.Currency}},
	OfSlot:  {Flips: {&flipping, reason.Cyclic}, Renews: {&renewing, reason.Chaotic}, Reorders: {&flipping, reason.Order}},
	OfField: {TracksTime: {&drifting, reason.Clock}, Renews: {&renewing, reason.Chaotic}, Grows: {&drifting, reason.Counter}},
	OfList:  {Renews: {&renewing, reason.Chaotic}, Reorders: {&flipping, reason.Order}},
	OfArea:  {Flips: {&flipping, reason.None}, Renews: {&renewing, reason.None}},
}

func (t Topic) scale() *scale { return kinds[t.Scope][t.Behaviour].scale }

// Reason returns that for which the topic is muted.
func (t Topic) Reason() reason.Reason { return kinds[t.Scope][t.Behaviour].reason }

// ListTopic is the claim that a list's records are drawn anew for each request.
func ListTopic(list uint32) Topic { return Topic{Scope: OfList, Behaviour: Renews, Place: list} }

// RunTopic is the claim that a run of blocks comes in any order.
func RunTopic(run uint32) Topic { return Topic{Scope: OfList, Behaviour: Reorders, Place: run} }

// Key names the topic to the caller.
func (t Topic) Key() uint32 {
	switch {
	case t.Scope == OfField:
		return max(uint32(form.Mix(uint64(t.Place), uint64(t.Part)<<8|uint64(t.Behaviour))), 1)
	case t == ListTopic(t.Place):
		return max(uint32(form.Mix(uint64(t.Place), 0)), 1)
	}
	return t.Place
}

func compareTopics(a, b Topic) int {
	return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Behaviour, b.Behaviour), cmp.Compare(a.Part, b.Part))
}
