package cif

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// A request that may do something on the server is sent once a check. Such a
// target has no refetches, takes its screenshot with its page, and changes its
// source from one check to the next.

var errNoRepeat = errors.New("cif: the request cannot be sent again in this check")

// idempotentMethods are those of RFC 9110, section 9.2.2.
var idempotentMethods = []string{"GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"}

// isRepeatable reports whether asking for the page twice does no more than asking once.
func (t *Target) isRepeatable() bool {
	a := t.Access
	switch {
	case a == nil || t.Repeatable:
		return true
	case slices.ContainsFunc(a.Steps, maySubmit):
		return false
	case a.Method == "":
		return a.Body == ""
	}
	return slices.Contains(idempotentMethods, strings.ToUpper(a.Method))
}

// maySubmit reports whether a step may send a form. An optional click only clears
// something out of the way.
func maySubmit(s Step) bool { return s.Click != "" && !s.Optional }

// An answer is what one request brought.
type answer struct {
	capture Capture
	err     error
}

// mustReuseAnswer reports whether the check has made its request, and can make no other.
func (c *check) mustReuseAnswer(ctx context.Context) bool {
	return c.firstAnswer != nil && (!c.target.isRepeatable() || ctx.Err() != nil)
}

// isOvertaken reports whether a check that lost a race is left with a capture
// older than the winner's. To judge that would report the page's way back.
func (c *check) isOvertaken(ctx context.Context, s State) bool {
	if !c.mustReuseAnswer(ctx) || !s.hasBaseline() {
		return false
	}
	at := c.firstAnswer.capture.Time
	return !at.IsZero() && at.Before(s.known.Sections.LastTime())
}

// unmuteWords undoes the mutes behind the entries that hold new words, and reports
// whether there were any. Only a refetch can tell a random quotation from a notice
// that is new on each check. An id or a figure stays muted.
func unmuteWords(s State, ignored []Ignored) (next State, found bool) {
	for _, i := range ignored {
		if i.Reason != ReasonChaotic || slices.Equal(plainWords(i.Before), plainWords(i.After)) {
			continue
		}
		if known, was := s.known.Unmute(parseKey(i.Key)); was { // several entries may share a mute
			s.known, found = known, true
		}
	}
	return s, found
}

// plainWords returns the words of a text that have no digit.
func plainWords(text string) []string {
	return slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.ContainsAny(word, "0123456789") })
}
