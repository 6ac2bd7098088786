package page

// An Edition is one way to turn bytes into blocks. A baseline is compared only
// with a capture that was read in its edition, so the readers can still read
// in every edition that has been released. Each method asks for one way of
// reading that some edition lacks.
type Edition uint8

const (
	// FirstEdition is that of the first release.
	FirstEdition Edition = 1
	// CurrentEdition rises with each release in which the same bytes may give
	// other blocks.
	CurrentEdition Edition = 2
)

// FindsRecords reports whether pages have Lists and Records. CSV and TSV are
// then read as cells, a cell takes a tab for each column that it spans,
// and an element of a JSON array as a block for each field.
func (e Edition) FindsRecords() bool { return e > FirstEdition }

// KeepsHiddenText reports whether pages have Hidden blocks, and whether
// collapsed panels and the noscript content of a shell count as shown.
func (e Edition) KeepsHiddenText() bool { return e > FirstEdition }

// ReadsRenderersMarks reports whether what a renderer marks as hidden is
// hidden, and what it marks as a frame is read.
func (e Edition) ReadsRenderersMarks() bool { return e > FirstEdition }

// MarksState reports whether state that has no words is written in brackets.
func (e Edition) MarksState() bool { return e > FirstEdition }

// SetsAlertsApart reports whether an inline element with the role of an alert is a block.
func (e Edition) SetsAlertsApart() bool { return e > FirstEdition }

// MendsText reports whether raised cents get a decimal mark, a price in several
// blocks is joined, and a price or a title that the markup repeats is written once.
func (e Edition) MendsText() bool { return e > FirstEdition }

// ReadsOffers reports whether a product's price and availability are blocks
// even if only metadata states them.
func (e Edition) ReadsOffers() bool { return e > FirstEdition }

// ChecksCountdowns reports whether a class that names a countdown needs text
// of that shape to set the flag Timer.
func (e Edition) ChecksCountdowns() bool { return e > FirstEdition }

// BuildsAsBrowsers reports whether slots and streamed content stand where a
// browser puts them, XHTML elements may close themselves, a late body tag keeps
// its attributes, and selectors stay out of templates.
func (e Edition) BuildsAsBrowsers() bool { return e > FirstEdition }

// ReadsSelectedMeta reports whether a selected meta element gives its content,
// and a selected link element its address.
func (e Edition) ReadsSelectedMeta() bool { return e > FirstEdition }

// SniffsByRoot reports whether markup is told by its root element, and not by
// the tags that occur near its start.
func (e Edition) SniffsByRoot() bool { return e > FirstEdition }

// ReadsAllOfXML reports whether XML keeps its empty elements and the order of
// its mixed content, and stays XML under a CSS selector.
func (e Edition) ReadsAllOfXML() bool { return e > FirstEdition }

// ReadsAllOfItems reports whether a feed's items have their further fields,
// and absolute links.
func (e Edition) ReadsAllOfItems() bool { return e > FirstEdition }
