package lexicon

// A Class is a set of phrases that are matched token by token. One phrase may
// be in several, and a Class with several bits is their union.
type Class uint64

// The classes.
const (
	// Words around an age or a date.

	AgoBefore Class = 1 << iota // "vor" 3 Stunden
	AgoAfter                    // 3 hours "ago"
	Some                        // "an" hour, "a few" days
	About                       // "over" 3 hours
	Lately                      // "just now", "yesterday"
	Byline                      // "posted", "updated"
	Now                         // "time", "clock"
	Appointed                   // "deadline", "opens"

	// Words around the traces of a request.

	Made      // "generated", "server time"
	Timing    // "load time"
	TimingKey // "took", as a key in data
	Request   // "request id"

	// Words around a countdown.

	UntilBefore // "ends in"; the value "any" marks one that fits goods too
	Expires     // "expires in", which may also state a fixed term
	UntilAfter  // "left"

	// Words around a count.

	Counter        // "views"
	Audience       // 14 "people are viewing"
	AudienceBefore // "viewed" 14 times
	Magnitude      // 1.2"K"
	Allowance      // "up to"; the value "rate" marks one that leaves no doubt, as "per" does

	// Words that speak to the visitor.

	Greeting // "good morning"
	Guest    // "visitor"
	Cart     // "basket"

	// States. The values "in", "out" and "pre" tell of goods.

	Stock  // "sold out"
	Status // "open", which is a state only at the end of a cell

	// Lengths of time. The value is the unit, from "milli" to "year".

	Unit // 3 "hours"
	Age  // "3 hours ago", whole

	// Parts of a date or a time.

	Month // the value is its number, after "p" in the Persian calendar; with none, the phrase holds it
	Weekday
	InDate        // between the parts of a date
	AfterDay      // 2"nd"
	BeforeTime    // between a date and its time
	ClockUnit     // 8"時"07"分"; the value is the unit
	HalfDay       // 3:07 "pm"; the value is the hour at which it starts
	HalfDayBefore // "下午"3:07
	Zone          // the value, if any, is its minutes ahead of UTC

	// Money. The value is an ISO code, and a shared sign has the likeliest first.

	Currency     // a sign, in any letter case
	CurrencyCode // a sign or code that needs its capitals
	CurrencyName // 12 "euros"
	CurrencyWord // a code that is also a word, as "TOP" is; no value
	CurrencyKey  // a sign that stored states know by its own spelling

	// CurrencyEnd holds the last token of each currency. No file names it.
	CurrencyEnd

	// Words of an offer.

	Negation // "not" in stock

	// Who else is here.

	People     // 9 "shoppers"
	Attending  // "are looking at", "have bought"
	Popularity // "12 sold", "seen 80 times", whole

	// A language's way of writing; see Habit.

	habit
)

// TermClasses are the classes up to Status. Their phrases divide a text into
// terms, whatever its language. The phrases of the others are looked for only
// where a reader expects one, so they may overlap and be as many as need be.
const TermClasses = Status<<1 - 1

// AnyCurrency is all ways to name a currency.
const AnyCurrency = Currency | CurrencyCode | CurrencyName

// joinable are the classes whose phrases also match without their spaces, as
// in the key "requestId".
const joinable = Counter | Request | Timing | TimingKey | Made | Stock

// classNames gives the class of each name in the files of words.
func classNames() map[string]Class {
	return map[string]Class{
		"ago-before": AgoBefore, "ago-after": AgoAfter, "some": Some, "about": About,
		"lately": Lately, "byline": Byline, "now": Now, "appointed": Appointed,
		"made": Made, "timing": Timing, "timing-key": TimingKey, "request": Request,
		"until-before": UntilBefore, "expires": Expires, "until-after": UntilAfter,
		"counter": Counter, "audience": Audience, "audience-before": AudienceBefore, "magnitude": Magnitude,
		"allowance": Allowance,
		"greeting":  Greeting, "guest": Guest, "cart": Cart,
		"stock": Stock, "status": Status,
		"unit": Unit, "age": Age,
		"month": Month, "weekday": Weekday, "in-date": InDate, "after-day": AfterDay,
		"before-time": BeforeTime, "clock-unit": ClockUnit, "half-day": HalfDay, "half-day-before": HalfDayBefore,
		"zone":     Zone,
		"currency": Currency, "currency-code": CurrencyCode, "currency-name": CurrencyName, "currency-word": CurrencyWord,
		"currency-key": CurrencyKey,
		"negation":     Negation,
		"people":       People, "attending": Attending, "popularity": Popularity,
		"habit": habit,
	}
}
