// Package report shows results to people: as a web page, as Markdown, as a
// unified diff, and for a terminal.
//
// Every format starts with the [Headline], which names the most important
// edit, such as a product's new price. Each edit then comes with what it belongs
// to: the headings above it, its entry in a list, and its column in a table.
// Major edits come first. Minor ones follow under their reason, each with the key
// that [cif.Detector.Unmute] takes.
//
// Whatever a page says stays text in every format: its markup, Markdown and
// terminal escapes have no effect. The layout of the output may change.
package report

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/inert"
)

const truncatedNote = "The diff is cut short."

// tally counts a result's edits in words.
func tally(r cif.Result) string {
	var parts []string
	add := func(n int, kind cif.EditKind) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, kind))
		}
	}
	add(r.Blocks.Modified, cif.EditModified)
	add(r.Blocks.Added, cif.EditAdded)
	add(r.Blocks.Removed, cif.EditRemoved)
	add(r.Blocks.Moved, cif.EditMoved)
	if r.Visual != nil {
		parts = append(parts, fmt.Sprintf("%.3g%% of the screenshot", 100*r.Visual.Share))
	}
	return strings.Join(parts, ", ")
}

// ignoredPlaces are for the reasons whose names only a web developer knows.
var ignoredPlaces = map[cif.Reason]string{
	cif.ReasonChrome: "menus and footers",
	cif.ReasonTarget: "link addresses",
}

// whyIgnored gives a reason in plain words.
func whyIgnored(reason cif.Reason) string { return cmp.Or(ignoredPlaces[reason], inWords(reason)) }

// ignoredSummary counts what was ignored by reason, as in "2 clock, 1 cyclic".
func ignoredSummary(r cif.Result) string {
	counts := map[cif.Reason]int{}
	var order []cif.Reason
	for _, i := range r.Ignored {
		if counts[i.Reason] == 0 {
			order = append(order, i.Reason)
		}
		counts[i.Reason]++
	}
	var parts []string
	for _, reason := range order {
		words := whyIgnored(reason)
		if ignoredPlaces[reason] != "" {
			words = "in " + words
		}
		parts = append(parts, fmt.Sprintf("%d %s", counts[reason], words))
	}
	if r.IgnoredOmitted > 0 {
		parts = append(parts, fmt.Sprintf("%d more", r.IgnoredOmitted))
	}
	return strings.Join(parts, ", ")
}

// note returns a result's detail, unless the headline has it.
func note(r cif.Result) string {
	if r.Type == cif.TypeUnusable {
		return ""
	}
	return clean(r.Detail)
}

// inWords writes a constant such as "bot_check" as "bot check".
func inWords[T ~string](name T) string { return clean(strings.ReplaceAll(string(name), "_", " ")) }

// clean makes text one line without controls, with a bar between cells.
func clean(text string) string {
	return inert.Line(strings.ReplaceAll(text, "\t", " | "))
}

// nameLength is the most characters of a title or a muted text that are shown.
// They only say which thing is meant.
const nameLength = 80

// name cleans a text, and cuts it to nameLength.
func name(text string) string {
	text = strings.TrimSpace(clean(text))
	if utf8.RuneCountInString(text) <= nameLength {
		return text
	}
	return strings.TrimSpace(string([]rune(text)[:nameLength-1])) + "…"
}

// webLink returns an address that is safe to make a link of, or "". Reports show
// the address itself, so it must lead where it seems to.
func webLink(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.User != nil {
		return ""
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return linkEscapes.Replace(clean(u.String()))
}

// linkEscapes are for what a query may hold as it is, and would end a link or
// mention somebody.
var linkEscapes = strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E", "`", "%60", "@", "%40")
