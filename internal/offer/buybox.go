package offer

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/words"
)

// A buyBox is what a page shows of its own offer.
type buyBox struct {
	// tags are the prices that may be the product's, with their scores.
	tags   []tag
	button button
	// buttons are the lines of the controls that buy something, in order.
	buttons []int
}

// A clue is something about a price on the page that speaks for or against its
// being the product's own.
type clue struct {
	name   string
	weight float64
	holds  func(s *setting) bool
}

// A setting is a price with all that the clues ask about it.
type setting struct {
	*tag
	// near holds the marks of the price's own wrappers, and around those of all
	// elements that set it apart from the product's name.
	near, around mark
	// besideName says that no other price shares a smaller element with the name.
	besideName bool
	// wrapped says that an element which is marked as a price holds just this one.
	wrapped bool
	// converted says that it follows a price in another currency.
	converted bool
	// inName says that it is on the line of the name, as in a classified advert.
	inName bool
	// reduced says that it stands beside a higher price that is struck out.
	reduced bool
}

func (s *setting) says(list lexicon.List) bool {
	return mentions(s.label, list) || mentions(s.after, list)
}

func (s *setting) isFormer() bool { return mentions(s.label, lexicon.FormerPrices) }

// Lengths of the words around a price, in characters.
const (
	fewMarks      = 3
	longestLabel  = 24
	shortestProse = 48
)

func (s *setting) words() int {
	return utf8.RuneCountInString(s.before) + utf8.RuneCountInString(s.after)
}

// isInSentence allows a few more words after a price, where notes on tax and delivery go.
func (s *setting) isInSentence() bool {
	isLong := s.words() >= shortestProse || s.words() > longestLabel && s.before != ""
	return isLong && !s.near.has(priced)
}

const formerWeight = -4

// clues are added up. A weight of 1 is worth as much as halving the distance
// to the product's name.
var clues = [...]clue{
	{"marked as a price", 2, func(s *setting) bool { return s.near.has(priced) }},
	{"beside the name", 1, func(s *setting) bool { return s.besideName }},
	{"marked as current", 1, func(s *setting) bool { return s.near.has(current) }},
	{"reduced", 1, func(s *setting) bool { return s.reduced && !s.near.has(current) }},
	{"in large type", 1, func(s *setting) bool { return s.near.has(large | heading | headline) }},
	{"alone on its line", 1.5, func(s *setting) bool { return s.words() <= fewMarks }},
	{"alone in its element", 0.5, func(s *setting) bool { return s.words() > fewMarks && s.wrapped }},
	{"first on its line", 0.75, func(s *setting) bool { return s.words() > fewMarks && s.before == "" && !s.wrapped }},
	{"labelled as the price", 2.5, func(s *setting) bool {
		return s.words() > fewMarks && len(s.before) < longestLabel && mentions(s.before, lexicon.PriceLabels) && !s.isFormer()
	}},

	{"struck out", -8, func(s *setting) bool { return s.near.has(struck) }},
	{"marked as former", formerWeight, func(s *setting) bool { return s.near.has(former) }},
	{"marked as regular", -1, func(s *setting) bool { return s.near.has(regular) }},
	{"marked as another amount", -2, func(s *setting) bool { return s.near.has(extra) }},
	{"hidden", -4, func(s *setting) bool { return s.around.has(hidden) }},
	{"hidden by a class", -1.5, func(s *setting) bool { return s.around.has(maybeHidden) }},
	{"in chrome", -4, func(s *setting) bool { return s.around.has(chrome | masthead) }},
	{"among other products", -3, func(s *setting) bool { return s.around.has(others) }},
	{"on a card", -5, func(s *setting) bool { return s.card }},
	{"in a link", -3, func(s *setting) bool { return s.around.has(link) }},
	{"of a variant", -1, func(s *setting) bool { return s.near.has(choice) }},
	{"with no currency", -2, func(s *setting) bool { return s.length == 0 }},
	{"in prose", -3, func(s *setting) bool { return s.words() >= shortestProse && !s.wrapped && !s.inName }},

	{"a former price", -3, (*setting).isFormer},
	{"a saving", -4, func(s *setting) bool {
		return mentions(s.label, lexicon.Savings) || mentions(firstWord(s.after), lexicon.Savings)
	}},
	{"converted", -3, func(s *setting) bool { return s.converted }},
	{"signed", -4, func(s *setting) bool { return isSign(s.before) }},
	{"a fee", -4, func(s *setting) bool {
		return mentions(s.label, lexicon.Fees) || mentions(firstWord(s.after), lexicon.Fees)
	}},
	{"an instalment", -5, func(s *setting) bool { return s.says(lexicon.Instalments) || isMultiple(s.before) }},
	{"before tax", -3, func(s *setting) bool { return s.says(lexicon.NetPrices) }},
	{"for a unit", -2, (*setting).isForUnit},
}

