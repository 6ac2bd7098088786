package page

// A List is a run of like records.
type List struct {
	// Key is a hash of where the list stands. It stays the same when records
	// are shuffled, added or removed, and when class names change. Lists that
	// stand alike in the records of one list share it.
	Key uint32
	// Parent is the record that holds the list, or NoRecord.
	Parent int32
	// Ordered says that the markup numbers the records.
	Ordered bool
	// Columns are the headers of a table's cells, if it has any.
	Columns []string
}

// NoRecord is the Parent of a list that is in no record.
const NoRecord = -1

// A Record is one entry of a list: a card, a row, a list item, an element of
// an array or an item of a feed.
type Record struct {
	// List is the position of its list in Page.Lists.
	List int32
	// Page.Blocks[First:End] are its blocks, with those of the records in it.
	// There is at least one.
	First, End int32
	// Title is what a person would call it. A sentence of prose has none.
	Title string
	// Link is the cleaned address of its own page. It is absolute if the
	// capture's address is known.
	Link string
	// ID is set for data that has an id-like field which is distinct in the list.
	ID string
}
