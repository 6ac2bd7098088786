// Package health tells a page from what servers send in its place: bot checks,
// error pages, empty shells and cut-off downloads.
package health

import (
	"github.com/cif/cif/internal/markup"
)

// A Fault is why a capture is no version of the page. The empty Fault is none.
type Fault string

// The faults.
const (
	BotCheck  Fault = "bot_check"
	ErrorPage Fault = "error_page"
	Empty     Fault = "empty"
	Shell     Fault = "script_shell"
	Truncated Fault = "truncated"
	Collapsed Fault = "collapsed"
)

// A Page is what a capture shows by itself.
type Page struct {
	Title string
	// Content is the blocks of the main content, if they are no more than Brief.
	Content []string
	// Size is the length of the main content, and Total that of all text in the body.
	Size, Total int
	Scripted    bool
	Ending      markup.Ending
	// Data is set for JSON and XML, whose Content is keys and values.
	Data bool
}

// Brief is the most content, in bytes, of a page that stands in for another.
const Brief = 900

// History is how a capture compares with the accepted version.
type History struct {
	// Size is the length of the accepted content, and Lost how much of it is gone.
	Size, Lost int
	// WasComplete says that the last capture closed its elements.
	WasComplete bool
	// Collapses counts the collapsed captures since then.
	Collapses int
}

// holdCollapses is how many collapsed captures are refused before the
// collapse counts as the page.
const holdCollapses = 2

// oneLine is more content, in bytes, than a page has that shows a single value.
const oneLine = Brief / 4

// Check judges a capture. h is zero for a new URL.
//
// Wording alone never condemns a page that keeps its content, since a status
// page may well say "service unavailable".
func Check(p *Page, h History) Fault {
	switch {
	case p.Data && p.Total > 0:
		return checkData(p, h)
	case p.Total == 0 && p.Scripted:
		return Shell
	case p.Total == 0:
		return Empty
	case isCutOff(p, h):
		return Truncated
	case p.Size > Brief || !h.isMostlyLost():
		return ""
	case h.Size < oneLine && h.Lost < h.Size: // the page has changed its line
		return ""
	}
	if fault := byWording(p, h); fault != "" {
		return fault
	}
	isUnderATenth := 10*p.Size < h.Size
	if isUnderATenth && h.Collapses < holdCollapses {
		return Collapsed
	}
	return ""
}

// isMostlyLost reports whether four fifths of the accepted content are gone.
// That holds for a new URL too, which has none to keep.
func (h History) isMostlyLost() bool { return 5*h.Lost >= 4*h.Size }

// isCutOff reports whether the markup stops inside a tag, or stops short on a
// page that used to close its elements.
func isCutOff(p *Page, h History) bool {
	hasShrunk := p.Size < h.Size && h.Lost > 0
	return p.Ending == markup.MidTag || p.Ending == markup.LeftOpen && h.WasComplete && hasShrunk
}
