package layout

import (
	"iter"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/page"
)

// A span is the blocks from first up to end.
type span struct{ first, end int32 }

func (s span) blocks() int32      { return s.end - s.first }
func (s span) holds(i int32) bool { return s.first <= i && i < s.end }
func (s span) covers(t span) bool { return s.first <= t.first && t.end <= s.end }

// A measure is an amount of text, in bytes, and how much of it is in links.
type measure struct{ size, linked int32 }

func (m measure) prose() int32 { return m.size - m.linked }

// isLinkDense reports whether half of the text or more is links.
func (m measure) isLinkDense() bool { return 2*m.linked >= m.size }

func (m measure) plus(b *page.Block) measure {
	return measure{m.size + int32(len(b.Text)), m.linked + b.Linked}
}

// A labeller holds what the rules know of one page.
type labeller struct {
	*page.Page
	distances []grade.Distance
	labels    []Type
	// kept marks the blocks that are content wherever they stand.
	kept []bool
	// demoted marks those that a guess took for chrome, against the model.
	demoted []bool
	sums    []measure // of the blocks before each
	all     span
	total   measure
	// main is what the page declares as its content, if declared is set.
	main     span
	declared bool
	footer   span  // the largest
	headline int32 // the first h1 that is no logo, or -1
	// outermost is made when first needed; see findOutermost.
	outermost []span
	// top is the headline or, on a page with none, the heading that does its work, or -1.
	top int32
	// suggestions are the lists that are named so, from the last to the first.
	suggestions []span

	// rule names the rule at work. If labelledBy is not nil, it gets that name
	// for each block that the rule labels.
	rule       string
	needs      grade.Distance
	labelledBy []string
}

func newLabeller(p *page.Page, distances []grade.Distance) *labeller {
	n := len(p.Blocks)
	l := &labeller{Page: p, distances: distances, labels: make([]Type, n), kept: make([]bool, n), demoted: make([]bool, n), sums: make([]measure, n+1), all: span{0, int32(n)}}
	for i := range p.Blocks {
		l.sums[i+1] = l.sums[i].plus(&p.Blocks[i])
	}
	l.total = l.sums[n]
	l.findMain()
	l.findHeadline()
	l.findTop()
	return l
}

func (l *labeller) findMain() {
	for i := range l.Regions {
		r := &l.Regions[i]
		isMain := r.Atom == atom.Main || r.Role == "main"
		if !isMain || r.First >= r.End {
			continue
		}
		if !l.declared {
			l.main, l.declared = span{r.First, r.End}, true
		}
		l.main = span{min(l.main.first, r.First), max(l.main.end, r.End)}
	}
}

func (l *labeller) findHeadline() {
	isHeadline := func(b page.Block) bool { return b.Heading == 1 && b.Linked == 0 }
	if i := slices.IndexFunc(l.Blocks[l.main.first:l.main.end], isHeadline); i >= 0 {
		l.headline = l.main.first + int32(i)
		return
	}
	l.headline = int32(slices.IndexFunc(l.Blocks, isHeadline))
}

// findTop takes an early h2 for a missing headline, if little comes before it.
func (l *labeller) findTop() {
	l.top = l.headline
	if l.headline >= 0 || l.declared {
		return
	}
	first := int32(slices.IndexFunc(l.Blocks[:min(l.all.end, boxBlocks)], func(b page.Block) bool { return isHeading(&b) }))
	const h2 = 2
	if first < 0 || l.Blocks[first].Heading != h2 || l.Blocks[first].Linked > 0 {
		return
	}
	if l.isLessThanHalf(span{0, first}) {
		l.top = first
	}
}

// isOpen reports whether no rule has decided on block i.
func (l *labeller) isOpen(i int32) bool { return l.labels[i] == Content && !l.kept[i] }

// keep makes the blocks of s content, wherever they stand.
func (l *labeller) keep(s span) {
	for i := s.first; i < s.end; i++ {
		l.kept[i] = true
	}
}

// The least mean distance from the core at which the model agrees with a rule.
const (
	// unasked is for the markup's own word, and for text that leaves no doubt.
	unasked grade.Distance = 0
	// likely is for a place on the page.
	likely = grade.Even + 1
	// confident is for a class or an id, which is only a guess: odds of twelve to one.
	confident = grade.Even + 5
)

