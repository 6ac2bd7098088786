package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cif/cif"
)

var (
	plainStyle = lineStyle{escape: asItIs, link: inBrackets, removed: mark{"[-", "-]"}, added: mark{"{+", "+}"}}

	colourStyle = lineStyle{
		escape: asItIs, link: inBrackets, marksBlocks: true,
		removed: mark{"\x1b[31;9m", "\x1b[0m"}, added: mark{"\x1b[32;1m", "\x1b[0m"},
	}

	kindSigns = map[cif.EditKind]string{cif.EditModified: "~", cif.EditAdded: "+", cif.EditRemoved: "-", cif.EditMoved: ">"}
)

func asItIs(text string) string { return text }

func inBrackets(link string) string { return "<" + link + ">" }

// mostRegions is how many areas of a screenshot are worth a line each.
const mostRegions = 20

// Text returns what follows a result's [Headline] in a terminal or a log. Each
// line starts with a sign:
//
//	# the headings above the edits that follow
//	~ a modified block
//	+ an added block, or all blocks of a new record
//	- a removed block or record
//	> one that moved
//	! a note, such as why the edits that follow are minor, or what is muted from now on
//
// With colour, changed words are red and green; without, they are [-removed-]
// and {+added+}. A record's short value is written "Trail stove: $59 → $39".
func Text(r cif.Result, colour bool) string {
	style := &plainStyle
	if colour {
		style = &colourStyle
	}
	var b strings.Builder
	major, minor := byGrade(r)
	writeEntries(&b, style, major)
	for _, group := range minor {
		fmt.Fprintln(&b, "!", group.title())
		writeEntries(&b, style, group.entries)
	}
	if r.Diff.Truncated {
		fmt.Fprintln(&b, "!", truncatedNote)
	}
	if r.Visual != nil {
		for _, region := range r.Visual.Regions[:min(len(r.Visual.Regions), mostRegions)] {
			fmt.Fprintf(&b, "# %d×%d pixels at %d,%d\n", region.Width, region.Height, region.X, region.Y)
		}
	}
	if note := note(r); note != "" {
		fmt.Fprintln(&b, "!", note)
	}
	for _, note := range muteNotes(r) {
		fmt.Fprintln(&b, "!", note)
	}
	return b.String()
}

func writeEntries(b *strings.Builder, style *lineStyle, all []entry) {
	heading := ""
	for _, n := range all {
		if n.heading != heading {
			heading = n.heading
			fmt.Fprintln(b, "#", cmp.Or(heading, elsewhere))
		}
		fmt.Fprintln(b, kindSigns[n.kind], style.line(&n))
	}
}

// mostMutes keeps the notes on mutes from drowning the edits.
const mostMutes = 5

// muteNotes says what a result began to mute.
func muteNotes(r cif.Result) (notes []string) {
	for _, m := range r.Muted[:min(len(r.Muted), mostMutes)] {
		notes = append(notes, fmt.Sprintf("Muted from now on (%s, key %s): %s", whyIgnored(m.Reason), clean(m.Key), name(m.Text)))
	}
	if more := len(r.Muted) - len(notes); more > 0 {
		notes = append(notes, fmt.Sprintf("Muted from now on: %d more", more))
	}
	return notes
}
