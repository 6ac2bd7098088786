// Package css matches CSS selectors in linear time, and until a context ends.
//
// Package cascadia checks the syntax, and tests what an element is by itself.
// What relates it to other elements is tested here: combinators, :has, :not and
// :nth-child. cascadia would search the tree anew for each element.
package css

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
)

// A Selector matches an element if any of its entries does. Each is the last
// compound of a chain.
type Selector []*compound

// A compound is all that is asked of one element, as in "a.more:not(.ad)".
type compound struct {
	own       cascadia.Matcher
	relations []relation
	positions []position
	// before is the compound to the left, or nil, and combinator one of " >+~".
	before     *compound
	combinator byte
}

// A relation is a pseudo-class that takes a selector.
type relation struct {
	name     string // "not", "has" or "haschild"
	selector Selector
}

// A position is a pseudo-class such as :nth-child(2n+1).
type position struct {
	counting
	step, offset int
}

// A counting is a way to number siblings.
type counting struct{ fromEnd, ofType bool }

// Compile parses a list of selectors.
func Compile(expr string) (Selector, error) {
	whole, err := cascadia.ParseGroup(expr)
	if err != nil {
		return nil, err
	}
	if !freeText.MatchString(expr) {
		if s, ok := parseList(newSource(expr)); ok {
			return s, nil
		}
	}
	return Selector{{own: whole}}, nil
}

var (
	// freeText matches the start of a comment or a regular expression, in which
	// quotes and brackets need not pair. Such a selector is left to cascadia.
	freeText = regexp.MustCompile(`(?i)/\*|#=|:matches`)
	// literal matches an escape or a string.
	literal = regexp.MustCompile(`(?s)\\[[:xdigit:]]{1,6}(?:\r\n|\s)?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`)

	combinator  = regexp.MustCompile(`\s*[>+~]\s*|\s+`)
	pseudoClass = regexp.MustCompile(`(?i):(not|has|haschild|nth(-last)?-(?:child|(of-type)))\((_*)\)`)
	formula     = regexp.MustCompile(`^([+-]?)(\d*)n([+-]\d+)?$`)
)

// A source is a part of a selector, with a copy in which "_" stands for each
// byte that is escaped, quoted or inside brackets.
type source struct{ text, mask string }

func newSource(text string) source {
	mask := literal.ReplaceAllFunc([]byte(text), func(match []byte) []byte { return []byte(strings.Repeat("_", len(match))) })
	depth := 0
	for i, c := range mask {
		if c == ')' || c == ']' {
			depth--
		}
		if depth > 0 {
			mask[i] = '_'
		}
		if c == '(' || c == '[' {
			depth++
		}
	}
	return source{text, string(mask)}
}

func (s source) slice(from, to int) source { return source{s.text[from:to], s.mask[from:to]} }

func (s source) trim() source {
	const spaces = " \t\r\n\f"
	end := len(strings.TrimRight(s.mask, spaces))
	return s.slice(end-len(strings.TrimLeft(s.mask[:end], spaces)), end)
}

func parseList(s source) (list Selector, ok bool) {
	start := 0
	for mask := range strings.SplitSeq(s.mask, ",") {
		last, ok := parseChain(s.slice(start, start+len(mask)).trim())
		if !ok {
			return nil, false
		}
		list = append(list, last)
		start += len(mask) + len(",")
	}
	return list, true
}

func parseChain(s source) (last *compound, ok bool) {
	start, joiner := 0, ""
	end := []int{len(s.mask), len(s.mask)}
	for _, gap := range append(combinator.FindAllStringIndex(s.mask, -1), end) {
		c, ok := parseCompound(s.slice(start, gap[0]))
		if !ok {
			return nil, false
		}
		c.before, c.combinator = last, (joiner + " ")[0]
		last, start, joiner = c, gap[1], strings.TrimSpace(s.mask[gap[0]:gap[1]])
	}
	return last, true
}

func parseCompound(s source) (c *compound, ok bool) {
	c = &compound{}
	own, start := "", 0
	for _, at := range pseudoClass.FindAllStringSubmatchIndex(s.mask, -1) {
		name, argument := strings.ToLower(s.text[at[2]:at[3]]), s.text[at[8]:at[9]]
		if strings.HasPrefix(name, "nth") {
			p, ok := parsePosition(argument, counting{fromEnd: at[4] >= 0, ofType: at[6] >= 0})
			if !ok {
				continue
			}
			c.positions = append(c.positions, p)
		} else {
			inner, ok := parseList(newSource(argument))
			if !ok {
				continue
			}
			c.relations = append(c.relations, relation{name, inner})
		}
		own, start = own+s.text[start:at[0]], at[1]
	}
	own += s.text[start:]
	if own == "" {
		own = "*"
	}
	var err error
	c.own, err = cascadia.Parse(own)
	return c, err == nil
}

// parsePosition parses "an+b". A plain number it leaves to cascadia, which
// counts no further than that.
func parsePosition(argument string, how counting) (p position, ok bool) {
	const parity = 2
	switch argument = strings.ToLower(strings.Join(strings.Fields(argument), "")); argument {
	case "odd":
		return position{how, parity, 1}, true
	case "even":
		return position{how, parity, 0}, true
	}
	parts := formula.FindStringSubmatch(argument)
	if parts == nil {
		return p, false
	}
	sign, digits := parts[1], parts[2]
	if digits == "" {
		digits = "1"
	}
	step, _ := strconv.Atoi(sign + digits) // cascadia has checked the numbers
	offset, _ := strconv.Atoi(parts[3])
	return position{how, step, offset}, step != 0
}
