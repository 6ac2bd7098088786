package notify

import (
	"mime"
	"strings"
)

// A form is how a service takes a message.
type form struct {
	// size is the most bytes of text.
	size int
	// escape keeps page text from being read as markup.
	escape func(string) string
	// title writes the headline for the service's title. It is nil if there is none.
	title func(string) string
	// showsTitle says that the reader sees the title, so that the text need not repeat it.
	showsTitle bool
	// isMarkdown puts the edits in a block of code.
	isMarkdown bool
	// showsHost says that the host of the address is a server's name, and not a token.
	showsHost bool
}

const (
	shortBytes = 1000    // Pushover and PagerDuty take 1,024 characters
	chatBytes  = 1900    // Discord takes 2,000
	pushBytes  = 3000    // ntfy and Telegram take 4,096, and phones as much with the title
	mailBytes  = 250_000 // far below any server's limit, and more than anyone reads
	// titleBytes holds a headline of 160 characters in any script.
	titleBytes = 640
	// titleRunes is below the 250 of Pushover and the 256 of Discord.
	titleRunes = 240
	// mailLineBytes is below the 998 of RFC 5322, with room for a doubled dot.
	mailLineBytes = 900
	// frameBytes is room for the fences of a block of code and for a heading.
	frameBytes = 50
)

// forms has each of shoutrrr's services but "logger", which delivers nothing.
var forms = map[string]form{
	"smtp": {size: mailBytes, escape: breakLongLines, title: mailSubject, showsHost: true},

	"ntfy":       {size: pushBytes, escape: asItIs, title: headerTitle, showsTitle: true, showsHost: true},
	"gotify":     {size: pushBytes, escape: asItIs, title: plainTitle, showsTitle: true, showsHost: true},
	"bark":       {size: pushBytes, escape: asItIs, title: plainTitle, showsTitle: true, showsHost: true},
	"join":       {size: shortBytes, escape: asItIs, title: plainTitle, showsTitle: true},
	"pushbullet": {size: pushBytes, escape: asItIs, title: plainTitle, showsTitle: true},
	"pushover":   {size: shortBytes, escape: asItIs, title: plainTitle, showsTitle: true},
	"pagerduty":  {size: shortBytes, escape: asItIs},
	"signal":     {size: chatBytes, escape: asItIs, showsHost: true},

	"telegram":   {size: pushBytes, escape: noMentions, title: titled(noMentions), showsTitle: true},
	"matrix":     {size: pushBytes, escape: noMentions, showsHost: true},
	"slack":      {size: pushBytes, escape: slackText, title: titled(slackText), showsTitle: true},
	"discord":    {size: chatBytes, escape: chatText, title: titled(chatText), showsTitle: true, isMarkdown: true},
	"googlechat": {size: pushBytes, escape: chatText, isMarkdown: true, showsHost: true},
	"hangouts":   {size: pushBytes, escape: chatText, isMarkdown: true, showsHost: true},
	"mattermost": {size: pushBytes, escape: chatText, isMarkdown: true, showsHost: true},
	"rocketchat": {size: pushBytes, escape: chatText, isMarkdown: true, showsHost: true},
	"zulip":      {size: pushBytes, escape: chatText, isMarkdown: true, showsHost: true},
	"teams":      {size: pushBytes, escape: chatText, title: titled(chatText), showsTitle: true},
	"lark":       {size: pushBytes, escape: chatText, showsHost: true},
	"wecom":      {size: chatBytes, escape: chatText},
	"opsgenie":   {size: pushBytes, escape: chatText, showsHost: true},

	// These pass a message on, often to a chat.
	"generic":   {size: chatBytes, escape: chatText, title: titled(chatText), showsHost: true},
	"ifttt":     {size: chatBytes, escape: chatText, title: titled(chatText)},
	"notifiarr": {size: chatBytes, escape: chatText, title: titled(chatText)},
}

// An invisible word joiner breaks a mention, a tag or a named link. A backtick
// could end a block of code.
var (
	noMentions = strings.NewReplacer("@", "@\u2060").Replace
	chatText   = strings.NewReplacer("@", "@\u2060", "<", "<\u2060", "](", "]\u2060(", "`", "ˋ").Replace
	slackText  = strings.NewReplacer("@", "@\u2060", "&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "ˋ").Replace
)

func asItIs(text string) string { return text }

func plainTitle(headline string) string {
	if runes := []rune(headline); len(runes) > titleRunes {
		return string(runes[:titleRunes-1]) + "…"
	}
	return headline
}

func titled(escape func(string) string) func(string) string {
	return func(headline string) string { return plainTitle(escape(headline)) }
}

// headerTitle keeps page text from being decoded as the encoded words of RFC 2047.
func headerTitle(headline string) string {
	return plainTitle(strings.ReplaceAll(headline, "=?", "=\u2060?"))
}

// mailSubject encodes and folds a subject, which shoutrrr writes as it gets it.
func mailSubject(headline string) string {
	encoded := mime.QEncoding.Encode("utf-8", headerTitle(headline))
	return strings.ReplaceAll(encoded, "?= =?", "?=\r\n =?")
}

// breakLongLines breaks the lines that a mail server may refuse, at a space if there is one.
func breakLongLines(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		for len(line) > mailLineBytes {
			start := prefix(line, mailLineBytes)
			if space := strings.LastIndexByte(start, ' '); space > 0 {
				start = start[:space]
			}
			b.WriteString(start + "\n")
			line = line[len(start):]
		}
		b.WriteString(line)
	}
	return b.String()
}

// head returns the line that starts the text, if any.
func (f form) head(m message) string {
	if f.showsTitle {
		return ""
	}
	return cut(f.escape(m.headline()), titleBytes, "…") + "\n"
}

// room returns how many bytes are left for a message's body.
func (f form) room(m message) int { return f.size - len(f.head(m)) - frameBytes }

func (f form) text(m message) string {
	body := cut(f.escape(m.body(false)), f.room(m), cutNote)
	if !f.isMarkdown {
		return f.head(m) + body
	}
	if m.lead == nil {
		return f.head(m) + fenced(body)
	}
	link, edits, _ := strings.Cut(body, "\n") // outside the block, it can be clicked
	return f.head(m) + link + "\n" + fenced(edits)
}

func fenced(lines string) string {
	if lines == "" {
		return ""
	}
	return "```\n" + lines + "```"
}

// split parts a message that is too long, so that no alert is cut for another's sake.
func (f form) split(m message) (parts []message) {
	if len(m.held) == 0 || len(f.escape(m.body(false))) <= f.room(m) {
		return []message{m}
	}
	if m.lead != nil {
		parts = append(parts, alertMessage(*m.lead))
	}
	room := f.room(digestMessage(m.time, m.held))
	start, used := 0, 0
	for i, a := range m.held {
		size := len(f.escape(section(a, false) + "\n"))
		if i > start && used+size > room {
			parts = append(parts, digestMessage(m.time, m.held[start:i]))
			start, used = i, 0
		}
		used += size
	}
	return append(parts, digestMessage(m.time, m.held[start:]))
}
