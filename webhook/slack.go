package webhook

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/report"
)

const (
	// messageBytes stays below the 2,000 characters of Discord, the least that
	// any service takes, with room for the closing lines.
	messageBytes = 1900
	// lineBytes is about three lines in a chat window.
	lineBytes = 240
	// shownURLBytes is the longest URL that leaves room for the edits.
	shownURLBytes = 600
)

// slackBody has no field but the text, since some services refuse any other.
func slackBody(a cif.Alert) ([]byte, error) {
	return json.Marshal(struct {
		Text string `json:"text"`
	}{slackText(a)})
}

// slackText says what happened and where, and shows as many edits as fit.
func slackText(a cif.Alert) string {
	var lines []string
	if a.Recovered {
		lines = append(lines, "The page can be checked again")
	}
	if a.Result.Changed || !a.Recovered {
		lines = append(lines, chatLine(report.Headline(a.Result), 0))
	}
	lines = append(lines, chatURL(a.URL))
	if a.Result.Summary != "" {
		lines = append(lines, chatLine(a.Result.Summary, 0))
	}
	if a.Dropped > 0 {
		lines = append(lines, fmt.Sprintf("Earlier changes that were not delivered: %d", a.Dropped))
	}
	head := strings.Join(lines, "\n")
	if !a.Result.Changed {
		return head
	}
	return head + editBlock(a.Result, messageBytes-len(head))
}

// wordMark starts the first changed word in a line of report.Text.
var wordMark = regexp.MustCompile(`\[-|\{\+`)

// editBlock returns a result's edits as a block of code, and says if some did not
// fit in room.
func editBlock(r cif.Result, room int) string {
	var shown, more string
	for line := range strings.Lines(report.Text(r, false)) {
		start := 0
		mark := wordMark.FindStringIndex(line)
		if mark != nil && len(line) > lineBytes {
			start = excerptStart(mark[0], lineBytes)
		}
		line = chatLine(line, start) + "\n"
		if len(shown)+len(line) > room {
			edits := r.Blocks.Added + r.Blocks.Removed + r.Blocks.Modified + r.Blocks.Moved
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

// chatEscapes keep text from being markup that matters. Slack writes mentions and
// named links in angle brackets. Other services take "@name" and "[name](link)",
// which an invisible word joiner breaks. A backtick could end the block of code.
var chatEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	"@", "@\u2060", "](", "]\u2060(", "`", "ˋ",
)

// chatLine returns text from start on as one escaped line, of about lineBytes.
func chatLine(text string, start int) string {
	for length := lineBytes; ; length /= 2 {
		kept, _ := excerpt(text, start, length)
		line := chatEscapes.Replace(strings.Join(strings.Fields(kept), " "))
		if len(line) <= 2*lineBytes { // escapes make it longer
			return line
		}
	}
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
