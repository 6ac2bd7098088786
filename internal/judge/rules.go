// Package judge gives each change its one verdict.
//
// This file is the whole list of reasons for silence. A change gets the verdict of the
// first row that holds, and nothing rewrites that. Only the caller's own thresholds and
// conditions come after it, and the refusal of a broken capture before.
package judge

import (
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// A rule is one row of a table.
type rule struct {
	name   string
	holds  func(*change) bool
	answer answer
	reason reason.Reason
}

// An answer is what a rule makes of a change.
type answer uint8

const (
	// report makes it an edit.
	report answer = iota
	// skip ignores it, as nobody watches its place.
	skip
	// absorb ignores it, and accepts the new text. Noise of a known kind has nothing to settle on.
	absorb
	// mute ignores it, and keeps the accepted text, so that it is reported if it lasts.
	mute
)

// textRules judge a block whose text or address differs.
var textRules = []rule{
	// After an upgrade, what is surely the new reader's doing.
	{"the same bytes, read another way", (*change).isReread, absorb, reason.Upgrade},
	{"the same words, as a new reader writes them", (*change).isRespelled, absorb, reason.Upgrade},

	// Protections.
	{"an address that the caller asked for", (*change).isWishedAddress, report, none},
	{"in a section that is never muted", (*change).isPinned, report, none},
	{"in a record that is news as a whole", (*change).isInNews, report, none},
	{"an entry that leaves while marked as an advert", (*change).isLeavingAdvert, report, none},

	// Scope.
	{"matched by an ignore selector", (*change).isExcluded, skip, reason.Selector},
	{"not shown", (*change).isHidden, skip, reason.Hidden},
	{"in a menu, a footer or the like", (*change).isOutOfScope, skip, reason.Chrome},

	// Forms, which need no history.
	{"the same words in other blocks", (*change).isReflowed, absorb, reason.Reflow},
	{"only the address of a link", (*change).keepsText, absorb, reason.Target},
	{"off the end of a feed", (*change).rollsOverFeed, absorb, reason.Dropped},
	{"matched by an ignore pattern", hasForm(reason.Pattern), absorb, reason.Pattern},
	{"an age, or the time of the visit", hasForm(reason.Clock), absorb, reason.Clock},
	{"the time left", hasForm(reason.Countdown), absorb, reason.Countdown},
	{"a count of views or the like", hasForm(reason.Counter), absorb, reason.Counter},
	{"when or how fast the page was made", hasForm(reason.GenerationTime), absorb, reason.GenerationTime},
	{"a labelled id of the request", hasForm(reason.RequestID), absorb, reason.RequestID},
	{"a greeting or the count of a cart", hasForm(reason.Visitor), absorb, reason.Visitor},
	{"the same price, written another way", hasForm(reason.PriceFormat), absorb, reason.PriceFormat},
	{"a time that moved with the visit", (*change).isTimePassing, absorb, reason.Clock},

	// What has been learned, or told.
	{"known prices in a known currency", (*change).IsInKnownCurrency, mute, reason.Currency},
	{"in a list that is drawn anew", (*change).isInDrawnList, mute, reason.Chaotic},
	{"a time that moves in all its list", sharesWithList(memory.TracksTime), absorb, reason.Clock},
	{"an id that renews in all its list", sharesWithList(memory.Renews), absorb, reason.Chaotic},
	{"a count that grows in all its list", sharesWithList(memory.Grows), absorb, reason.Counter},
	{"what the caller called noise", (*change).WasCalledNoise, mute, reason.Feedback},
	{"a time that tracks the visits", (*change).OnlyTracksTime, absorb, reason.Clock},
	{"an id or figure that is new each time", (*change).OnlyRenewsNumerals, mute, reason.Chaotic},
	{"words that come in any order", (*change).OnlyShufflesWords, mute, reason.Order},
	{"a known variant", (*change).IsKnownVariant, mute, reason.Cyclic},
	{"words that are new each time", (*change).OnlyRenewsWords, mute, reason.Chaotic},

	// Back at the accepted text, from one that was never reported.
	{"undone by the next fetch", (*change).isUndoneAtOnce, absorb, reason.Cyclic},
	{"undone before it was large enough", (*change).IsAccepted, absorb, reason.BelowThreshold},

	{"anything else", always, report, none},
}

// moveRules judge a block that has another place, unless its text is an edit.
var moveRules = []rule{
	{"the same bytes, read another way", (*change).isRereadInPlace, absorb, reason.Upgrade},
	{"matched by an ignore selector", (*change).isExcluded, skip, reason.Selector},
	{"in a menu, a footer or the like", (*change).staysOutOfContent, skip, reason.Chrome},
	{"in a list that is drawn anew", (*change).isInDrawnList, mute, reason.Chaotic},
	{"out of its run, or confirmed by a repeat", (*change).isSurelyMoved, report, none},
	{"in an order that the caller called noise", (*change).orderIsNoise, mute, reason.Feedback},
	{"in a list that is shuffled", (*change).orderIsMuted, mute, reason.Order},
	{"a known variant", (*change).flips, mute, reason.Cyclic},
	{"only overtaken by others", (*change).isOnlyOvertaken, mute, reason.Order},
	{"anything else", always, report, none},
}

const none = reason.None

// firstThatHolds returns the rule that decides on a change. The last of each table always holds.
func firstThatHolds(rules []rule, c *change) *rule {
	for i := range len(rules) - 1 {
		if rules[i].holds(c) {
			return &rules[i]
		}
	}
	return &rules[len(rules)-1]
}
