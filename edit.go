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
type Edit struct {
	Kind EditKind `json:"kind"`
	// Before is empty for an added block, and After for a removed one.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Section is the ID of the block's section.
	Section string `json:"section"`
	// Key names the block's place in this state, through later edits and moves.
	Key string `json:"key"`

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

// A Record is one entry of a list: a card, a row, an item, or an element of an array.
type Record struct {
	Title string `json:"title,omitempty"`
	// Link is absolute, if the capture has a URL.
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
		Heading: e.Heading, Column: e.Column,
	}
	if e.Record != nil {
		edit.Record = &Record{Title: e.Record.Title, Link: e.Record.Link}
	}
	return edit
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
