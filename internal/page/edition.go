package page

// An Edition is one way to turn bytes into blocks. A baseline is compared only
// with a capture that was read in its edition, so the readers can still read
// in every edition that has been released.
type Edition uint8

const (
	// FirstEdition is that of the first release.
	FirstEdition Edition = 1
	// CurrentEdition rises with each release in which the same bytes may give
	// other blocks.
	CurrentEdition = FirstEdition
)
