package cif

import "github.com/cif/cif/internal/detect"

// Records returns the entries of the lists in the main content, in the page's order:
// cards, rows of a table or of CSV, elements of an array, and items of a feed. They
// have the form of [Result.Events]. The lines of a card are not entries of their
// own, and nor is a group with no link that holds entries.
//
// Check [Document.Fault] first, since an error page has no records either.
func (d *Document) Records() []Item {
	entries := d.doc.Entries()
	items := make([]Item, len(entries))
	for i := range entries {
		items[i] = newItem(&entries[i])
	}
	return items
}

func newItem(e *detect.Entry) Item {
	return Item{
		ID: e.ID, Title: e.Title, Link: e.Link, Published: e.Published, Text: e.Text, Extra: e.Extra,
		Price: string(e.Price.Amount), Currency: e.Price.Currency, Availability: availabilities[e.Stock],
	}
}