// isVetoed reports whether the rule at work is a guess about s, and the model does not agree.
func (l *labeller) isVetoed(s span) bool {
	isOutsideMain := l.declared && (s.end <= l.main.first || s.first >= l.main.end)
	if l.needs == unasked || isOutsideMain {
		return false
	}
	surplus := 0
	for i := s.first; i < s.end; i++ {
		surplus += (int(l.distances[i]) - int(l.needs)) * len(l.Blocks[i].Text)
	}
	return surplus < 0
}

// demotion is the distance that a guess adds if the model does not agree with it.
const demotion = 2

func (l *labeller) demote(s span) {
	for i := s.first; i < s.end; i++ {
		l.demoted[i] = l.isOpen(i)
	}
}

// set labels the blocks of s that are still open. A notice that is part of a
// question about cookies goes with it.
func (l *labeller) set(s span, t Type) {
	if l.isVetoed(s) {
		l.demote(s)
		return
	}
	for i := s.first; i < s.end; i++ {
		if l.labels[i] != Content || l.kept[i] && t != Consent {
			continue
		}
		l.labels[i] = t
		if l.labelledBy != nil {
			l.labelledBy[i] = l.rule
		}
	}
}

func (l *labeller) measure(s span) measure {
	before, through := l.sums[s.first], l.sums[s.end]
	return measure{through.size - before.size, through.linked - before.linked}
}

// measureContent measures the blocks of s that are still content.
func (l *labeller) measureContent(s span) (m measure) {
	for i := s.first; i < s.end; i++ {
		if l.labels[i] == Content {
			m = m.plus(&l.Blocks[i])
		}
	}
	return m
}

// openRuns yields each run of blocks in s that are still open.
func (l *labeller) openRuns(s span) iter.Seq[span] {
	return func(yield func(span) bool) {
		for i := s.first; i < s.end; i++ {
			first := i
			for i < s.end && l.isOpen(i) {
				i++
			}
			if i > first && !yield(span{first, i}) {
				return
			}
		}
	}
}

// any reports whether a block of s passes the test.
func (l *labeller) any(s span, test func(*page.Block) bool) bool {
	for i := s.first; i < s.end; i++ {
		if test(&l.Blocks[i]) {
			return true
		}
	}
	return false
}

// count returns how many blocks of s pass the test.
func (l *labeller) count(s span, test func(*page.Block) bool) (n int) {
	for i := s.first; i < s.end; i++ {
		if test(&l.Blocks[i]) {
			n++
		}
	}
	return n
}

// targets counts the addresses in s, which is not empty.
func (l *labeller) targets(s span) int32 {
	return l.Blocks[s.end-1].EndTarget - l.Blocks[s.first].FirstTarget
}

// links counts the links in s, or its blocks if those are more.
func (l *labeller) links(s span) int32 {
	if s.blocks() == 0 {
		return 0
	}
	return max(s.blocks(), l.targets(s))
}

// isAtTop reports whether little of the page's prose, or none of its declared
// content, comes before s.
func (l *labeller) isAtTop(s span) bool {
	beforeMain := l.declared && s.end <= l.main.first
	return beforeMain || s.first <= l.headline || l.isSlight(span{0, s.first})
}

// isAtBottom is the like of isAtTop for what comes after s.
func (l *labeller) isAtBottom(s span) bool {
	afterMain := l.declared && s.first >= l.main.end
	return afterMain || s.first > l.headline && l.isSlight(span{s.end, l.all.end})
}

// isSlight reports whether s holds at most a quarter of the page's prose.
func (l *labeller) isSlight(s span) bool { return 4*l.measure(s).prose() <= l.total.prose() }

// isLessThanHalf reports whether s holds less than half of the page's text.
func (l *labeller) isLessThanHalf(s span) bool { return 2*l.measure(s).size < l.total.size }

// buyBoxBlocks is enough for a name, a price, the stock, delivery and a button.
const buyBoxBlocks = 8

// isBuyBox reports whether s is an offer and the means to take it, which may
// well be the longer part. A list of other offers has more links, and a button
// for each.
func (l *labeller) isBuyBox(s span) bool {
	if s.blocks() <= buyBoxBlocks && l.targets(s) <= 1 {
		return l.any(s, l.isOffer) || l.any(s, l.isPriceBesideLink)
	}
	if s.blocks() > maxBlocksRead {
		return false
	}
	const mostButtons = 2 // "add to cart" and "buy now"
	buttons := l.count(s, isBuyButton)
	return 0 < buttons && buttons <= mostButtons && l.any(s, l.isOffer)
}
