// Package reason names the rules that may silence a difference.
package reason

import "slices"

// A Reason is one rule. The zero Reason is none: the difference is news.
type Reason uint8

// The rules. Those up to LastForm know noise by its form.
const (
	None Reason = iota
	Pattern
	Clock
	Countdown
	Counter
	GenerationTime
	RequestID
	Visitor
	PriceFormat
	Currency
	Cyclic
	Chaotic
	Order
	Reflow
	Chrome
	Selector
	Target
	Feedback
	Dropped
	BelowThreshold
	Hidden
	Mattered // silences nothing: it names a wish among the mutes
	Upgrade

	LastForm = Visitor
)

var names = [...]string{
	"", "pattern", "clock", "countdown", "counter", "generation_time", "request_id", "visitor", "price_format",
	"currency", "cyclic", "chaotic", "order", "reflow", "chrome", "selector", "target", "feedback", "dropped",
	"below_threshold", "hidden", "mattered", "upgrade",
}

func (r Reason) String() string { return names[r] }

// Parse returns the rule of that name, or None.
func Parse(name string) Reason { return Reason(max(slices.Index(names[:], name), 0)) }

// A Set is a set of rules.
type Set uint32

// Judgements are the rules that rest on cif's own judgement, and so can be
// switched off one by one. The others follow from the caller's options.
const Judgements Set = 1<<(Reflow+1) - 1<<Clock

// Has reports whether r is in the set.
func (s Set) Has(r Reason) bool { return s&(1<<r) != 0 }

// With returns the set with r in it.
func (s Set) With(r Reason) Set { return s | 1<<r }
