package cif

import (
	"fmt"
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
	return Edit{editKinds[e.Kind], e.Before, e.After, e.Section.String(), fmt.Sprintf("%08x", e.Key)}
}

// internal is the inverse of newEdit. An edit that cif did not make has no key.
func (e Edit) internal() engine.Edit {
	key, err := strconv.ParseUint(e.Key, 16, 32)
	kind := slices.Index(editKinds[:], e.Kind)
	if err != nil || kind < 1 {
		return engine.Edit{}
	}
	return engine.Edit{Kind: engine.Kind(kind), Before: e.Before, After: e.After, Key: uint32(key)}
}
