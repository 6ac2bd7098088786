package grade

import "math"

// A Sign is one thing that speaks for an edit being major, or against it.
type Sign uint8

// The signs. Each is 0 or 1, unless it says otherwise.
const (
	// Always is 1, and so carries the odds of an edit with no other sign.
	Always Sign = iota
	// Far is the block's Distance.
	Far
	// FarAround is the least Distance on the block's worse side, and so is low amid the core.
	FarAround
	// OnlyMoved is for a block that kept its text.
	OnlyMoved
	// Cosmetic is for one that kept its letters and digits, and is no sentence.
	Cosmetic
	// Recurs is for a text at the edge of the core, or beyond, that has come and gone before.
	Recurs
	// Length is the binary logarithm of the block's size, up to that of a sentence.
	Length
	// Figure is for an edit of a number or a date.
	Figure

	// NumSigns is their number.
	NumSigns
)

// Signs hold the value of each sign for one edit.
type Signs [NumSigns]uint8

// Set gives a sign the value 1 if it holds.
func (s *Signs) Set(sign Sign, holds bool) { s[sign] = flag(holds) }

// Weights say what each sign adds to the log odds that an edit matters.
type Weights [NumSigns]int

// Odds returns the log odds that an edit matters, in parts of a Unit.
func (w *Weights) Odds(s *Signs) (odds int) {
	for sign, value := range s {
		odds += int(value) * w[sign]
	}
	return odds
}

// A Reason says why an edit is minor.
type Reason uint8

// The reasons. A major edit has None.
const (
	None Reason = iota
	Outside
	Moved
	Styled
	Recurring
	Score
	Upgrade
	numReasons
)

var reasonNames = [numReasons]string{"", "outside", "moved", "cosmetic", "recurring", "score", "upgrade"}

func (r Reason) String() string { return reasonNames[r] }

var reasons = [NumSigns]Reason{Far: Outside, FarAround: Outside, OnlyMoved: Moved, Cosmetic: Styled, Recurs: Recurring}

// WhyMinor returns the reason whose signs count most against an edit.
func (w *Weights) WhyMinor(s *Signs) Reason {
	var points [numReasons]int
	why := Outside
	for sign, reason := range reasons {
		points[reason] += int(s[sign]) * w[sign]
		if reason != None && points[reason] < points[why] {
			why = reason
		}
	}
	return why
}

// OddsOf returns the log odds of a chance between 0 and 1, in parts of a Unit.
func OddsOf(chance float64) int {
	const certain = 1 << 20
	return int(math.Round(min(max(math.Log(chance/(1-chance))*Unit, -certain), certain)))
}
