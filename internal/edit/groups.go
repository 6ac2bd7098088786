package edit

import "github.com/cif/cif/internal/page"

// addGroups ends the heading of an edit in a table with that of its group of rows.
func (l *List) addGroups() {
	opener, edits := -1, l.Edits
	for k := 0; len(edits) > 0; k++ {
		if l.opensGroup(k) {
			opener = k
		}
		for ; len(edits) > 0 && int(edits[0].slot) == k; edits = edits[1:] {
			if opener < 0 || !l.areSiblings(opener, k) {
				continue
			}
			e := &edits[0]
			if e.Heading != "" {
				e.Heading += HeadingSeparator
			}
			e.Heading += l.Slots[opener].Text()
		}
	}
}

// opensGroup reports whether slot k is a whole row of one cell, above a row of several.
func (l *List) opensGroup(k int) bool {
	if k+1 == len(l.Slots) || !l.areSiblings(k, k+1) {
		return false
	}
	slot := &l.Slots[k]
	isWhole := k == 0 || l.Slots[k-1].Record != slot.Record
	text := slot.Text()
	isLabel := text != "" && len(text) <= longestHeading && !page.IsRow(text) && !l.Records[slot.Record-1].IsEntry()
	return isWhole && isLabel && page.IsRow(l.Slots[k+1].Text())
}

// areSiblings reports whether two slots are in different records of one list.
func (l *List) areSiblings(j, k int) bool {
	a, b := l.Slots[j].Record, l.Slots[k].Record
	if a == 0 || b == 0 || a == b {
		return false
	}
	x, y := &l.Records[a-1], &l.Records[b-1]
	return x.List == y.List && x.Parent == y.Parent
}
