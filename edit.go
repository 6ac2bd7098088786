package cif

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/cif/cif/internal/engine"
)

// An Edit is one block that differs from the accepted version. It round-trips
// through JSON, so that it can come back as feedback.
//
// Where the edits of a result would repeat more than 128 KiB of headings, columns
// and records, and 256 bytes for each edit, later ones have these names cut short.
// Only the first edit of a record is then sure to have its link.
type Edit struct {
	Kind EditKind `json:"kind"`
	// Before is empty for an added block, and After for a removed one.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Section is the ID of the block's section.
	Section string `json:"section"`
	// Key names the block's place in this state, through later edits and moves.
	Key string `json:"key"`

	// Importance is the edit's grade, and Reason says why if it is minor.
	Importance Importance  `json:"importance,omitempty"`
	Reason     MinorReason `json:"reason,omitempty"`

	// Heading holds the headings above the block, the outermost first, with " › "
	// between them.
	Heading string `json:"heading,omitempty"`
	// Record is the entry of a list that the block is in, if any.
	Record *Record `json:"record,omitempty"`
	// Column holds the headers of the cells that changed, in a row of a table.
	Column string `json:"column,omitempty"`
	// Price is set if the edit changes a price.
	Price *PriceChange `json:"price,omitempty"`
}

// An Importance says whether a change is likely to be what the page is watched for.
// Alerts that an earlier release stored have none, and count as major.
type Importance string

// The grades.
const (
	Major Importance = "major"
	Minor Importance = "minor"
)

// A MinorReason says why an edit is minor.
type MinorReason string

// The reasons for a minor edit.
const (
	MinorOutside   MinorReason = "outside"   // it is outside the main content
	MinorMoved     MinorReason = "moved"     // the text only moved
	MinorCosmetic  MinorReason = "cosmetic"  // only letter case, spacing or punctuation, in no sentence
	MinorRecurring MinorReason = "recurring" // the text has come and gone before
)

// A Record is one entry of a list: a card, a row, an item, or an element of an array.
type Record struct {
	Title string `json:"title,omitempty"`
	// Link is absolute, if the capture has a URL. One of over 2,048 bytes is left out.
	Link string `json:"link,omitempty"`
}

// An EditKind says what happened to a block.
type EditKind string

// The kinds of edit.
const (
	EditAdded    EditKind = "added"
	EditRemoved  EditKind = "removed"
	EditModified EditKind = "modified"
	EditMoved    EditKind = "moved"
)

var editKinds = [...]EditKind{engine.Added: EditAdded, engine.Removed: EditRemoved, engine.Modified: EditModified, engine.Moved: EditMoved}

func newEdit(e engine.Edit) Edit {
	edit := Edit{
		Kind: editKinds[e.Kind], Before: e.Before, After: e.After, Section: e.Section.String(), Key: formatKey(e.Key),
		Heading: e.Heading, Column: e.Column, Importance: Major,
	}
	if e.Minor != "" {
		edit.Importance, edit.Reason = Minor, MinorReason(e.Minor)
	}
	if e.Record != nil {
		edit.Record = newRecord(e.Record)
	}
	return edit
}

// newRecord leaves out a link that the engine has cut, since it leads nowhere.
func newRecord(r *engine.Record) *Record {
	if len(r.Link) > engine.LongestLink {
		return &Record{Title: r.Title}
	}
	return &Record{Title: r.Title, Link: r.Link}
}

// Edits repeat their heading, column and record. A page can put any number of short
// blocks under long ones, so what is repeated has a budget.
const (
	// contextReserve is more than the edits of an ordinary change repeat.
	contextReserve = 128 << 10
	// contextPerEdit is what each edit adds to the budget. It holds three names of
	// shortContext bytes, each with its "…".
	contextPerEdit = 256
	shortContext   = 80
)

// boundContext cuts the names of the edits that are past the budget, and leaves out
// their links. The first edit of each record has that record whole.
func boundContext(edits []Edit) {
	room, named := contextReserve, map[Record]bool{}
	for i := range edits {
		e := &edits[i]
		repeatsRecord := e.Record != nil && named[*e.Record]
		if e.Record != nil {
			named[*e.Record] = true
		}
		room += contextPerEdit
		if e.contextBytes(repeatsRecord) > room {
			e.Heading, e.Column = shortName(e.Heading), shortName(e.Column)
			if repeatsRecord {
				e.Record = &Record{Title: shortName(e.Record.Title)}
			}
		}
		room -= e.contextBytes(repeatsRecord)
	}
}

func (e Edit) contextBytes(withRecord bool) int {
	size := len(e.Heading) + len(e.Column)
	if withRecord {
		size += len(e.Record.Title) + len(e.Record.Link)
	}
	return size
}

func shortName(name string) string {
	short, _ := excerpt(name, name, shortContext)
	return short
}

func formatKey(key uint32) string { return hex.EncodeToString(binary.BigEndian.AppendUint32(nil, key)) }

// parseKey is the inverse of formatKey. It returns 0 for what is no key.
func parseKey(text string) uint32 {
	key, err := strconv.ParseUint(text, 16, 32)
	if err != nil {
		return 0
	}
	return uint32(key)
}

// internal is the inverse of newEdit. An edit that cif did not make has no key.
func (e Edit) internal() engine.Edit {
	kind := slices.Index(editKinds[:], e.Kind)
	if kind < 1 {
		return engine.Edit{}
	}
	return engine.Edit{Kind: engine.Kind(kind), Before: e.Before, After: e.After, Key: parseKey(e.Key)}
}
