// Package noise knows the forms of text that are noise whenever they appear:
// ages, countdowns, counters, traces of the request, and greetings.
//
// Each rule asks for context, since the same words in a sentence are content:
// "we keep logs from 30 days ago", "up to 500 views".
package noise

import (
	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/value"
)

// A rule is one form of noise.
type rule struct {
	name   string
	reason reason.Reason
	// needs spares most cells the rule: it is tried if a phrase of these may start in the cell.
	needs lexicon.Class
	// opens spares most terms the rule: it is tried at a number, and where a phrase of these may start.
	opens lexicon.Class
	// match returns the end of the noise that starts at term i, or 0 if none does.
	match func(c *value.Cell, i int) (end int)
}

// What the noise of a rule may open with, besides a number.
const (
	numberOnly lexicon.Class = 0
	ageOpeners               = lexicon.AgoBefore | lexicon.About | lexicon.Some | lexicon.Age
)

// AnyTerm is for noise that follows a caption, and may open with anything.
const AnyTerm = ^numberOnly

const tallyRule = "tally"

// rules are tried in order.
var rules = [...]rule{
	{"age", reason.Clock, lexicon.AgoBefore | lexicon.AgoAfter | lexicon.Age, ageOpeners, age},
	{"recently", reason.Clock, lexicon.Lately | lexicon.Age, lexicon.Lately | lexicon.Age, recently},
	{"countdown", reason.Countdown, lexicon.UntilBefore | lexicon.UntilAfter | lexicon.Expires, lexicon.Some, countdown},
	{"timer", reason.Countdown, lexicon.Unit, lexicon.Some, timer},
	{tallyRule, reason.Counter, lexicon.Counter, lexicon.Counter, tally},
	{"audience", reason.Counter, lexicon.Audience | lexicon.AudienceBefore, numberOnly, audience},
	{"crowd", reason.Counter, lexicon.Attending, numberOnly, crowd},
	{"popularity", reason.Counter, lexicon.Popularity, lexicon.Popularity, popularity},
	{"time taken", reason.GenerationTime, lexicon.Made | lexicon.Timing | lexicon.TimingKey, numberOnly, timeTaken},
	{"time made", reason.GenerationTime, lexicon.Made, value.StampOpeners, timeMade},
	{"request id", reason.RequestID, lexicon.Request, AnyTerm, requestID},
	{"greeting", reason.Visitor, lexicon.Greeting, lexicon.Greeting, greeting},
	{"cart count", reason.Visitor, lexicon.Cart, AnyTerm, cartCount},
}

// Openers returns what noise in the cell may open with, besides a number, or
// AnyTerm. A caller need not ask [At] about other terms.
func Openers(c *value.Cell) (openers lexicon.Class) {
	for k := range rules {
		r := &rules[k]
		if r.opens == AnyTerm && c.Has(r.needs) || r.opens != AnyTerm && c.Starts(r.needs) {
			openers |= r.opens
		}
	}
	return openers
}

func (r *rule) mayMatch(c *value.Cell, i int) bool {
	return c.Starts(r.needs) && (r.opens == AnyTerm || c.Opens(i, r.opens))
}

// A Match is noise in a cell.
type Match struct {
	// Rule is the name of the rule that found it.
	Rule   string
	Reason reason.Reason
	// Quota is the number in a counter if that is round, and so may be an
	// allowance on a price list ("5,000 views") and no count at all.
	Quota uint32
	// Span is that of an age or a countdown, if it states one.
	Span Span
}

// At returns the noise that starts at term i and the position after it, or 0
// if none starts there. It skips the rules whose reason is in off.
func At(c *value.Cell, i int, off reason.Set) (m Match, end int) {
	for k := range rules {
		r := &rules[k]
		if !r.mayMatch(c, i) || off.Has(r.reason) {
			continue
		}
		end = r.match(c, i)
		if end == 0 {
			continue
		}
		m = Match{Rule: r.name, Reason: r.reason}
		switch r.reason {
		case reason.Counter:
			m.Quota = quota(c, i, end)
		case reason.Clock:
			m.Span = spanOfAge(c, i, end)
		case reason.Countdown:
			d, _ := c.Duration(i)
			m.Span = Span{Lead: d.Seconds, Step: d.Step}
		default:
		}
		return m, end
	}
	return Match{}, 0
}