// isForUnit reports whether the price is that of a kilo or a metre, and not of a piece.
func (s *setting) isForUnit() bool {
	after := strings.TrimSpace(s.after)
	unit, found := strings.CutPrefix(after, "/")
	if !found {
		unit, found = strings.CutPrefix(after, "per ")
	}
	return found && !lexicon.Pieces.Has(strings.TrimRight(firstWord(unit), ".)"))
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return word
}

// isSign reports whether the text before a price adds it to another or takes it off.
func isSign(before string) bool {
	before = strings.Trim(before, " (")
	return before == "+" || before == "-" || before == "−"
}

// isMultiple reports whether the text before a price is like "4 x" or "10x de".
func isMultiple(before string) bool {
	for _, times := range [...]string{"x", "×"} {
		count, rest, found := strings.Cut(before, times)
		count = strings.TrimSpace(count)
		if found && count != "" && isDigit(count[len(count)-1]) && len(rest) <= len(" de ") {
			return true
		}
	}
	return false
}

// readBuyBox scores the prices of the page.
func (v *view) readBuyBox() buyBox {
	tags := v.tags()
	clear(v.places)
	v.markCards(tags)
	box := buyBox{tags: tags}
	box.button, box.buttons = v.findButton(tags)
	settings := v.settingsOf(tags)
	for i := range settings {
		s := &settings[i]
		s.score = v.nearness(s.tag, box.button)
		for _, c := range clues {
			if c.holds(s) {
				s.score += c.weight
			}
		}
	}
	forgiveLoneFormer(settings)
	v.preferFirstRow(tags)
	v.preferReduced(tags)
	return box
}

func (v *view) settingsOf(tags []tag) []setting {
	settings := make([]setting, len(tags))
	var tightest int32 // the innermost element around the name that holds a fit price
	for i := range tags {
		t := &tags[i]
		p := v.placeOf(t.element)
		t.card, t.label = p.card, v.labelOf(t)
		settings[i] = setting{tag: t, near: v.nearMarks(t.element), around: p.around, inName: t.line == v.nameLine}
		settings[i].converted = i > 0 && !t.card && isConversion(&tags[i-1], t)
		t.inSentence = settings[i].isInSentence()
		if !t.card && !p.around.has(hidden|chrome|masthead|link) {
			tightest = max(tightest, p.shared)
		}
	}
	for i := range settings {
		s := &settings[i]
		s.wrapped = v.placeOf(s.element).own.has(priced) && v.holdsOnly(s.element, s.length+fewMarks)
		s.besideName = v.nameLine >= 0 && v.placeOf(s.element).shared == tightest
		s.reduced = i > 0 && s.replaces(&settings[i-1]) || i+1 < len(settings) && s.replaces(&settings[i+1])
	}
	return settings
}

// replaces reports whether the other price is struck out in favour of this one.
func (s *setting) replaces(other *setting) bool {
	isBeside := max(s.line-other.line, other.line-s.line) <= 1
	return isBeside && other.near.has(struck) && other.words() < longestLabel && isPlausibleSale(s.amount, other.amount)
}

// holdsOnly reports whether the text of an element has at most so many bytes.
func (v *view) holdsOnly(i int32, most int) bool {
	e := &v.elements[i]
	return int(e.EndRun-e.FirstRun) <= most && len(v.textOf(i)) <= most
}

// isConversion reports whether a price may be the one before it in another currency.
func isConversion(first, second *tag) bool {
	bothKnown := first.currency != "" && second.currency != ""
	return bothKnown && first.currency != second.currency && second.line-first.line <= 1
}

// labelOf returns the words that introduce a price: those before it on its
// line, or else a short line above that wraps with it.
func (v *view) labelOf(t *tag) string {
	if t.before != "" || t.line == 0 || t.line-1 == v.nameLine {
		return t.before
	}
	above := v.lines[t.line-1]
	if utf8.RuneCountInString(above.text) > longestLabel || words.HasNumber(above.text) {
		return ""
	}
	wrapper := t.element
	for wrapper != 0 && v.elements[wrapper].FirstRun > above.firstRun {
		wrapper = v.elements[wrapper].Parent
	}
	e := &v.elements[wrapper]
	isPair := e.FirstRun == above.firstRun && e.EndRun == v.lines[t.line].endRun
	if isPair || v.isJustIn(t.element, atom.Dd) || strings.HasSuffix(above.text, ":") {
		return above.text
	}
	return ""
}

// nearness scores where a price stands: best just after the product's name and
// just before its button.
func (v *view) nearness(t *tag, b button) float64 {
	const (
		atName   = 4.0
		atEcho   = 2.0
		atButton = 3.0
	)
	score := 0.0
	if v.nameLine >= 0 {
		score = atName - remoteness(v.nameLine, t.line)
	}
	for _, echo := range v.echoes {
		score = max(score, atEcho-remoteness(echo, t.line))
	}
	if b.found {
		score += max(atButton-remoteness(t.line, b.line)/2, 0)
	}
	return score
}

// remoteness grows by 1 each time that the distance between two lines doubles.
// first is the one that usually comes first.
func remoteness(first, second int) float64 {
	const reversedFactor = 3
	distance := second - first
	if distance < 0 {
		distance *= -reversedFactor
	}
	return math.Log2(1 + float64(distance)/2)
}

