// Package probe holds the switches that the ablate command puts into its copies
// of other packages. It is not safe for concurrent use.
package probe

import (
	"os"
	"slices"
	"strings"
)

// A Rule is a function with a switch.
type Rule struct {
	// Name is such as "layout/footer.go:isLegalLine".
	Name string
	// Off makes a step do nothing, and any other rule give its zero answer. It is
	// set from the start for the names in $ABLATE_OFF, which has spaces between them.
	Off bool
	// held counts how often the rule held, since the last call of Held.
	held int
}

// Rules lists every rule of the program.
var Rules []*Rule

// mostOverruled ends a loop that waits for a rule which is off.
const mostOverruled = 20_000_000

// New registers a rule.
func New(name string) *Rule {
	r := &Rule{Name: name, Off: slices.Contains(strings.Fields(os.Getenv("ABLATE_OFF")), name)}
	Rules = append(Rules, r)
	return r
}

// Skip notes that the rule holds, and reports whether it is off.
func (r *Rule) Skip() bool {
	r.held++
	if r.Off && r.held > mostOverruled {
		panic("endless loop without " + r.Name)
	}
	return r.Off
}

// Answer notes what a rule is about to return, and clears that if the rule is off.
func Answer[T comparable](r *Rule, answer *T) {
	var zero T
	if *answer != zero && r.Skip() {
		*answer = zero
	}
}

// Held returns the rules that have held since it was last called.
func Held() map[*Rule]bool {
	held := map[*Rule]bool{}
	for _, r := range Rules {
		if r.held > 0 {
			held[r], r.held = true, 0
		}
	}
	return held
}
