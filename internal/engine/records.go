package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// listRecords returns the document's records as they are kept, and tells each
// slot which one it is in. Lists in chrome are left out, as is prose with no title.
// An advert among entries is kept, since it may be a plain entry on the next visit.
func (c *Comparison) listRecords(slots []memory.Slot) []memory.Record {
	p := &c.doc.Page
	if len(p.Records) == 0 {
		return nil
	}
	records := make([]memory.Record, 0, len(p.Records))
	numbers := make([]int32, len(p.Records)) // of each record, or of the nearest around it that is kept
	inContent := make([]bool, len(p.Lists))
	for r := range p.Records {
		from := &p.Records[r]
		inContent[from.List] = inContent[from.List] || slots[from.First].IsContent() || slots[from.End-1].IsContent()
	}
	for r := range p.Records {
		from, list := &p.Records[r], &p.Lists[p.Records[r].List]
		if list.Parent != page.NoRecord {
			numbers[r] = numbers[list.Parent]
		}
		own := slots[from.First:from.End]
		isContent := own[0].IsContent() || own[len(own)-1].IsContent()
		isAdvert := inContent[from.List] && from.Link != "" && len(own) > 1
		if from.Title == "" && from.ID == "" || !isContent && !isAdvert {
			continue
		}
		records = append(records, c.newRecord(from, list.Key, numbers[r], own))
		numbers[r] = int32(len(records))
	}
	eachInnermost(p, func(r int, first, end int32) {
		for j := first; j < end; j++ {
			slots[j].Record = numbers[r]
			if p.Lists[p.Records[r].List].Ordered {
				slots[j].Role |= memory.Ranked
			}
		}
	})
	return records
}

// titleReach is how many of a record's first blocks are tried as its title.
const titleReach = 8

func (c *Comparison) newRecord(from *page.Record, list uint32, parent int32, own []memory.Slot) memory.Record {
	r := memory.Record{List: list, Parent: parent, ID: shortHash(from.ID), Link: shortHash(from.Link)}
	title := -1
	if from.Title != "" {
		hash := page.Hash(from.Title)
		r.Title = max(uint32(hash), 1)
		title = slices.IndexFunc(own[:min(len(own), titleReach)], func(s memory.Slot) bool { return s.Now.Hash == hash })
	}
	if title >= 0 {
		own[title].Role |= memory.Title
	}
	r.Loose = len(own) == 1 && title == 0 && r.Link == 0 && r.ID == 0
	if c.engine.KeepText {
		r.Address = storable(shortened(from.Link, LongestLink))
		if title < 0 {
			r.Name = storable(from.Title)
		}
	}
	return r
}

// LongestLink is the most bytes of a link that are kept, as many as a sitemap
// allows. Nested records may each have the same link.
const LongestLink = 2048

// shortened returns a text of more than limit bytes as its start and "…", which
// together are still more than limit.
func shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := limit
	for end < min(len(text), limit+utf8.UTFMax) && !utf8.RuneStart(text[end]) {
		end++
	}
	return text[:end] + "…"
}

// WithAddresses returns knowledge whose records show their links as rewrite gives
// them. The hashes by which records are matched stay.
func (k *Knowledge) WithAddresses(rewrite func(string) string) *Knowledge {
	next := k
	for r := range k.records {
		address := rewrite(k.records[r].Address)
		if address == k.records[r].Address {
			continue
		}
		if next == k {
			next = new(*k)
			next.records = slices.Clone(k.records)
		}
		next.records[r].Address = address
	}
	return next
}

func shortHash(text string) uint32 {
	if text == "" {
		return 0
	}
	return max(uint32(page.Hash(text)), 1)
}

// storable returns text as one line that JSON can hold.
func storable(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, "\n") {
		return text
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\n", " "), "")
}

// eachInnermost calls f for each run of blocks that is directly in a record.
func eachInnermost(p *page.Page, f func(record int, first, end int32)) {
	var open []int
	at := int32(0)
	closeUpTo := func(block int32) {
		for len(open) > 0 && at < block {
			r := open[len(open)-1]
			end := p.Records[r].End
			if at < end {
				f(r, at, min(end, block))
				at = min(end, block)
			}
			if end <= block {
				open = open[:len(open)-1]
			}
		}
		at = block
	}
	for r := range p.Records {
		closeUpTo(p.Records[r].First)
		open = append(open, r)
	}
	closeUpTo(int32(len(p.Blocks)))
}

// carryRecords adds to the new records those that only empty slots are in.
// It returns the number that each old record has among them.
func (c *Comparison) carryRecords(in *match.Input, pairs *match.Pairs) []int32 {
	numbers := pairs.NewRecordOf
	if numbers == nil {
		numbers = make([]int32, len(in.OldRecords)+1)
	}
	needed := make([]bool, len(numbers))
	for i := range in.Old {
		needed[in.Old[i].Record] = needed[in.Old[i].Record] || pairs.Emptied(i)
	}
	for r := len(in.OldRecords); r > 0; r-- {
		parent := in.OldRecords[r-1].Parent
		needed[parent] = needed[parent] || needed[r] && numbers[r] == 0
	}
	for r, record := range in.OldRecords {
		if number := &numbers[r+1]; needed[r+1] && *number == 0 {
			record.Parent = numbers[record.Parent]
			record.Name, record.Address = strings.Clone(record.Name), strings.Clone(record.Address)
			c.next.records = append(c.next.records, record)
			*number = int32(len(c.next.records))
		}
	}
	return numbers
}

// dropUnusedRecords removes the records that no slot is in.
func (k *Knowledge) dropUnusedRecords() {
	used := make([]bool, len(k.records)+1)
	for i := range k.slots {
		used[k.slots[i].Record] = true
	}
	for r := len(k.records); r > 0; r-- {
		parent := k.records[r-1].Parent
		used[parent] = used[parent] || used[r]
	}
	if !slices.Contains(used[1:], false) {
		return
	}
	var kept []memory.Record
	numbers := make([]int32, len(used))
	for r, record := range k.records {
		if used[r+1] {
			record.Parent = numbers[record.Parent]
			kept = append(kept, record)
			numbers[r+1] = int32(len(kept))
		}
	}
	k.records = kept
	for i := range k.slots {
		k.slots[i].Record = numbers[k.slots[i].Record]
	}
}

// blocksOfRecords counts those of each record and the records in it, by its number.
func (c *Comparison) blocksOfRecords() []int32 {
	if c.lists.blocks != nil {
		return c.lists.blocks
	}
	counts := make([]int32, len(c.next.records)+1)
	for k := range c.next.slots {
		if slot := &c.next.slots[k]; slot.Now.Present() {
			counts[slot.Record]++
		}
	}
	for r := len(c.next.records); r > 0; r-- {
		counts[c.next.records[r-1].Parent] += counts[r]
	}
	c.lists.blocks = counts
	return counts
}