// forgiveLoneFormer restores a price whose class calls it old, though no price
// near it is the new one. Templates keep such a class when a sale is over.
func forgiveLoneFormer(settings []setting) {
	const mostLines = 4
	for i := range settings {
		s := &settings[i]
		replaces := func(other setting) bool {
			isNear := max(other.line-s.line, s.line-other.line) <= mostLines
			return isNear && other.tag != s.tag && !other.says(lexicon.NetPrices)
		}
		neighbours := settings[max(i-mostLines, 0):min(i+mostLines, len(settings))]
		if s.near.has(former) && !slices.ContainsFunc(neighbours, replaces) {
			s.score -= formerWeight
		}
	}
}

// preferFirstRow settles a table of prices by quantity or by size: its first holds.
func (v *view) preferFirstRow(tags []tag) {
	for i := 1; i < len(tags); i++ {
		if v.areRows(&tags[i-1], &tags[i]) && tags[i].label == tags[i-1].label {
			tags[i].score = min(tags[i].score, tags[i-1].score)
		}
	}
}

// areRows reports whether two prices are on lines of their own, close together
// and set alike, so that no style sheet strikes out just one of them.
func (v *view) areRows(first, second *tag) bool {
	const mostLines = 3
	distance := second.line - first.line
	hasQuantity := distance > 1 && words.HasNumber(v.lines[second.line-1].text)
	areNear := 0 < distance && distance <= mostLines
	return areNear && (v.isJustIn(first.element, atom.Td) || hasQuantity) && v.setAlike(first.element, second.element)
}

// preferReduced settles a sale whose old price is struck out only by a style
// sheet: of two like prices side by side, the lower one holds.
func (v *view) preferReduced(tags []tag) {
	const (
		alike     = 2.0 // the most that their scores differ
		margin    = 0.5
		mostLines = 2
	)
	for i := 1; i < len(tags); i++ {
		lower, higher := &tags[i-1], &tags[i]
		if higher.line-lower.line > mostLines || lower.currency != higher.currency || v.areRows(lower, higher) {
			continue
		}
		if lower.amount.Cmp(higher.amount) > 0 {
			lower, higher = higher, lower
		}
		lead := higher.score - lower.score
		if 0 <= lead && lead <= alike && isPlausibleSale(lower.amount, higher.amount) {
			lower.score, higher.score = higher.score, higher.score-margin
		}
	}
}

// isPlausibleSale reports whether a price can be the other one reduced, and not
// a fee or a saving.
func isPlausibleSale(lower, higher Amount) bool {
	const leastShare = 0.3
	return lower.Cmp(higher) < 0 && lower.approximate() >= leastShare*higher.approximate()
}

// best returns the tag with the highest score of those that fit, or nil.
func (b *buyBox) best(fits func(*tag) bool) (best *tag) {
	for i := range b.tags {
		t := &b.tags[i]
		if fits(t) && (best == nil || t.score > best.score) {
			best = t
		}
	}
	return best
}

// rivals returns the other amounts that are set just as the tag is and score
// nearly as well, as the rows of a price list do.
func (v *view) rivals(box *buyBox, best *tag) (rivals []*tag) {
	const margin, saleLines = 3.0, 1
	for i := range box.tags {
		t := &box.tags[i]
		isOldPrice := max(t.line-best.line, best.line-t.line) <= saleLines && t.before == "" && t.after == ""
		isOther := t.line != best.line && t.amount.Cmp(best.amount) != 0 && !isOldPrice
		if isOther && t.score > best.score-margin && v.setAlike(t.element, best.element) {
			rivals = append(rivals, t)
		}
	}
	return rivals
}

// areBoughtApart reports whether each of two prices has a button of its own.
func (b *buyBox) areBoughtApart(one, other *tag) bool {
	const mostLines = 20 // from a price to its button
	first, _ := slices.BinarySearch(b.buttons, min(one.line, other.line))
	second, _ := slices.BinarySearch(b.buttons, max(one.line, other.line))
	return first < second && second < len(b.buttons) && b.buttons[second]-max(one.line, other.line) <= mostLines
}

// distinctAmountsNear counts the amounts within a screen of a tag, other than on
// cards. Those that trail it by more than margin are left out.
func (b *buyBox) distinctAmountsNear(middle *tag, margin float64) int {
	const screenLines = 30
	amounts := map[Amount]bool{}
	for _, t := range b.tags {
		if !t.card && t.score > middle.score-margin && max(t.line-middle.line, middle.line-t.line) <= screenLines {
			amounts[t.amount] = true
		}
	}
	return len(amounts)
}

// setAlike reports whether two elements, and their parents, have the same names and classes.
func (v *view) setAlike(i, j int32) bool {
	a, b := &v.elements[i], &v.elements[j]
	parentA, parentB := &v.elements[a.Parent], &v.elements[b.Parent]
	return a.Atom == b.Atom && a.Class == b.Class && parentA.Atom == parentB.Atom && parentA.Class == parentB.Class
}
