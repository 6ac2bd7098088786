// Package headline says in one line what a change is: its most important edit, what
// that belongs to, and how many others there are.
package headline

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/inert"
	"github.com/cif/cif/internal/value"
)

// Longest is the most characters of a headline, which is what a phone's notice shows.
const Longest = 160

// An Edit is a block that differs, with its context.
type Edit struct {
	Category      edit.Category
	Minor         bool
	Before, After string
	// Heading is the innermost above the block, and Title and Link are its record's.
	Heading, Title, Link, Column string
	// WasPrice and Price are set if the edit changes a price.
	WasPrice, Price string
}

// A change is what a person counts as one: a modified block, or blocks that came,
// went or moved together. It holds only as many of them as a quote can show.
type change []Edit

// Of returns the headline for some edits, in the page's order. offer is what has happened
// to the page's own offer, or empty. Nothing outranks that.
func Of(edits iter.Seq[Edit], offer string) string {
	var lead change
	var counts [edit.NumCategories]int
	total, best := 0, math.MaxInt
	for c := range changesOf(edits) {
		counts[c[0].Category]++
		total++
		if c.rank(false) >= best {
			continue // as a trifle it would only rank lower
		}
		if rank := c.rank(c[0].isTrifle()); rank < best {
			lead, best = slices.Clone(c), rank
		}
	}
	if offer != "" {
		return withRest(offer, others(total-counts[edit.Price]-counts[edit.Availability]))
	}
	if total == 0 {
		return ""
	}
	category := lead[0].Category
	isEntry := category == edit.NewEntry || category == edit.RemovedEntry
	alike := counts[category]
	switch {
	case !isEntry || alike == 1:
		return withRest(lead.phrase(), others(total-1))
	case alike == total:
		return withRest(lead.phrase(), fmt.Sprintf(", and %d more", alike-1))
	}
	return withRest(lead.phrase(), fmt.Sprintf(" and %d more", alike-1)+others(total-alike))
}

func others(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return ", and 1 other change"
	}
	return fmt.Sprintf(", and %d other changes", count)
}

func withRest(phrase, rest string) string { return cut(phrase, Longest-len(rest)) + rest }

// changesOf yields each change in the memory of the one before.
func changesOf(edits iter.Seq[Edit]) iter.Seq[change] {
	return func(yield func(change) bool) {
		var c change
		for e := range edits {
			if len(c) > 0 && !c[0].goesWith(&e) {
				if !yield(c) {
					return
				}
				c = c[:0]
			}
			if len(c) < enoughQuoted { // each adds a character at least
				c = append(c, e)
			}
		}
		if len(c) > 0 {
			yield(c)
		}
	}
}

func (e *Edit) goesWith(next *Edit) bool {
	isModified := e.Before != "" && e.After != "" && e.Category != edit.Move
	sameWay := (e.Before == "") == (next.Before == "") && (e.After == "") == (next.After == "")
	sameKind := sameWay && e.Category == next.Category && e.Minor == next.Minor
	startsAnother := e.text() == next.text() || strings.Contains(e.text(), "\t") && strings.Contains(next.text(), "\t")
	return !isModified && sameKind && !startsAnother && e.Title == next.Title && e.Link == next.Link
}

func (e *Edit) text() string { return cmp.Or(e.After, e.Before) }

// longestTrifle bounds the work of looking for one.
const longestTrifle = 4 << 10

// rank is lower for what matters more. A line such as "Last updated" only says that
// something else has happened, and a comma says nothing, so these follow other wording.
func (c change) rank(isTrifle bool) int {
	const step = 2 // leaves room between two categories
	e := &c[0]
	rank := step * int(e.Category)
	if isTrifle {
		rank = step*int(edit.Wording) + 1
	}
	if e.Minor {
		rank += step * int(edit.NumCategories)
	}
	return rank
}

func (e *Edit) isTrifle() bool {
	if len(e.text()) > longestTrifle {
		return false
	}
	switch e.Category {
	case edit.Date, edit.Figure:
		return value.IsByline(e.After, "")
	case edit.Wording:
		return grade.IsCosmetic(e.Before, e.After) || value.IsByline(e.text(), "")
	default:
		return false
	}
}

// oneLine makes text safe for a subject line or a terminal.
func oneLine(text string) string {
	cells := strings.FieldsFunc(text, func(r rune) bool { return r == '\t' })
	return strings.Join(strings.Fields(inert.Line(strings.Join(cells, " | "))), " ")
}

// cut returns text as one line of at most so many characters, ending with a word if it can.
func cut(text string, most int) string {
	text = oneLine(strings.ToValidUTF8(text[:min(len(text), 2*utf8.UTFMax*most)], ""))
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	text = string([]rune(text)[:most-1])
	if space := strings.LastIndexByte(text, ' '); space > len(text)/2 {
		text = text[:space]
	}
	return strings.TrimRight(text, " ,;:|") + "…"
}
