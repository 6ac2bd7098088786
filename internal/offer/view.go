package offer

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/value"
)

// A view is a page as a shopper sees it: lines of text around a product's name.
type view struct {
	*source
	lines   []line
	offsets []int32 // of each run in its line
	// places has an entry for each element, which is filled when first asked for.
	places []place
	// nameLine is the line that names the product, or -1, and nameRun is its first run.
	nameLine int
	nameRun  int32
	// echoes are the lines that repeat the name, as a buy box far from the headline does.
	echoes []int
}

// A place is what is known of an element and of those around it.
type place struct {
	known bool
	own   mark
	// around holds the marks of the element and of its ancestors, short of the
	// one that also holds the product's name: that one's marks set nothing apart.
	around mark
	// shared is the innermost element that holds both this one and the name.
	shared int32
	// card says that the element is or lies in one of a run of like products.
	card bool
}

func newView(o *source, title wordSet) *view {
	v := &view{source: o, places: make([]place, len(o.elements)), nameLine: -1, nameRun: -1}
	v.lines, v.offsets = o.lines()
	v.findName(title)
	return v
}

// placeOf describes an element.
func (v *view) placeOf(i int32) *place {
	p := &v.places[i]
	if p.known || i == 0 {
		return p
	}
	e := &v.elements[i]
	p.known, p.own = true, e.ownMarks()
	if v.holdsName(i) {
		p.shared = i
		return p
	}
	parent := v.placeOf(e.Parent)
	p.around, p.shared, p.card = parent.around|p.own, parent.shared, p.card || parent.card
	return p
}

func (v *view) holdsName(i int32) bool {
	return v.elements[i].FirstRun <= v.nameRun && v.nameRun < v.elements[i].EndRun
}

// nearMarks returns the marks of an element and of the ancestors that wrap
// little more than it does.
func (v *view) nearMarks(i int32) (marks mark) {
	const mostLevels, mostRuns = 5, 8
	for range mostLevels {
		e := &v.elements[i]
		if i == 0 || e.EndRun-e.FirstRun > mostRuns || v.holdsName(i) {
			break
		}
		marks |= v.placeOf(i).own
		i = e.Parent
	}
	return marks
}

// lineOf returns the line that holds a run, or that would.
func (v *view) lineOf(run int32) int {
	i, _ := slices.BinarySearchFunc(v.lines, run, func(l line, run int32) int { return int(l.endRun - 1 - run) })
	return i
}

// findName finds the line that names the product: the one most like the page's
// title, with a head start for headings.
func (v *view) findName(title wordSet) {
	const (
		headlineBonus = 1.2
		headingBonus  = 0.4
		namedBonus    = 0.2
		pricedBonus   = 0.5
		unfitPenalty  = 1.0 // for a link, or for text that is hidden or in chrome
		leastScore    = 1.15
		mostEchoes    = 8
	)
	best := leastScore
	for i, l := range v.lines {
		if len(l.text) > longestRun {
			continue
		}
		element := v.Runs[l.firstRun].Node
		ofLine, ofTitle := title.overlap(l.text)
		if ofLine < leastLikeness && !v.inHeadline(element) {
			continue
		}
		p := v.placeOf(element)
		score := ofLine + ofTitle/2
		switch {
		case p.around.has(headline):
			score += headlineBonus
		case p.around.has(heading):
			score += headingBonus
		}
		if v.nearMarks(element).has(named) {
			score += namedBonus
		}
		if v.hasPriceBelow(i) {
			score += pricedBonus
		}
		if p.around.has(link | hidden | chrome) {
			score -= unfitPenalty
		}
		if score > best {
			best, v.nameLine = score, i
		}
	}
	clear(v.places) // they depend on where the name is
	if v.nameLine < 0 {
		return
	}
	name := v.lines[v.nameLine]
	v.nameRun = name.firstRun
	for i := v.nameLine + 1; i < len(v.lines) && len(v.echoes) < mostEchoes; i++ {
		if v.lines[i].text == name.text {
			v.echoes = append(v.echoes, i)
		}
	}
}

// hasPriceBelow reports whether a short line with a price comes soon after a line.
func (v *view) hasPriceBelow(i int) bool {
	const mostLines = 8
	below := v.lines[i+1 : min(i+1+mostLines, len(v.lines))]
	return slices.ContainsFunc(below, func(l line) bool { return len(l.text) <= longestPrice && value.HasPrice(l.text, v.Language) })
}

// inHeadline reports whether an element is an h1 or lies just inside one.
func (v *view) inHeadline(i int32) bool {
	const mostLevels = 4
	for range mostLevels {
		if v.elements[i].Atom == atom.H1 {
			return true
		}
		i = v.elements[i].Parent
	}
	return false
}

// headline returns the product's name if that is an h1 and no link, as a logo is.
func (v *view) headline() string {
	if v.nameLine < 0 {
		return ""
	}
	element := v.Runs[v.nameRun].Node
	isLink := (v.elements[element].marks | v.elements[v.elements[element].Parent].marks).has(link)
	if isLink || !v.inHeadline(element) {
		return ""
	}
	return v.lines[v.nameLine].text
}

// isJustIn reports whether an element or its parent has a name.
func (v *view) isJustIn(i int32, name atom.Atom) bool {
	return v.elements[i].Atom == name || v.elements[v.elements[i].Parent].Atom == name
}
