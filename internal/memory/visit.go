package memory

import (
	"time"

	"github.com/cif/cif/internal/reason"
)

// Config holds the caller's choices.
type Config struct {
	Off reason.Set
	// Surplus is how far a score may rise above that which mutes, and so bounds how
	// long a mute outlasts its cause.
	Surplus int
	// Memory is the number of still visits after which a history is forgotten.
	Memory int32
}

// NewConfig scales learning to a window of so many visits. Variants stay muted
// for at most four fifths of it, and are remembered for two.
func NewConfig(off reason.Set, window int) Config {
	return Config{Off: off, Surplus: window * 4 / 5, Memory: int32(2 * window)}
}

// A Visit is the occasion on which evidence is gathered and asked for.
type Visit struct {
	// Rereads says that the capture has the bytes of the last, which an earlier release read.
	Rereads bool
	*Config
	Scoring
	Evidence Table
	// Number counts the visits from 1. A repeat has that of the visit before.
	Number int32
	// At is the time of the capture, and Last that of the one before. Either may be zero.
	At, Last time.Time
	// Repeat marks a fetch made right after the last one.
	Repeat bool
	// Review says that the capture is one of this visit's, judged a second time.
	// It may then be older than the last.
	Review bool
	// Learns is off where a change is no evidence: in a feed, and in a review.
	Learns bool
	Page
}

// Page is what the page as a whole shows on a visit.
type Page struct {
	// Anchored says that some content has kept still. On a page where nothing
	// does, what changes is what the page is for.
	Anchored bool
	// NoveltyIsMinor says that the slots whose words keep being replaced are a
	// small part of the content.
	NoveltyIsMinor bool
	// FlipsWhole says that most of the page was replaced at once, while its
	// prices stayed, as when it comes in another language.
	FlipsWhole bool
	// AgesGrow says that several durations have grown by the time since the last visit.
	AgesGrow bool
}

// reversed returns the visit as if the last capture had come after this one.
func (v *Visit) reversed() *Visit {
	back := *v
	back.At, back.Last = v.Last, v.At
	return &back
}

// isBaseline reports whether the fetch belongs to the first visit, of which
// nothing is reported.
func (v *Visit) isBaseline() bool { return v.Number == 1 }
