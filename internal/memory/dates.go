package memory

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// One moment may be written in two ways: in another time zone, or as a word
// that later gives way to its date.

// differByZone reports whether two blocks differ only as the same times do in
// two time zones.
func differByZone(a, b *Block) bool {
	if !sameShape(a, b) {
		return false
	}
	for i, n := range b.Get().Numerals {
		old := a.Numerals[i]
		if old.Hash == n.Hash {
			continue
		}
		bothDated := old.IsTime() && n.IsTime() && old.Measure != form.Age && n.Measure != form.Age
		if !bothDated || !eitherReading(old, n, func(x, y int32) bool { return abs(x-y) <= zoneSpread && (x-y)%zoneStep == 0 }) {
			return false
		}
	}
	return true
}

// captionWords is the most words beside a date that make it a caption.
const captionWords = 6

// dayGotItsDate reports whether a word for a recent time, such as "today" or "3
// days ago", has given way to a past date, or a date to the word for its day.
func dayGotItsDate(was, now *Block, v *Visit) bool {
	sameWords := was.Words == now.Words && was.Sketch == now.Sketch && now.Words <= captionWords
	if !sameWords || v.At.IsZero() || offerDiffers(was.Get(), now.Get()) {
		return false
	}
	if date, ok := dateForWord(was.Get(), now.Get()); ok {
		return min(date.Value, date.Other) <= minutes(v.At)
	}
	date, ok := dateForWord(now.Get(), was.Get())
	if date.Measure == form.Date && len(now.Get().Numerals) > 0 {
		return false // the time of day is new
	}
	isToday := func(day int32) bool { return abs(minutes(v.At)-day-minutesPerDay/2) <= zoneSpread }
	return ok && (isToday(date.Value) || isToday(date.Other))
}

// dateForWord returns the one date that a block has where another has a word
// for a recent time, with no numeral but that date's time of day.
func dateForWord(worded, dated *form.Values) (form.Numeral, bool) {
	swapped := worded.Noise[reason.Clock] != 0 && dated.Noise[reason.Clock] == 0
	if !swapped || len(worded.Numerals) > 1 || len(dated.Numerals) != 1 {
		return form.Numeral{}, false
	}
	date := dated.Numerals[0]
	for _, hour := range worded.Numerals {
		hourStays := date.Measure == form.Date || (date.Value-hour.Value)%minutesPerDay == 0
		if hour.Measure != form.Minute || !hourStays {
			return form.Numeral{}, false
		}
	}
	return date, date.IsTime() && date.Measure != form.Age
}
