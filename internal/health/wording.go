package health

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/lexicon"
)

const (
	// noticeSize is more content, in bytes, than a server's own notice has.
	noticeSize = 300
	// leadBlocks is how many blocks, after the title, say what a page is.
	leadBlocks = 2
)

// wordingRules read a brief page. The first that holds decides.
var wordingRules = [...]struct {
	name  string
	fault Fault
	holds func(w *wording) bool
}{
	{"challenge", BotCheck, func(w *wording) bool { return w.says(lexicon.BotChecks) }},
	{"placeholder", Shell, func(w *wording) bool { return w.Scripted && w.saysOnly(lexicon.Placeholders) }},
	{"asks for scripts", Shell, func(w *wording) bool { return w.Scripted && w.isNotice() && w.says(lexicon.NeedsScript) }},
	// Once a page is known to have had other content, its whole text is evidence;
	// before that, only how it begins.
	{"failure in place of content", ErrorPage, func(w *wording) bool { return w.replaces && w.says(lexicon.Failures) }},
	{"notice of failure", ErrorPage, func(w *wording) bool { return w.isNotice() && w.leadsWith(lexicon.Failures) }},
	{"bare error", ErrorPage, func(w *wording) bool { return w.Size > 0 && w.saysOnly(lexicon.BareErrors) }},
}

// A wording is the text of a brief page, in lower case.
type wording struct {
	*Page
	// lines are the title, and then the content.
	lines []string
	// replaces says that the URL has had other content.
	replaces bool
}

func byWording(p *Page, h History) Fault {
	w := wording{Page: p, lines: []string{strings.ToLower(p.Title)}, replaces: h.Size > 0}
	for _, block := range p.Content {
		w.lines = append(w.lines, strings.ToLower(block))
	}
	for _, rule := range wordingRules {
		if rule.holds(&w) {
			return rule.fault
		}
	}
	return ""
}

func (w *wording) isNotice() bool { return w.Size < noticeSize }

func (w *wording) says(phrases lexicon.List) bool {
	return slices.ContainsFunc(w.lines, phrases.Within)
}

func (w *wording) leadsWith(phrases lexicon.List) bool {
	leads := w.lines[:min(len(w.lines), 1+leadBlocks)]
	return slices.ContainsFunc(leads, func(lead string) bool { return phrases.Starts(strings.TrimSpace(lead)) })
}

// saysOnly reports whether each block of the content is one of the phrases.
func (w *wording) saysOnly(phrases lexicon.List) bool {
	for _, line := range w.lines[1:] {
		if !phrases.Has(strings.Trim(line, " .…!")) {
			return false
		}
	}
	return true
}
