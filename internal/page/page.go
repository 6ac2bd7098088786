// Package page holds what the readers make of a body: blocks, which are the
// paragraphs, headings, list items and table rows that a visitor sees, and
// the records that they belong to. A [Writer] collects them.
package page

import (
	"errors"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html/atom"
)

// Reading numbers the way in which bytes become blocks, and is stored with each
// baseline. It rises when the same bytes may give other blocks.
const Reading = 3

// ErrTooManyBlocks is returned for a page past a writer's limit.
var ErrTooManyBlocks = errors.New("page: too many blocks")

// A Page is the text of a capture, with what the markup says about its layout.
type Page struct {
	// Text is all blocks, each followed by a line feed.
	Text   string
	Blocks []Block
	// Hidden is the text that the markup holds and does not show. It is no part
	// of Text, and its blocks have no targets.
	Hidden []Block
	// Lists and Records are in the page's order, each before those inside it.
	Lists   []List
	Records []Record
	// Dialect is that of a table of CSV or TSV, and nil for other formats.
	Dialect *Dialect
	// Regions lists the landmarks and named elements that hold blocks, each after those inside it.
	Regions []Region
	// Tree is that of a whole page of HTML, and otherwise nil. Like Regions, it ends with the reading.
	Tree *Tree
	// Targets holds the link and image addresses of all blocks.
	Targets []string
	// Language is the primary subtag of the root element's lang, in lower case.
	Language string
	// Scripted reports whether the page runs scripts.
	Scripted bool
	// FromNoscript reports whether the page is a shell whose noscript content was read.
	FromNoscript bool
	// Reloads reports whether a meta element has the browser load the page again.
	Reloads bool
	// Passwords and Busy hold the number of blocks before each field for a
	// password, and before each element that shows that it is still loading.
	Passwords, Busy []int32
	// Look is a hash of images, classes and styles, if the reader was asked for it.
	Look uint64
}

// A Block is one unit of text. It holds no line feed and no repeated space;
// a tab stands between the cells of a row.
type Block struct {
	Text string
	Hash uint64
	// Path is a hash of the names of the elements around the block. The items
	// of one list share it.
	Path uint32
	// Field names the block's part in the innermost record that holds it. The
	// same part of the list's other records has the same. It is zero outside records.
	Field uint32
	// Linked counts the bytes of Text that are in links and controls.
	Linked int32
	// Page.Targets[FirstTarget:EndTarget] are the block's addresses, and
	// TargetHash is their hash, or zero if there are none.
	FirstTarget, EndTarget int32
	TargetHash             uint32
	// ShownBefore is set for a hidden block, to the number of shown ones that start before it.
	ShownBefore int32
	// Heading is the level of a heading, or zero.
	Heading uint8
	Flags   Flags
	// IsAlt says that Text is only the alt text of an image.
	IsAlt bool
}

// Flags are facts about a block.
type Flags uint8

// The flags.
const (
	Title     Flags = 1 << iota // the document's title
	Control                     // holds a button or a form control
	Sponsored                   // holds a link that is marked as paid
	Timer                       // inside an element that is marked as a countdown
	Excluded                    // matched by an ignore selector
	Starts                      // first in a section element
	Keyed                       // made of the keys and values of JSON or XML
)

// A Region is an element and the blocks Blocks[First:End] inside it. Its
// attribute values are as written.
type Region struct {
	Atom            atom.Atom
	Role, Class, ID string
	First, End      int32
}

// Hash is the hash of a block's text. It is never zero, and has 48 bits: enough
// that no edit goes unseen by chance, and few enough to store one per block.
func Hash(text string) uint64 { return max(xxhash.Sum64String(text)>>16, 1) }

// KeyedValue returns the value in the text of a [Keyed] block, without its quotes.
func KeyedValue(text string) string {
	_, value, _ := strings.Cut(text, ": ")
	return strings.Trim(value, `"`)
}
