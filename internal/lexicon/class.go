package lexicon

// A Class is a set of phrases that are matched token by token. One phrase may
// be in several, and a Class with several bits is their union.
type Class uint64

// The classes.
const (
	// Units of time.

	Second   Class = 1 << iota // seconds and less
	Unit                       // minutes to weeks
	LongUnit                   // months and years

	// Words around an age or a date.

	AgoBefore // "vor" 3 Stunden
	AgoAfter  // 3 hours "ago"
	Some      // "an" hour, "a few" days
	About     // "over" 3 hours
	Lately    // "just now", "yesterday"
	Byline    // "posted", "updated"
	Now       // "time", "clock"
	Appointed // "deadline", "opens"

	// Words around the traces of a request.

	Made      // "generated", "server time"
	Timing    // "load time"
	TimingKey // "took", as a key in data
	Request   // "request id"

	// Words around a countdown.

	UntilBefore // "ends in"
	Expires     // "expires in", which may also state a fixed term
	UntilAfter  // "left"

	// Words around a count.

	Counter        // "views"
	Audience       // 14 "people are viewing"
	AudienceBefore // "viewed" 14 times
	Magnitude      // 1.2"K"
	Allowance      // "up to", "per"

	// Words that speak to the visitor.

	Greeting // "good morning"
	Guest    // "visitor"
	Cart     // "basket"

	// Words of an offer.

	Stock    // "sold out"
	Status   // "open", which is a state only at the end of a cell
	Currency // the value is its code

	// Parts of a date or a time.

	Month // the value is its number
	Weekday
	InDate      // between the parts of a date
	AfterDay    // 2"nd"
	BeforeTime  // between a date and its time
	AfterHour   // 8"h"07
	AfterMinute // 8時07"分"
	HalfDay     // the value is the hour at which it starts
	Zone
)

// AnyUnit is all units of time.
const AnyUnit = Second | Unit | LongUnit

// joinable are the classes whose phrases also match without their spaces, as
// in the key "requestId".
const joinable = Counter | Request | Timing | TimingKey | Made | Stock

// classNamed returns the class that has the name in the files of words.
func classNamed(name string) Class {
	return map[string]Class{
		"second": Second, "unit": Unit, "long-unit": LongUnit,
		"ago-before": AgoBefore, "ago-after": AgoAfter, "some": Some, "about": About, "lately": Lately, "byline": Byline, "now": Now, "appointed": Appointed,
		"made": Made, "timing": Timing, "timing-key": TimingKey, "request": Request,
		"until-before": UntilBefore, "expires": Expires, "until-after": UntilAfter,
		"counter": Counter, "audience": Audience, "audience-before": AudienceBefore, "magnitude": Magnitude, "allowance": Allowance,
		"greeting": Greeting, "guest": Guest, "cart": Cart,
		"stock": Stock, "status": Status, "currency": Currency,
		"month": Month, "weekday": Weekday, "in-date": InDate, "after-day": AfterDay, "before-time": BeforeTime, "after-hour": AfterHour, "after-minute": AfterMinute, "half-day": HalfDay, "zone": Zone,
	}[name]
}
