package monitor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cif/cif/internal/detect"
)

// A request that may do something on the server is sent once a check. Such a
// target has no refetches, takes its screenshot with its page, and changes its
// source from one check to the next.

var errNoRepeat = errors.New("cif: the request cannot be sent again in this check")

// An answer is what one request brought.
type answer struct {
	Capture detect.Capture
	err     error
}

// mustReuseAnswer reports whether the check has made its request, and can make no other.
func (c *Examination) mustReuseAnswer(ctx context.Context) bool {
	return c.firstAnswer != nil && (!c.Repeatable || ctx.Err() != nil)
}

// isOvertaken reports whether a check that lost a race is left with a capture
// older than the winner's. To judge that would report the page's way back.
func (c *Examination) isOvertaken(ctx context.Context, s detect.State) bool {
	if !c.mustReuseAnswer(ctx) || !s.HasBaseline() {
		return false
	}
	at := c.firstAnswer.Capture.Time
	return !at.IsZero() && at.Before(s.Known.Sections.LastTime())
}

// unmuteWords undoes the mutes behind the entries that hold new words, and reports
// whether there were any. Only a refetch can tell a random quotation from a notice
// that is new on each check. An id or a figure stays muted.
func unmuteWords(s detect.State, ignored []detect.Ignored) (next detect.State, found bool) {
	for _, i := range ignored {
		if i.Reason != detect.ReasonChaotic || slices.Equal(plainWords(i.Before), plainWords(i.After)) {
			continue
		}
		if known, was := s.Known.Unmute(detect.ParseKey(i.Key)); was { // several entries may share a mute
			s.Known, found = known, true
		}
	}
	return s, found
}

// plainWords returns the words of a text that have no digit.
func plainWords(text string) []string {
	return slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.ContainsAny(word, "0123456789") })
}
