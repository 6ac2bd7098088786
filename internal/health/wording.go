package health

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
)

const (
	// noticeSize is more content, in bytes, than a server's own notice has.
	noticeSize = 300
	// leadBlocks is how many blocks, after the title, say what a page is.
	leadBlocks = 2
	// ownSize is the least text, in bytes, that tells more than that something failed.
	ownSize = 40
)

func lowerLines(p *Page) []string {
	lines := []string{strings.ToLower(p.Title)}
	for _, block := range p.content {
		lines = append(lines, strings.ToLower(block))
	}
	return lines
}

// isChallenge leaves alone a new URL with a subject and a site around it: the
// form on a contact page asks "are you a robot" too.
func (c *capture) isChallenge() bool {
	isOwnPage := !c.replaces() && c.framed && c.hasSubject()
	return c.says(lexicon.BotChecks) && !isOwnPage
}

// isWaitingRoom knows one by its words, or in any language as a page that
// has lost its site and loads itself again and again.
func (c *capture) isWaitingRoom() bool {
	if c.keepsHeadline() && !c.reloads {
		return false
	}
	lostItsSite := c.past.Memory.framed && !c.framed
	if lostItsSite && c.reloads {
		return true
	}
	isInPlaceOfPage := lostItsSite || c.replaces() && (c.comesBack() || c.isHeadedBy(lexicon.Queues))
	isNewAndBare := !c.replaces() && !c.framed && c.comesBack() && c.isHeadedBy(lexicon.Queues)
	return isNewAndBare || isInPlaceOfPage && c.says(lexicon.Queues)
}

// comesBack reports whether the page has a means to go on by itself, or shows that it will.
func (c *capture) comesBack() bool { return c.reloads || c.Scripted || c.placeholders.count > 0 }

// isPlaceholder reports whether the content is "Loading", or only lines like "Loading times…".
func (c *capture) isPlaceholder() bool {
	saysMore := slices.ContainsFunc(c.content, func(line string) bool { return !saysLoading(line) })
	return c.Scripted && (!saysMore || c.saysOnly(lexicon.Placeholders))
}

// asksForScripts leaves alone a page that has a sentence or a few lines of its
// own under a headline, as a forum has for visitors without scripts.
func (c *capture) asksForScripts() bool {
	const leastOwnLines = 4 // with the headline
	if !c.Scripted || !c.isNotice() || !c.says(lexicon.NeedsScript) {
		return false
	}
	lines, size := 0, -len(c.headline)
	for _, line := range c.content {
		if !page.IsAboutScripts(line) {
			lines++
			size += len(line)
		}
	}
	saysMore := lines >= leastOwnLines || size >= ownSize
	return !saysMore || !c.hasSubject() || c.isHeadedBy(lexicon.NeedsScript)
}

// isFailure reports whether the page tells of an error or an outage, and is no
// notice about something else. Once a URL is known to have had other content,
// its whole text is evidence; before that, only how it begins.
func (c *capture) isFailure() bool {
	if c.replaces() {
		saysSo := c.says(lexicon.Failures) || c.says(lexicon.Outages)
		isOwnNews := c.keepsHeadline() && c.isOwnNotice()
		return saysSo && !isOwnNews
	}
	leadsSo := c.leadsWith(lexicon.Failures) || c.leadsWith(lexicon.Outages)
	return leadsSo && c.isNotice() && !c.isOwnNotice()
}

func (c *capture) isNotice() bool { return c.Size < noticeSize }

func (c *capture) keepsHeadline() bool {
	return c.headline != "" && c.headlineHash() == c.past.Memory.headline
}

// isOwnNotice reports whether the page has a subject, and more to say of it
// than that something failed.
func (c *capture) isOwnNotice() bool {
	size := -len(c.headline)
	for _, line := range c.lines[1:] {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			if !isStockPhrase(sentence) {
				size += len(sentence)
			}
		}
	}
	return c.hasSubject() && size >= ownSize
}

// isStockPhrase reports whether a phrase of failure is half of a sentence or more.
func isStockPhrase(sentence string) bool {
	longest := max(len(lexicon.Failures.Find(sentence)), len(lexicon.Outages.Find(sentence)))
	return 2*longest >= len(sentence)
}

// hasSubject reports whether the page has a headline, and neither that nor its
// title is about a failure or a challenge.
func (c *capture) hasSubject() bool {
	isApology := lexicon.Apologies.Has(trimMarks(c.headline)) || lexicon.BareErrors.Has(c.headline)
	namesFault := c.isHeadedBy(lexicon.Failures) || c.isHeadedBy(lexicon.Outages) || c.isHeadedBy(lexicon.BotChecks)
	return c.headline != "" && !isApology && !namesFault
}

// isHeadedBy reports whether the title or the headline holds one of the phrases.
func (c *capture) isHeadedBy(phrases lexicon.List) bool {
	return phrases.Within(c.lines[0]) || phrases.Within(strings.ToLower(c.headline))
}

func (c *capture) says(phrases lexicon.List) bool {
	return slices.ContainsFunc(c.lines, phrases.Within)
}

func (c *capture) leadsWith(phrases lexicon.List) bool {
	return slices.ContainsFunc(c.lines[:min(len(c.lines), 1+leadBlocks)], phrases.Starts)
}

// saysOnly reports whether each block of the content is one of the phrases.
func (c *capture) saysOnly(phrases lexicon.List) bool {
	return !slices.ContainsFunc(c.lines[1:], func(line string) bool { return !phrases.Has(trimMarks(line)) })
}

func trimMarks(line string) string { return strings.Trim(line, " .…!¡。！") }
