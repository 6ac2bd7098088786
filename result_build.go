package cif

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/value"
)

// newResult lays a verdict out for the caller, with about limit bytes of text in its
// diff and again in what it ignored. Its lists are never null in JSON.
func newResult(v detect.Result, limit int) Result {
	r := Result{
		Changed: v.Changed, Type: ResultType(v.Type), Fault: Fault(v.Fault), Detail: v.Detail, Time: v.Time,
		Offer: newOffer(v.Offer), OfferBefore: newOffer(v.OfferBefore),
		Score: v.Score, Layers: Layers{v.TextScore, v.VisualScore}, EstimatedChangePercentage: v.Percentage,
		ContentHash: v.ContentHash, StableHash: v.StableHash, Muted: newMutes(v.Muted), SectionsChanged: []string{},
	}
	if v.Visual != nil {
		r.Visual = new(newPixelResult(v.Visual.Diff, v.Visual.After))
	}
	edits, renumbered := partRenumbered(v.Edits)
	r.setIgnored(newIgnored(v.Ignored, renumbered), limit)
	r.listEdits(edits)
	r.grade(v.InDoubt)
	r.Headline = r.headlineOf(r.Edits)
	boundContext(r.Edits)
	r.setDiff(limit)
	return r
}

func newIgnored(found []detect.Ignored, renumbered []Ignored) []Ignored {
	all := make([]Ignored, 0, len(found)+len(renumbered))
	for _, i := range found {
		all = append(all, Ignored{Reason(i.Reason), i.Before, i.After, i.Section, i.Key})
	}
	return append(all, renumbered...)
}

// partRenumbered takes out the blocks that were only renumbered, if a major edit remains.
func partRenumbered(all []detect.Edit) (edits []detect.Edit, renumbered []Ignored) {
	isRenumbered := func(e detect.Edit) bool { return e.Renumbered }
	isOtherMajor := func(e detect.Edit) bool { return !e.Renumbered && e.Minor == grade.None }
	if !slices.ContainsFunc(all, isRenumbered) || !slices.ContainsFunc(all, isOtherMajor) {
		return all, nil
	}
	edits = make([]detect.Edit, 0, len(all))
	for _, e := range all {
		if e.Renumbered {
			renumbered = append(renumbered, newEdit(e, e.Section.String()).ignoredAs(ReasonRenumbered))
		} else {
			edits = append(edits, e)
		}
	}
	return edits, renumbered
}

// listEdits sets the edits, their counts and sections, and the events among them.
func (r *Result) listEdits(edits []detect.Edit) {
	counts := [...]*int{edit.Added: &r.Blocks.Added, edit.Removed: &r.Blocks.Removed, edit.Modified: &r.Blocks.Modified, edit.Moved: &r.Blocks.Moved}
	sections := map[document.SectionID]string{}
	r.Edits = slices.Grow(r.Edits, len(edits))
	for _, found := range edits {
		if sections[found.Section] == "" {
			sections[found.Section] = found.Section.String()
			r.SectionsChanged = append(r.SectionsChanged, sections[found.Section])
		}
		r.Edits = append(r.Edits, newEdit(found, sections[found.Section]))
		*counts[found.Kind]++
		if found.Event != nil {
			r.Events = append(r.Events, newItem(found.Event))
		}
	}
}

func (r *Result) setDiff(limit int) {
	r.Diff = Diff{Added: []string{}, Removed: []string{}, Changed: []Change{}, Moved: []string{}}
	r.DiffEdits, r.Diff.Truncated = capEdits(r.Edits, limit)
	r.Diff.fill(r.DiffEdits)
}

// longestMuteText is enough bytes to know a block by.
const longestMuteText = 200

func newMutes(mutes []detect.Mute) (all []Mute) {
	all = slices.Grow(all, len(mutes))
	for _, m := range mutes {
		text, _ := excerpt(m.Text, m.Text, longestMuteText)
		all = append(all, Mute{m.Key, Reason(m.Reason), text, m.Section})
	}
	return all
}

func (e Edit) ignoredAs(why Reason) Ignored {
	return Ignored{Reason: why, Before: e.Before, After: e.After, Section: e.Section, Key: e.Key}
}

// grade sets the importance of a result. A change of the screenshot alone is major,
// since nothing says what it is about.
func (r *Result) grade(inDoubt bool) {
	isMajor := func(e Edit) bool { return e.Importance == Major }
	switch {
	case !r.Changed:
		r.Importance = ""
	case inDoubt || len(r.Edits) == 0 || slices.ContainsFunc(r.Edits, isMajor):
		r.Importance = Major
	default:
		r.Importance = Minor
	}
}

// longIgnoredShare is the part of the limit that each side of an ignored block
// may fill, as a divisor.
const longIgnoredShare = 8

// setIgnored keeps as many entries as fit. Changes to chrome and to targets,
// which are many and of least interest, come last.
func (r *Result) setIgnored(all []Ignored, limit int) {
	rank := func(i Ignored) int {
		if i.Reason == ReasonChrome || i.Reason == ReasonTarget {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b Ignored) int { return cmp.Compare(rank(a), rank(b)) })
	room, kept := limit, 0
	for ; kept < len(all); kept++ {
		i := &all[kept]
		i.Before, i.After = excerpt(i.Before, i.After, limit/longIgnoredShare)
		room -= len(i.Before) + len(i.After)
		if room < 0 && kept > 0 {
			break
		}
	}
	r.Ignored = slices.Clone(all[:kept]) // the rest is not to stay in memory
	r.IgnoredOmitted += len(all) - kept
}

var availabilities = [...]Availability{value.InStock: InStock, value.OutOfStock: OutOfStock, value.Preorder: Preorder}

func newOffer(o *offer.Offer) *Offer {
	if o == nil {
		return nil
	}
	return &Offer{Name: o.Name, Price: string(o.Price), Currency: o.Currency, Availability: availabilities[o.Availability], Source: string(o.Source)}
}

var editKinds = [...]EditKind{edit.Added: EditAdded, edit.Removed: EditRemoved, edit.Modified: EditModified, edit.Moved: EditMoved}

func newEdit(e detect.Edit, section string) Edit {
	edit := Edit{
		Kind: editKinds[e.Kind], Before: e.Before, After: e.After, Section: section, Key: detect.FormatKey(e.Key),
		Heading: e.Heading, Column: e.Column, Category: Category(e.Category.String()), Importance: Major, Price: (*PriceChange)(e.Price),
	}
	if e.Minor != grade.None {
		edit.Importance, edit.Reason = Minor, MinorReason(e.Minor.String())
	}
	if e.Record != nil {
		edit.Record = newRecord(e.Record)
	}
	return edit
}

// newRecord leaves out a link that the engine has cut, since it leads nowhere.
func newRecord(r *edit.Record) *Record {
	if len(r.Link) > match.LongestLink {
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
