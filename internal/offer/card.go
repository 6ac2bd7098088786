package offer

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/words"
)

// markCards finds the elements that are each one of several products or plans:
// like siblings that all have a price and a name of their own.
func (v *view) markCards(tags []tag) {
	type contents struct {
		price int32 // the element of its first, or 0
		name  bool
	}
	holds := make([]contents, len(v.elements))
	for _, t := range tags {
		holds[t.element].price = t.element
	}
	type siblings struct {
		parent int32
		atom   atom.Atom
		class  string
	}
	groups := map[siblings][]int32{}
	for i := int32(len(v.elements)) - 1; i > 0; i-- { // children come before their parents
		e, own := &v.elements[i], &holds[i]
		own.name = own.name || e.marks.has(link|heading) && e.FirstRun < e.EndRun && !v.isOnlyPrice(i)
		holds[e.Parent].price = cmp.Or(own.price, holds[e.Parent].price)
		holds[e.Parent].name = holds[e.Parent].name || own.name
		if own.price == 0 || !own.name || v.holdsName(i) {
			continue
		}
		key := siblings{parent: e.Parent, atom: e.Atom}
		if e.Atom != atom.Li { // items of one list are alike, though one be highlighted
			key.class, _, _ = strings.Cut(strings.TrimSpace(e.Class), " ")
		}
		groups[key] = append(groups[key], i)
	}
	for _, group := range groups {
		// Two rows of a layout often share a class, but seldom the markup of a price too.
		const pair = 2
		if len(group) == pair && !v.arePair(group[0], group[1], holds[group[0]].price, holds[group[1]].price) {
			continue
		}
		for k := 1; k < len(group); k++ {
			if v.alikeInSize(group[k-1], group[k]) {
				v.places[group[k-1]].card, v.places[group[k]].card = true, true
			}
		}
	}
}

// arePair reports whether two elements are cards by their classes and by those
// of their prices. One card may be highlighted, or else one price reduced.
func (v *view) arePair(a, b, priceA, priceB int32) bool {
	classA, classB := v.elements[a].Class, v.elements[b].Class
	pricesAlike := v.elements[priceA].Class == v.elements[priceB].Class
	areBothMarked := v.wrapsPrice(priceA) && v.wrapsPrice(priceB)
	if classA == classB {
		return pricesAlike || areBothMarked
	}
	isHighlighted := strings.HasPrefix(classA, classB) || strings.HasPrefix(classB, classA)
	return isHighlighted && pricesAlike && areBothMarked
}

func (v *view) wrapsPrice(i int32) bool {
	e := &v.elements[i]
	return (e.ownMarks() | v.elements[e.Parent].ownMarks()).has(priced | struck)
}

// isOnlyPrice reports whether a heading is there to set a price in large type.
func (v *view) isOnlyPrice(i int32) bool {
	e := &v.elements[i]
	first := v.texts[e.FirstRun]
	return e.marks.has(heading) && len(first) < longestPrice/2 && (words.HasNumber(first) || isCurrency(first))
}

// alikeInSize tells two cards from two columns or rows of a page's layout.
func (v *view) alikeInSize(a, b int32) bool {
	const mostRuns = 60
	sizeA := v.elements[a].EndRun - v.elements[a].FirstRun
	sizeB := v.elements[b].EndRun - v.elements[b].FirstRun
	larger, smaller := max(sizeA, sizeB), min(sizeA, sizeB)
	return larger <= mostRuns && larger <= 2*smaller
}
