package edit

import (
	"regexp"

	"github.com/cif/cif/internal/grade"
)

// scoredTitle matches a whole number that is set apart from a title of three words or
// more, as in "75° - " or "[75] ". A shorter title may only name what the number measures.
var scoredTitle = regexp.MustCompile(`^(?:[-+]?\d+°? [-–—|] |[\[(][-+]?\d+°?[\])] )((?:[^ \t]+ ){2}.+)`)

// leastScores is how many titles must have a new number at once. Fewer may be corrections.
const leastScores = 3

// demoteScores makes minor the items of a feed that differ only by a score before their titles.
func (l *List) demoteScores() {
	if !l.IsFeed {
		return
	}
	var scored []*Edit
	for i := range l.Edits {
		if e := &l.Edits[i]; e.Kind == Modified && !l.isAskedFor(e) && onlyScoreDiffers(e.Before, e.After) {
			scored = append(scored, e)
		}
	}
	if len(scored) < leastScores {
		return
	}
	for _, e := range scored {
		e.Minor, e.Certain = grade.Score, true
	}
}

func onlyScoreDiffers(before, after string) bool {
	x, y := scoredTitle.FindStringSubmatchIndex(before), scoredTitle.FindStringSubmatchIndex(after)
	return x != nil && y != nil && before[x[2]:] == after[y[2]:]
}
