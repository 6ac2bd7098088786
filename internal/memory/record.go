package memory

import (
	"cmp"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/pack"
)

// A Record is what is kept of one entry of a list. Slots refer to records by
// number, from 1, and a record comes after the one that holds it.
type Record struct {
	// List is the key of its list, and Parent the number of the record around that.
	List   uint32
	Parent int32
	// ID, Link and Title are hashes. Each is zero for none.
	ID, Link, Title uint32
	// Loose says that the record is one line with nothing to know it by but its
	// text, which is matched as that of any other block.
	Loose bool
	// Name and Address are the texts of Title and Link. A field keeps neither, and
	// Name is left out if the record has a block with the role Title.
	Name, Address string
}

// Identity returns the surest hash that the record has.
func (r *Record) Identity() uint32 { return cmp.Or(r.ID, r.Link, r.Title) }

// Key names the record among those of all lists.
func (r *Record) Key() uint32 {
	return max(uint32(form.Mix(uint64(r.List), uint64(r.Identity()))), 1)
}

// IsEntry reports whether the record is a thing of its own, with a link or an id,
// and not only a group of lines.
func (r *Record) IsEntry() bool { return r.Link != 0 || r.ID != 0 }

// IsListed reports whether a slot's record is a thing that a list offers or reports,
// whose return is news. A line of plain words may be copy under test.
func (r *Record) IsListed(slot *Slot) bool {
	hasFigure := len(slot.Now.Get().Numerals)+len(slot.Accepted().Get().Numerals) > 0
	return !r.Loose || hasFigure
}

// codeRecords writes or reads records, without their text.
func codeRecords(c *pack.Codec, records *[]Record) {
	previous, number := &Record{}, int32(0)
	pack.Slice(c, records, func(r *Record) {
		number++
		inOtherList := r.List != previous.List || r.Parent != previous.Parent
		hasID, hasLink, hasTitle := r.ID != 0, r.Link != 0, r.Title != 0
		c.Flags(&inOtherList, &hasID, &hasLink, &hasTitle, &r.Loose)
		if inOtherList {
			pack.Hash(c, &r.List, 4)
			pack.Int(c, &r.Parent)
		} else if c.Reading() {
			r.List, r.Parent = previous.List, previous.Parent
		}
		if hasID {
			pack.Hash(c, &r.ID, 4)
		}
		if hasLink {
			pack.Hash(c, &r.Link, 4)
		}
		if hasTitle {
			pack.Hash(c, &r.Title, 4)
		}
		c.Require(0 <= r.Parent && r.Parent < number)
		previous = r
	})
}

// appendRecordText appends the records' names and addresses, a line each.
func appendRecordText(text []byte, records []Record) []byte {
	for i := range records {
		r := &records[i]
		text = append(append(text, r.Name...), '\n')
		if r.Link != 0 {
			text = append(append(text, r.Address...), '\n')
		}
	}
	return text
}

// setRecordText gives records that were just read the text of appendRecordText.
// It returns what is left of that, and reports whether it fits.
func setRecordText(records []Record, text string) (rest string, fits bool) {
	for i := range records {
		r := &records[i]
		r.Name, text, fits = strings.Cut(text, "\n")
		if fits && r.Link != 0 {
			r.Address, text, fits = strings.Cut(text, "\n")
		}
		if !fits {
			return text, false
		}
	}
	return text, true
}
