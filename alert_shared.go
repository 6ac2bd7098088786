package cif

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/monitor"
)

// Pieces returns one for each edit, then one for what else has changed or failed, and
// then one for a recovery.
func (a *storedAlert) Pieces() (pieces []monitor.Piece) {
	r := &a.Result
	for _, e := range a.Edits {
		pieces = append(pieces, a.pieceOf(e))
	}
	switch {
	case r.Fault == FaultStatus:
		pieces = append(pieces, monitor.Piece{What: monitor.Hash("fault", string(r.Fault), r.Detail)})
	case r.Fault != "": // the detail may name the page
		pieces = append(pieces, monitor.Piece{What: monitor.Hash("fault", string(r.Fault))})
	case a.hasMoreThanEdits():
		pieces = append(pieces, monitor.Piece{})
	}
	if a.Recovered {
		pieces = append(pieces, monitor.Piece{What: monitor.Hash("recovery")})
	}
	return pieces
}

// hasMoreThanEdits reports whether a change has something that its edits may not show.
func (a *storedAlert) hasMoreThanEdits() bool {
	r := &a.Result
	return r.Changed && (len(a.Edits) == 0 || r.Visual != nil || r.OfferBefore != nil)
}

// pieceOf leaves the price and availability of a page's product to that page. Three
// products that sell out are three pieces of news.
func (a *storedAlert) pieceOf(e Edit) monitor.Piece {
	isOffer := e.Category == CategoryPrice || e.Category == CategoryAvailability
	if isOffer && a.Result.OfferBefore != nil {
		return monitor.Piece{}
	}
	record := cmp.Or(e.Record, &Record{})
	return monitor.Piece{
		What:  monitor.Hash(string(e.Kind), e.Before, e.After, e.Column, record.Title, record.Link),
		Where: monitor.Hash(e.Heading),
	}
}

// Part returns an alert with some of the pieces, given by their positions in order.
func (a *storedAlert) Part(id string, pieces []int, isOwn bool) *storedAlert {
	part := *a
	part.ID, part.Edits = id, nil
	for _, i := range pieces {
		if i < len(a.Edits) {
			part.Edits = append(part.Edits, a.Edits[i])
		}
	}
	recovery := len(a.Edits)
	if a.hasMoreThanEdits() {
		recovery++
	}
	part.Recovered = a.Recovered && pieces[len(pieces)-1] == recovery
	if id != a.ID {
		part.Dropped = 0
	}
	r := &part.Result
	if !isOwn {
		r.dropWhatIsThePages()
	}
	if hasMore := isOwn && a.hasMoreThanEdits(); len(part.Edits) == 0 && !hasMore {
		r.Changed, r.Type, r.Summary = false, TypeUnchanged, ""
	}
	isInDoubt := a.Result.Importance != Minor && !slices.ContainsFunc(a.Edits, func(e Edit) bool { return e.Importance == Major })
	r.narrowTo(part.Edits, isInDoubt || r.OfferBefore != nil)
	return &part
}

// Cover makes the alert stand for those of several pages.
func (a *storedAlert) Cover(c monitor.Cover) {
	a.ID, a.URLs, a.Dropped = c.ID, c.URLs, c.Dropped
	r := &a.Result
	r.dropWhatIsThePages()
	if c.HeadingsDiffer {
		for _, edits := range [][]Edit{a.Edits, r.DiffEdits} {
			for i := range edits {
				edits[i].Heading = ""
			}
		}
	}
	r.Headline = r.headlineOf(a.Edits)
}

// dropWhatIsThePages takes out what does not hold for other pages with the same edits.
func (r *Result) dropWhatIsThePages() {
	r.Offer, r.OfferBefore, r.Visual, r.Summary = nil, nil, nil, ""
	r.Ignored, r.IgnoredOmitted, r.Muted = []Ignored{}, 0, nil
}

// narrowTo lays a result out again, with only some of its edits.
func (r *Result) narrowTo(edits []Edit, isMajor bool) {
	room := 0 // what the diff has filled is within its limit
	for _, e := range r.DiffEdits {
		room += e.size()
	}
	r.Edits, r.Blocks = edits, BlockCounts{}
	counts := map[EditKind]*int{EditAdded: &r.Blocks.Added, EditRemoved: &r.Blocks.Removed, EditModified: &r.Blocks.Modified, EditMoved: &r.Blocks.Moved}
	sections, records := map[string]bool{}, map[Record]bool{}
	for _, e := range edits {
		if count := counts[e.Kind]; count != nil {
			*count++
		}
		sections[e.Section] = true
		if e.Record != nil {
			records[Record{Title: e.Record.Title}], records[Record{Link: e.Record.Link}] = true, true
		}
	}
	delete(records, Record{})
	r.SectionsChanged = slices.DeleteFunc(slices.Clone(r.SectionsChanged), func(id string) bool { return !sections[id] })
	r.Events = slices.DeleteFunc(slices.Clone(r.Events), func(i Item) bool {
		return !records[Record{Title: i.Title}] && !records[Record{Link: i.Link}]
	})
	r.setDiff(room)
	r.grade(isMajor)
	r.Headline = r.headlineOf(edits)
}
