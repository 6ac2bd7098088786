package lexicon

import (
	"math"
	"slices"
	"strings"
)

// Languages is a set of the languages that have a file.
type Languages uint64

// AllLanguages are those of the phrases in common.txt.
const AllLanguages Languages = math.MaxUint64

// Language returns the set that holds only the language of a tag such as
// "de-CH". It is empty if the lexicon has no such language.
func Language(tag string) Languages {
	if end := strings.IndexAny(tag, "-_"); end >= 0 {
		tag = tag[:end]
	}
	tag = strings.ToLower(tag)
	if tag == "nb" || tag == "nn" { // the two written forms of Norwegian
		tag = "no"
	}
	i := slices.Index(languageTags.Phrases(), tag)
	if i < 0 {
		return 0
	}
	return 1 << i
}

// A Habit is a way of writing numbers or dates. The files list a language's
// habits in the class "habit".
type Habit string

// The habits.
const (
	DecimalComma Habit = "decimalcomma" // 1.234,50
	DottedTime   Habit = "dottedtime"   // 15.07
	YearFirst    Habit = "yearfirst"    // 26. 3. 2.
	BuddhistEra  Habit = "buddhistera"  // 2569 for 2026
	PersianEra   Habit = "persianera"   // 1404 for most of 2025
)

// Has reports whether one of the languages has the habit.
func (l Languages) Has(h Habit) bool {
	return l != 0 && Phrase(0).Next(Fold(string(h))).Sense(habit, l).Languages&l != 0
}
