package match

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// listRecords returns the document's records as they are kept, and tells each
// slot which one it is in. Lists in chrome are left out, as is prose with no title.
// An advert among entries is kept, since it may be a plain entry on the next visit.
func (p *builder) listRecords(slots []memory.Slot) []memory.Record {
	doc := &p.Doc.Page
	if len(doc.Records) == 0 {
		return nil
	}
	records := make([]memory.Record, 0, len(doc.Records))
	numbers := make([]int32, len(doc.Records)) // of each record, or of the nearest around it that is kept
	inContent := make([]bool, len(doc.Lists))
	for r := range doc.Records {
		from := &doc.Records[r]
		inContent[from.List] = inContent[from.List] || slots[from.First].IsContent() || slots[from.End-1].IsContent()
	}
	for r := range doc.Records {
		from, list := &doc.Records[r], &doc.Lists[doc.Records[r].List]
		if list.Parent != page.NoRecord {
			numbers[r] = numbers[list.Parent]
		}
		own := slots[from.First:from.End]
		isContent := own[0].IsContent() || own[len(own)-1].IsContent()
		isAdvert := inContent[from.List] && from.Link != "" && len(own) > 1
		if from.Title == "" && from.ID == "" || !isContent && !isAdvert {
			continue
		}
		records = append(records, p.newRecord(from, list.Key, numbers[r], own))
		numbers[r] = int32(len(records))
	}
	eachInnermost(doc, func(r int, first, end int32) {
		for j := first; j < end; j++ {
			slots[j].Record = numbers[r]
			if doc.Lists[doc.Records[r].List].Ordered {
				slots[j].Role |= memory.Ranked
			}
		}
	})
	return records
}

// titleReach is how many of a record's first blocks are tried as its title.
const titleReach = 8

func (p *builder) newRecord(from *page.Record, list uint32, parent int32, own []memory.Slot) memory.Record {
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
	if p.capture.KeepText {
		r.Address = storable(page.Shortened(from.Link, LongestLink))
		if title < 0 {
			r.Name = storable(from.Title)
		}
	}
	return r
}

// LongestLink is the most bytes of a link that are kept, as many as a sitemap
// allows. Nested records may each have the same link.
const LongestLink = 2048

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
func (p *builder) carryRecords(in *input, pairs *pairing) []int32 {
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
			p.Records = append(p.Records, record)
			*number = int32(len(p.Records))
		}
	}
	return numbers
}

// IsIDOf reports whether a value is the id of the record that slot k is in.
func (p *Page) IsIDOf(k int, value string) bool {
	r := p.Slots[k].Record
	return r != 0 && value != "" && p.Records[r-1].ID == shortHash(value)
}
