package webhook

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/headline"
	"github.com/cif/cif/report"
)

const (
	// messageBytes stays below the 2,000 characters of Discord, the least that
	// any service takes, with room for the closing lines.
	messageBytes = 1900
	// lineBytes is about three lines in a chat window.
	lineBytes = 240
	// escapeBytes is how much longer a line may get by its escapes.
	escapeBytes = 120
	// headlineBytes holds a result's headline in any script.
	headlineBytes = headline.Longest * utf8.UTFMax
	// leadBytes is the start of a long line that is kept, enough for a record's title.
	leadBytes = 80
	// shownURLBytes is the longest URL that leaves room for the edits.
	shownURLBytes = 600
)

// slackBody has no field but the text, since some services refuse any other.
func slackBody(text string) ([]byte, error) {
	return json.Marshal(struct {
		Text string `json:"text"`
	}{text})
}

// slackText says what happened and where, and shows as many edits as fit in size bytes.
func slackText(a cif.Alert, size int) string {
	var lines []string
	if a.Recovered && len(a.URLs) > 0 {
		lines = append(lines, "The pages can be checked again")
	} else if a.Recovered {
		lines = append(lines, "The page can be checked again")
	}
	if a.Result.Changed || !a.Recovered {
		lines = append(lines, chatText(report.Headline(a.Result), 0, headlineBytes))
	}
	lines = append(lines, chatURLs(a))
	if a.Result.Changed {
		lines = append(lines, "Importance: "+chatLine(string(a.Result.Importance), 0))
	}
	if a.Result.Summary != "" {
		lines = append(lines, chatLine(a.Result.Summary, 0))
	}
	if a.Dropped > 0 {
		lines = append(lines, fmt.Sprintf(droppedNote, a.Dropped))
	}
	head := strings.Join(lines, "\n")
	if !a.Result.Changed {
		return head
	}
	return head + codeBlock(gradedLines(a), countEdits(a)+countEdits(a.Earlier...), size-len(head))
}

const droppedNote = "Earlier changes that were not delivered: %d"

func countEdits(alerts ...cif.Alert) (edits int) {
	for _, a := range alerts {
		b := a.Result.Blocks
		edits += b.Added + b.Removed + b.Modified + b.Moved
	}
	return edits
}

// wordMark starts the first changed word in a line of report.Text.
var wordMark = regexp.MustCompile(`\[-|\{\+`)

// codeBlock returns the report of so many edits as a block of code, and says if some
// did not fit in room.
func codeBlock(lines string, edits, room int) string {
	var shown, more string
	for line := range strings.Lines(lines) {
		line = editLine(line) + "\n"
		if len(shown)+len(line) > room {
			more = fmt.Sprintf("\n… and more (edits in all: %d)", edits)
			break
		}
		shown += line
	}
	if shown == "" {
		return more
	}
	return "\n```\n" + shown + "```" + more
}

// recordLink ends the line of a new record in report.Text.
var recordLink = regexp.MustCompile(`^(\+ .*) <(https?://\S+)>\n$`)

// editLine shortens a line of report.Text. It keeps the start, which names the
// record, and also the first changed word or the record's link.
func editLine(line string) string {
	if parts := recordLink.FindStringSubmatch(line); parts != nil {
		return chatLine(parts[1], 0) + " " + chatURL(parts[2])
	}
	mark := wordMark.FindStringIndex(line)
	if mark == nil || len(line) <= lineBytes {
		return chatLine(line, 0)
	}
	start := excerptStart(mark[0], lineBytes)
	if start <= leadBytes {
		return chatLine(line, 0)
	}
	return chatLine(line[:runeStart(line, leadBytes)], 0) + " " + chatLine(line, start)
}

// chatEscapes keep text from being markup that matters. Slack writes mentions and
// named links in angle brackets. Other services take "@name" and "[name](link)",
// which an invisible word joiner breaks. A backtick could end the block of code.
var chatEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	"@", "@\u2060", "](", "]\u2060(", "`", "ˋ",
)

// chatLine returns text from start on as one escaped line, of about lineBytes.
func chatLine(text string, start int) string { return chatText(text, start, lineBytes) }

// chatText returns text from start on as one escaped line, of about size bytes.
func chatText(text string, start, size int) string {
	for length := size; ; length /= 2 {
		kept, _ := excerpt(text, start, length)
		line := chatEscapes.Replace(strings.Join(strings.Fields(kept), " "))
		if len(line) <= size+escapeBytes {
			return line
		}
	}
}

// urlListBytes leaves most of a message to the edits.
const urlListBytes = 600

// chatURLs returns an alert's page, or counts its pages and lists the first.
func chatURLs(a cif.Alert) string {
	if len(a.URLs) == 0 {
		return chatURL(a.URL)
	}
	list := fmt.Sprintf("On %d pages:", len(a.URLs))
	for i, address := range a.URLs {
		line := "\n" + chatURL(address)
		if i > 0 && len(list)+len(line) > urlListBytes {
			return list + fmt.Sprintf("\n… and %d more", len(a.URLs)-i)
		}
		list += line
	}
	return list
}

// chatURL returns a URL that stays a link, without its password.
func chatURL(address string) string {
	if u, err := url.Parse(address); err == nil {
		u.User = nil
		address = u.String()
	}
	address = strings.NewReplacer("@", "%40", " ", "%20", "\n", "%0A").Replace(address)
	kept, _ := excerpt(chatEscapes.Replace(address), 0, shownURLBytes)
	return kept
}
