package report

import (
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/headline"
)

var (
	markdownStyle = lineStyle{
		escape: escapeMarkdown, link: markdownLink, marksBlocks: true,
		removed: mark{"~~", "~~"}, added: mark{"**", "**"},
	}

	kindNames = map[cif.EditKind]string{cif.EditModified: "Changed", cif.EditAdded: "Added", cif.EditRemoved: "Removed", cif.EditMoved: "Moved"}
)

// Markdown returns a result for chat and mail: the headline, the edits under
// their headings with changed words marked, a count of what was ignored, and what
// is muted from now on. The only links are the web addresses of new records.
func Markdown(r cif.Result, title string) string {
	major, minor := byGrade(r)
	paragraphs := []string{
		headline.JoinFilled(" · ", "**"+escapeMarkdown(Headline(r))+"**", escapeMarkdown(title)),
		escapeMarkdown(r.Summary),
		escapeMarkdown(note(r)),
		escapeMarkdown(tally(r)),
		markdownEdits(major),
	}
	for _, group := range minor {
		paragraphs = append(paragraphs, "*"+escapeMarkdown(group.title())+"*", markdownEdits(group.entries))
	}
	if r.Diff.Truncated {
		paragraphs = append(paragraphs, truncatedNote)
	}
	if summary := ignoredSummary(r); summary != "" {
		paragraphs = append(paragraphs, "Ignored: "+escapeMarkdown(summary))
	}
	for _, note := range muteNotes(r) {
		paragraphs = append(paragraphs, escapeMarkdown(note))
	}
	return headline.JoinFilled("\n\n", paragraphs...) + "\n"
}

// markdownEdits writes a list of entries for each heading.
func markdownEdits(all []entry) string {
	var b strings.Builder
	heading := ""
	for _, n := range all {
		if n.heading != heading {
			heading = n.heading
			b.WriteString("\n" + markdownHeading(heading) + "\n\n")
		}
		// Marks that touch are not read as marks.
		line := strings.ReplaceAll(markdownStyle.line(&n), "~~**", "~~ **")
		b.WriteString("- " + kindNames[n.kind] + ": " + line + "\n")
	}
	return strings.Trim(b.String(), "\n")
}

func markdownHeading(heading string) string {
	if heading == "" {
		return elsewhere + ":"
	}
	return "Under " + escapeMarkdown(heading) + ":"
}

func markdownLink(address string) string {
	if link := webLink(address); link != "" {
		return inBrackets(link)
	}
	return escapeMarkdown(address)
}

// escapeMarkdown puts a backslash before all that could start markup or a link,
// and a word joiner after "@", so that nobody is mentioned.
func escapeMarkdown(text string) string {
	text = strings.TrimSpace(clean(text))
	afterNumber := len(text) - len(strings.TrimLeft(text, "0123456789"))
	var b strings.Builder
	for i, r := range text {
		if startsInlineMarkup(text[i:]) || i == afterNumber && startsBlock(text, i) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		if r == '@' {
			b.WriteRune('\u2060')
		}
	}
	return b.String()
}

func startsInlineMarkup(text string) bool {
	switch text[0] {
	case ':':
		return strings.HasPrefix(text, "://")
	case '.': // as in a host's name, and not in a number or at a sentence's end
		return len(text) > 1 && text[1] > '9'
	}
	return strings.IndexByte("\\`*_~[]<>&!#|$", text[0]) >= 0
}

// startsBlock reports whether text[i], which has only digits before it, would make
// a line an item of a list, a rule or a heading's underline.
func startsBlock(text string, i int) bool {
	isMarker := strings.IndexByte("-+=.)", text[i]) >= 0
	return isMarker && (i == 0 || strings.HasPrefix(text[i+1:], " "))
}
