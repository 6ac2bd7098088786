// Package health tells a page from what servers send in its place: bot checks,
// error pages, empty shells and cut-off downloads.
package health

import (
	"regexp"
	"slices"
	"strings"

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
	case p.Ending == markup.MidTag, p.Ending == markup.LeftOpen && h.WasComplete && p.Size < h.Size && h.Lost > 0:
		return Truncated
	case p.Size > Brief || 10*h.Lost < 8*h.Size:
		return ""
	case h.Size < Brief/4 && h.Lost < h.Size: // a one-line page has changed its line
		return ""
	}
	if fault := byWording(p, h.Size > 0); fault != "" {
		return fault
	}
	if 10*p.Size < h.Size && h.Collapses < holdCollapses {
		return Collapsed
	}
	return ""
}

// checkData knows an API's error by its key, once that has replaced the data.
// Data that merely shrinks, as a list does that empties, is a change at once.
func checkData(p *Page, h History) Fault {
	if h.Size >= Brief/4 && 10*h.Lost >= 8*h.Size && slices.ContainsFunc(p.Content, errorKey.MatchString) {
		return ErrorPage
	}
	return ""
}

// errorKey matches a value at the top that holds an error, and not the lack of one.
var errorKey = regexp.MustCompile(`(?i)^errors?\b[^:]*: ("[^"]|true|[1-9])`)

// byWording reads a brief page. Once the page is known to have had other
// content, its whole text is evidence; before that, only how it begins.
func byWording(p *Page, replaced bool) Fault {
	leads := append([]string{p.Title}, p.Content[:min(len(p.Content), 2)]...)
	all := strings.ToLower(p.Title + "\n" + strings.Join(p.Content, "\n"))
	says := func(phrases []string, text string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	leadsWith := func(phrases []string) bool {
		return slices.ContainsFunc(leads, func(lead string) bool {
			lead = strings.TrimSpace(strings.ToLower(lead))
			return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(lead, phrase) })
		})
	}
	only := func(phrases []string) bool {
		return !slices.ContainsFunc(p.Content, func(s string) bool { return !slices.Contains(phrases, strings.Trim(strings.ToLower(s), " .…!")) })
	}
	switch {
	case says(botChecks, all):
		return BotCheck
	case p.Scripted && (only(placeholders) || p.Size < 300 && says(needsScript, all)):
		return Shell
	case replaced && says(failures, all), p.Size < 300 && leadsWith(failures), p.Size > 0 && only(bareErrors):
		return ErrorPage
	}
	return ""
}
