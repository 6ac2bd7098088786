package document

import (
	"context"
	"slices"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// Read makes the document of a source. It fails as [read.Read] does. If the
// document is the one that the source knows, it has only its Sum.
func Read(ctx context.Context, src *read.Source, opts *read.Options, model *grade.Model) (*Document, error) {
	reading, err := read.Read(ctx, src, opts)
	if err != nil {
		return nil, err
	}
	defer reading.Release()

	d := &Document{Sum: reading.Sum, Hashed: reading.Hashed}
	if reading.IsKnown {
		d.Sum = src.Known
		return d, nil
	}
	var labels layout.Labels
	if reading.Whole != nil {
		labels = labelWhole(reading, model)
		d.Page = *reading.Whole
		d.Health = describe(reading, labels)
	}
	if reading.Part != nil {
		labels = labelPart(reading.Part, model)
		d.watchPart(reading.Part)
	}
	d.readOffer(reading, labels)
	d.Page.Regions, d.Page.Tree = nil, nil // they end with the reading
	d.Sections = divide(d.Page.Blocks, labels)
	d.Digest = digest(d.Sections, d.Page.Hidden)
	return d, nil
}

// labelWhole finds the chrome of HTML. Other formats have none.
func labelWhole(r *read.Reading, model *grade.Model) layout.Labels {
	if r.Format == read.HTML && r.Part != nil { // the whole only tells of its health, so the rules alone will do
		return layout.Label(r.Whole, slices.Repeat([]grade.Distance{grade.Farthest}, len(r.Whole.Blocks)))
	}
	if r.Format == read.HTML {
		return layout.Label(r.Whole, model.Distances(r.Whole))
	}
	labels := layout.AllContent(len(r.Whole.Blocks))
	labels.ContentSize = len(r.Whole.Text) - len(r.Whole.Blocks) // less the line feeds
	return labels
}

// labelPart finds the chrome among the blocks that ignore selectors have left.
// What a selector picks is content, unless its engine says otherwise.
func labelPart(part *read.Part, model *grade.Model) layout.Labels {
	if part.Selected {
		labels := layout.AllContent(part.Kept)
		for i := part.Kept - part.Chrome; i < part.Kept; i++ {
			labels.Types[i] = layout.Footer
		}
		return labels
	}
	kept := *part.Page
	kept.Blocks = kept.Blocks[:part.Kept]
	kept.Regions = slices.DeleteFunc(kept.Regions, func(r page.Region) bool { return int(r.End) > part.Kept })
	return layout.Label(&kept, model.Distances(&kept))
}

// watchPart puts a part in the place of the whole page. How the page looks is
// still that of the whole, as a screenshot is.
func (d *Document) watchPart(part *read.Part) {
	look := d.Page.Look
	d.Page = *part.Page
	if d.Health != nil {
		d.Page.Look = look
	}
	d.Selected, d.Matched = part.Selected, part.Matched
	d.Feed, d.Items = part.Items != nil, part.Items
	if part.Missing {
		d.Fault = NoMatch
	}
}
