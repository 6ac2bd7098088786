package health

import (
	"strings"

	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
)

// placeholderSize is the most bytes in "Loading the free times, please wait…".
const placeholderSize = 80

// placeholders are the signs that parts of the content are loading. One part
// may give several, in its words and in its markup.
type placeholders struct {
	count int
	size  int // of their text
}

func (found *placeholders) add(text string) {
	found.count++
	found.size += len(text)
}

func findPlaceholders(p *page.Page, labels layout.Labels) (found placeholders) {
	for i := range p.Blocks {
		if labels.Types[i] == layout.Content && SaysLoading(p.Blocks[i]) {
			found.add(p.Blocks[i].Text)
		}
	}
	for _, at := range p.Busy {
		if touchesContent(labels, at) {
			found.add("")
		}
	}
	for i := range p.Regions {
		r := &p.Regions[i]
		isOneLine := r.End == r.First+1 && len(p.Blocks[r.First].Text) <= placeholderSize
		if isOneLine && labels.Types[r.First] == layout.Content && isLoader(r, &p.Blocks[r.First]) {
			found.add(p.Blocks[r.First].Text)
		}
	}
	return found
}

// SaysLoading reports whether a block is like "Loading times…". Without its
// dots, "Loading" may be the state of a ship, but "Please wait" leaves no doubt.
func SaysLoading(b page.Block) bool { return saysLoading(b.Text) }

func saysLoading(text string) bool {
	trailsOff := strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...")
	if !trailsOff {
		return lexicon.Placeholders.Has(text) && strings.Contains(text, " ")
	}
	return len(text) <= placeholderSize && lexicon.Placeholders.StartsWordOf(text)
}

// isLoader reports whether an element with one line of text is marked as loading.
func isLoader(r *page.Region, line *page.Block) bool {
	if line.Linked > 0 || line.Heading != 0 {
		return false
	}
	isNamed := lexicon.LoaderNames.StartsWordOf(r.Class)
	isStatus := r.Role == "status" || r.Role == "progressbar"
	return isNamed || isStatus && lexicon.Placeholders.StartsWordOf(line.Text)
}
