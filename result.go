package cif

import (
	"time"
)

// A Result is the verdict on one capture. Its JSON is stable: fields may be
// added, and none will go or change its meaning.
type Result struct {
	// Changed is the alert. When it is set, Diff or Visual shows why.
	Changed bool       `json:"changed"`
	Type    ResultType `json:"type"`
	// Importance is the highest of the edits', and is empty without a change.
	Importance Importance `json:"importance,omitempty"`
	// Headline says in one line what has changed, in 160 characters at most. It names the
	// most important edit and counts the rest, and is empty without a change.
	Headline string `json:"headline,omitempty"`
	// Fault says why a capture is unusable, and Detail adds a sentence if it can.
	Fault  Fault  `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Time is the capture's.
	Time time.Time `json:"time,omitzero"`

	// Offer is what the page's own product costs now, if the page is about one.
	// OfferBefore is set if that has changed. If only a variant has, both are that variant's.
	Offer       *Offer `json:"offer,omitempty"`
	OfferBefore *Offer `json:"offer_before,omitempty"`

	// Score, from 0 to 1, is the larger of the layers. It is measured against the
	// last accepted version, also while it is too small to alert.
	Score  float64     `json:"score"`
	Layers Layers      `json:"layers"`
	Blocks BlockCounts `json:"blocks"`
	Diff   Diff        `json:"diff"`
	// Edits is the diff in the page's order, uncapped, with sections and keys.
	Edits []Edit `json:"-"`
	// DiffEdits are those of Edits that Diff holds, and cut as they are there.
	DiffEdits []Edit `json:"edits,omitempty"`
	// Events are the new records of lists, and a feed's new items. They are in Diff.Added too.
	Events []Item `json:"events,omitempty"`
	// Visual is set if the screenshots differ by more than noise.
	Visual *PixelResult `json:"visual,omitempty"`

	// SectionsChanged holds the IDs of the sections with edits, and
	// EstimatedChangePercentage is their share of all sections.
	SectionsChanged           []string `json:"sections_changed"`
	EstimatedChangePercentage float64  `json:"estimated_change_percentage"`

	// ContentHash is the SHA-256 hash of all normalized text, and StableHash is
	// [Field.StableHash] after this capture. An unusable capture has neither.
	ContentHash string `json:"content_hash"`
	StableHash  string `json:"stable_hash"`

	// Ignored lists what differs from the last usable capture and is not
	// reported, and all edits that are still too small. IgnoredOmitted counts
	// the entries that did not fit in [Limits.MaxDiffBytes].
	Ignored        []Ignored `json:"ignored"`
	IgnoredOmitted int       `json:"ignored_omitted,omitempty"`
	// Muted lists what this capture began to mute. [State.Muted] lists all.
	Muted []Mute `json:"muted,omitempty"`

	// A [Monitor] sets the rest. CostUSD is Usage at the monitor's prices.
	CheckID   string  `json:"check_id,omitempty"`
	MonitorID string  `json:"monitor_id,omitempty"`
	Usage     Usage   `json:"usage,omitzero"`
	CostUSD   float64 `json:"cost_usd,omitempty"`
	Summary   string  `json:"summary,omitempty"`
	// FinalURL is the address that answered, after redirects and without credentials.
	FinalURL string `json:"final_url,omitempty"`
	// Duration is how long the check took to fetch and judge the page.
	Duration time.Duration `json:"duration_ns,omitempty"`
}

// A ResultType says what a capture turned out to be.
type ResultType string

// The types of result. The three kinds of change come with Changed set.
const (
	TypeInitial         ResultType = "initial"          // the baseline
	TypeUnchanged       ResultType = "unchanged"        // nothing to report
	TypeContentChange   ResultType = "content_change"   // blocks or pixels changed
	TypeStructureChange ResultType = "structure_change" // sections came, went or moved
	TypeRedesign        ResultType = "redesign"         // most stable text was replaced at once
	TypeUnusable        ResultType = "unusable"         // no version of the page; see Fault
	// TypeRebaselined is a new body under another selector, scope or source.
	// The diff is given, but may be due to that alone. A [Monitor] gives this type
	// only if the text is the same, or the old way of reading has found no change.
	TypeRebaselined ResultType = "rebaselined"
)

// A Fault is why a capture is unusable.
type Fault string

// The faults.
const (
	FaultStatus      Fault = "http_status"  // not a success
	FaultBotCheck    Fault = "bot_check"    // a challenge, a block page or a waiting room
	FaultSignIn      Fault = "sign_in"      // a sign-in form in place of the page
	FaultErrorPage   Fault = "error_page"   // an error or maintenance notice with status 200
	FaultEmpty       Fault = "empty"        // no text
	FaultScriptShell Fault = "script_shell" // only scripts would give it text, or a part is still loading
	FaultTruncated   Fault = "truncated"    // the download was cut off
	FaultCollapsed   Fault = "collapsed"    // nearly all is gone; the third time, that is a change
	FaultNoMatch     Fault = "no_match"     // the selector matches nothing
	FaultUnreadable  Fault = "unreadable"   // broken JSON or XML, or a selector that fails on it
	FaultCheckFailed Fault = "check_failed" // a [Monitor] got no capture that it could read
)

// Layers are the scores of the two ways to compare, each from 0 to 1.
type Layers struct {
	// DOM is the length of the added, removed and modified blocks over that of
	// the watched text.
	DOM float64 `json:"dom"`
	// Visual is the share of the screenshot that differs.
	Visual float64 `json:"visual"`
}

// BlockCounts counts edits by kind, those past the diff's cap included.
type BlockCounts struct {
	Added    int `json:"added"`
	Removed  int `json:"removed"`
	Modified int `json:"modified"`
	Moved    int `json:"moved"`
}

// An Ignored is a difference that was not reported. Before is empty for a block
// that came and After for one that went; for one that moved, or whose link
// changed, they are equal.
type Ignored struct {
	Reason Reason `json:"reason"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Section is the ID of the block's section.
	Section string `json:"section,omitempty"`
	// Key names the block's place, as an [Edit]'s does. If learning or feedback
	// is the reason, it is the key of a [Mute]. [Detector.Unmute] takes either.
	Key string `json:"key,omitempty"`
}

