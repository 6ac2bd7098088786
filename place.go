package cif

import "github.com/cif/cif/internal/page"

// A Place says what a [Block] is part of.
type Place struct {
	// Level is from 1 to 6 for a heading, and 0 for any other block.
	Level int
	// Record is the innermost entry of a list that holds the block and has a
	// title. It is zero if there is none.
	Record Record
}

// Places returns the place of each of the document's Blocks. It tells apart blocks
// with one text, such as the equal prices of two products.
func (d *Document) Places() []Place {
	content := &d.content.Page
	places := make([]Place, len(content.Blocks))
	ahead := content.Records // each comes before those inside it
	var open []page.Record
	for i, b := range content.Blocks {
		for len(open) > 0 && int(open[len(open)-1].End) <= i {
			open = open[:len(open)-1]
		}
		for ; len(ahead) > 0 && int(ahead[0].First) <= i; ahead = ahead[1:] {
			if ahead[0].Title != "" {
				open = append(open, ahead[0])
			}
		}
		places[i].Level = int(b.Heading)
		if len(open) > 0 {
			innermost := open[len(open)-1]
			places[i].Record = Record{Title: innermost.Title, Link: innermost.Link}
		}
	}
	return places
}
