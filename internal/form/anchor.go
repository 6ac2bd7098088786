package form

import (
	"time"

	"github.com/cif/cif/internal/noise"
	"github.com/cif/cif/internal/value"
)

// An Anchor is the moment to which an age or a countdown points. All is in minutes.
// The zero Anchor is none.
type Anchor struct {
	// At is the moment, and Lead how far it lay ahead of the visit; an age's is negative.
	At, Lead int32
	// Unit is the step in which the page counts.
	Unit int32
	// Since is the first of the visits running on which it pointed there.
	Since int32
}

const (
	// AgeLag is how many minutes a cache may hold a page with its ages.
	AgeLag = 20
	// leastLeap is more than rounding and time zones shift an age.
	leastLeap = 2 * minutesPerDay
)

func anchorOf(span noise.Span, visit time.Time) Anchor {
	if visit.IsZero() || span.Step == 0 || max(span.Lead, -span.Lead) > longestAge {
		return Anchor{}
	}
	now, lead := unixMinutes(visit), int32(span.Lead/value.Minute)
	return Anchor{At: now + lead, Lead: lead, Unit: int32(span.Step / value.Minute), Since: now}
}

// continues reports whether a points where old did.
func (a Anchor) continues(old Anchor) bool {
	return a.Since != 0 && old.Since != 0 && distance(a.At, old.At) <= max(a.Unit, old.Unit)+AgeLag
}

// LeapsFrom reports whether old pointed to one moment on several visits up to the last,
// and a points days away from it. An age that is always recent never leaps.
func (a Anchor) LeapsFrom(old Anchor, lastVisit time.Time) bool {
	wasSteady := old.Since != 0 && old.Since < unixMinutes(lastVisit)-AgeLag
	slack := max(a.Unit, old.Unit) + leastLeap
	return wasSteady && a.Since != 0 && distance(a.At, old.At) > slack && distance(a.Lead, old.Lead) > slack
}

func distance(a, b int32) int32 { return max(a-b, b-a) }
