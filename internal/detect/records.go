package detect

import (
	"slices"

	"github.com/cif/cif/internal/condition"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// An Entry is a record of a list or an item of a feed, with the terms that it states.
type Entry struct {
	document.Item
	Price offer.Price
	Stock value.Stock
}

func readerOf(p *page.Page) offer.TextReader {
	return offer.TextReader{Language: p.Language, Data: len(p.Blocks) > 0 && p.Blocks[0].Flags&page.Keyed != 0}
}

// announce gives each new entry to the first of its edits.
func announce(edits []Edit, p *page.Page, reader offer.TextReader) {
	var listing *condition.Listing
	announced := map[*edit.Record]bool{}
	for i := range edits {
		e := &edits[i]
		var texts []string
		switch {
		case e.Item != nil:
			e.Event, texts = &Entry{Item: *e.Item}, []string{e.After}
		case e.Record != nil && e.Record.IsEvent && !announced[e.Record]:
			announced[e.Record] = true
			e.Event, texts = newEntry(e.Record.Title, e.Record.Link), e.Record.Texts
		default:
			continue
		}
		if listing == nil {
			listing = condition.NewListing(p, reader)
		}
		e.Event.Price, e.Event.Stock = listing.Terms(e.Event.Title, texts)
	}
}

// newEntry leaves out a link that is too long for the engine to keep whole.
func newEntry(title, link string) *Entry {
	if len(link) > match.LongestLink {
		link = ""
	}
	return &Entry{Item: document.Item{Title: title, Link: link}}
}

// Entries returns the records of the content, in the page's order.
func (d *Document) Entries() (entries []Entry) {
	p := &d.Content.Page
	o := outline{Page: p, listing: condition.NewListing(p, readerOf(p))}
	owners, isGroup := o.owners()
	isContent := make([]bool, len(p.Blocks))
	for _, section := range d.Content.Sections {
		for i := range section.Blocks {
			isEmbedded := i < len(section.Embedded) && section.Embedded[i]
			isContent[section.First+i] = section.ID.Type().Main() && !isEmbedded
		}
	}
	texts := make([][]string, len(p.Records))
	for i, owner := range owners {
		if owner != page.NoRecord && isContent[i] {
			texts[owner] = append(texts[owner], p.Blocks[i].Text)
		}
	}
	for r, record := range p.Records {
		if texts[r] == nil || isGroup[r] {
			continue
		}
		entry := newEntry(record.Title, record.Link)
		if d.Content.Feed && r < len(d.Content.Items) {
			entry.Item = d.Content.Items[r]
		}
		entry.Price, entry.Stock = o.listing.Terms(entry.Title, texts[r])
		entries = append(entries, *entry)
	}
	return entries
}

// An outline tells the records of a page from their parts, and from the groups around them.
type outline struct {
	*page.Page
	listing *condition.Listing
}

// owners returns the record that each block belongs to, and marks the records that only group others.
func (o outline) owners() (owners []int32, isGroup []bool) {
	owners, isGroup = slices.Repeat([]int32{page.NoRecord}, len(o.Blocks)), make([]bool, len(o.Records))
	isPriceList, holders := o.priceLists(), o.holdersOfTitles()
	for r, record := range o.Records {
		around := owners[record.First]
		hasFields := record.End-record.First > 1 || o.Blocks[record.First].IsRow() || isPriceList[record.List]
		var standsAlone bool
		switch {
		case around == page.NoRecord:
			standsAlone = record.Title != "" || isEntry(record)
		case isEntry(o.Records[around]): // its tags have links, and no fields
			standsAlone = isEntry(record) && hasFields && record.Link+record.ID != o.Records[around].Link+o.Records[around].ID
		default:
			isLabel := record.Title == "" || holders[record.Title] > 1
			standsAlone = isEntry(record) || hasFields && !isLabel
			isGroup[around] = isGroup[around] || standsAlone
		}
		for i := record.First; standsAlone && i < record.End; i++ {
			owners[i] = int32(r)
		}
	}
	return owners, isGroup
}

func isEntry(r page.Record) bool { return r.Link != "" || r.ID != "" }

// holdersOfTitles counts the inner records by their titles. One that many
// records hold, such as a row "Price", is a field of each.
func (o outline) holdersOfTitles() map[string]int {
	holders := map[string]int{}
	for _, record := range o.Records {
		if o.Lists[record.List].Parent != page.NoRecord {
			holders[record.Title]++
		}
	}
	return holders
}

// priceLists marks the inner lists of which most lines have a price, as in a menu.
func (o outline) priceLists() []bool {
	lead := make([]int, len(o.Lists)) // of the lines with a price over the other records
	for _, record := range o.Records {
		lead[record.List]--
		if o.Lists[record.List].Parent == page.NoRecord || record.End-record.First > 1 {
			continue
		}
		if price, _ := o.listing.Terms("", []string{o.Blocks[record.First].Text}); price.Amount != "" {
			lead[record.List] += 2
		}
	}
	isPriceList := make([]bool, len(lead))
	for i := range lead {
		isPriceList[i] = lead[i] > 0
	}
	return isPriceList
}