// A Reason is the rule by which a difference was ignored.
type Reason string

// The rules that rest on cif's own judgement. [Options.Disable] can switch off any
// but ReasonUpgrade.
const (
	ReasonClock          Reason = "clock"           // an age, or a date or time that tracks the visit
	ReasonCountdown      Reason = "countdown"       // the time left until something
	ReasonCounter        Reason = "counter"         // a count of views or comments
	ReasonGenerationTime Reason = "generation_time" // when or how fast the page was made
	ReasonRequestID      Reason = "request_id"      // a labelled id of the request or session
	ReasonVisitor        Reason = "visitor"         // a greeting or the count of a cart
	ReasonPriceFormat    Reason = "price_format"    // the same price, written another way
	ReasonCurrency       Reason = "currency"        // known prices in a currency seen before
	ReasonCyclic         Reason = "cyclic"          // a known variant
	ReasonChaotic        Reason = "chaotic"         // words or an id that are new on every visit
	ReasonOrder          Reason = "order"           // a list that is shuffled
	ReasonReflow         Reason = "reflow"          // the same words, split into other blocks
	ReasonUpgrade        Reason = "upgrade"         // the same words, as a new release reads them
)

// The rules that follow from the options, from feedback, or from the format.
const (
	ReasonChrome         Reason = "chrome"          // outside the scope
	ReasonHidden         Reason = "hidden"          // in text that the page does not show
	ReasonCondition      Reason = "condition"       // a real edit that fails [Options.When]
	ReasonSelector       Reason = "selector"        // matched by an ignore selector
	ReasonPattern        Reason = "pattern"         // matched by an ignore pattern
	ReasonTarget         Reason = "target"          // only the address of a link or image
	ReasonFeedback       Reason = "feedback"        // see [Detector.MarkNoise]
	ReasonDropped        Reason = "dropped"         // an item dropped off the end of a feed, or came back
	ReasonRenumbered     Reason = "renumbered"      // only a serial number, beside a major edit
	ReasonBelowThreshold Reason = "below_threshold" // a real edit, too small so far
	ReasonSectionModel   Reason = "section_model"   // in a section that [ModelSection] mutes
	ReasonVisualNoise    Reason = "visual_noise"    // an area of the screenshot that keeps changing
)

// ReasonMattered silences nothing. It marks a wish among the entries of [State.Muted].
const ReasonMattered Reason = "mattered"

// An Offer is what the page's own product costs. It has a price, an
// availability or both.
type Offer struct {
	Name string `json:"name,omitempty"`
	// Price is an exact decimal amount, such as "129.99".
	Price string `json:"price,omitempty"`
	// Currency is an ISO 4217 code, or empty if the page names none. For a sign
	// that several currencies share, the page's language decides.
	Currency     string       `json:"currency,omitempty"`
	Availability Availability `json:"availability,omitempty"`
	// Source is the part of the page that states the price: "json-ld",
	// "microdata", "rdfa", "open-graph" or "visible".
	Source string `json:"source,omitempty"`
}

// An Availability says whether a product is to be had. It is empty if unknown.
type Availability string

// The kinds of availability.
const (
	InStock    Availability = "in_stock"
	OutOfStock Availability = "out_of_stock"
	Preorder   Availability = "preorder" // can be ordered, and is sent later
)
