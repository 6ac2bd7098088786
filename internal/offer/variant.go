package offer

import (
	"cmp"
	"slices"
	"strings"
)

// gatherVariants puts the products that point to one group below it, as if it had
// listed them. The one that the title names best comes first.
func gatherVariants(products []*item, title wordSet) (gathered []*item) {
	groups, variants := map[string]*item{}, map[string][]*item{}
	for _, p := range products {
		if key, _ := p.ownGroup(); key != "" {
			variants[key] = append(variants[key], p)
		} else {
			groups[p.name], groups[p.groupID], groups[p.id] = p, p, p
		}
	}
	for _, p := range products {
		key, name := p.ownGroup()
		siblings, group := variants[key], groups[key]
		if key == "" || group == nil && len(siblings) == 1 {
			gathered = append(gathered, p)
			continue
		}
		if p != siblings[0] {
			continue
		}
		ranked := byLikeness(siblings, title)
		if group == nil {
			group = &item{kind: productKind, name: cmp.Or(name, ranked[0].name)}
			gathered = append(gathered, group)
		}
		group.name = cmp.Or(group.name, ranked[0].name)
		for _, variant := range ranked {
			variant.role = "hasvariant"
		}
		group.children = append(group.children, ranked...)
	}
	return gathered
}

// ownGroup returns what a variant knows its group by, and the group's name if it gives one.
func (it *item) ownGroup() (key, name string) {
	for _, child := range it.children {
		if child.role == "isvariantof" {
			return cmp.Or(child.id, child.groupID, child.name), child.name
		}
	}
	return it.group, ""
}

// byLikeness returns products in the order of how much of the title their names cover.
func byLikeness(products []*item, title wordSet) []*item {
	covered := make(map[*item]float64, len(products))
	for _, p := range products {
		_, covered[p] = title.overlap(p.name)
	}
	return slices.SortedStableFunc(slices.Values(products), func(a, b *item) int { return cmp.Compare(covered[b], covered[a]) })
}

// A VariantChange is a variant's offer before and after an edit. Was is empty for a new one.
type VariantChange struct{ Was, Now Offer }

// VariantChanges returns the offers that differ between two versions of a variant's
// line. Variants that share a name share a line.
func VariantChanges(before, after string) (changes []VariantChange) {
	earlier, later := readVariantLine(before), readVariantLine(after)
	gone, come := without(earlier, later), without(later, earlier)
	for i, now := range come {
		change := VariantChange{Now: now}
		if i < len(gone) {
			change.Was = gone[i]
		}
		changes = append(changes, change)
	}
	return changes
}

func without(offers, others []Offer) (rest []Offer) {
	isOther := make(map[Offer]bool, len(others))
	for _, o := range others {
		isOther[o] = true
	}
	for _, o := range offers {
		if !isOther[o] {
			rest = append(rest, o)
		}
	}
	return rest
}

// readVariantLine undoes spellLines. It returns nothing for any other text.
func readVariantLine(line string) (offers []Offer) {
	const nameStart, nameEnd = linePrefix + " (", "): "
	end := strings.LastIndex(line, nameEnd)
	if !IsVariantLine(line) || end < 0 {
		return nil
	}
	for spelling := range strings.SplitSeq(line[end+len(nameEnd):], "; ") {
		o := Offer{Name: line[len(nameStart):end]}
		for part := range strings.SplitSeq(spelling, ", ") {
			amount, currency, _ := strings.Cut(part, " ")
			if strings.Trim(amount, "0123456789.") == "" {
				o.Price, o.Currency = Amount(amount), currency
			} else {
				o.Availability = availabilityOf(part)
			}
		}
		if spellOffer(o) != spelling {
			return nil
		}
		offers = append(offers, o)
	}
	return offers
}
