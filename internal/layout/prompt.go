package layout

import (
	"strings"

	"github.com/cif/cif/internal/page"
)

// labelUnmarkedPrompts labels the boxes after a page's notice of copyright that
// ask the visitor for a choice. Only a style sheet says that they are dialogs.
func (l *labeller) labelUnmarkedPrompts() {
	signature := l.lastCopyright()
	if signature < 0 {
		return
	}
	for i := l.firstRegionEnding(signature + 1); i < len(l.Regions); i++ {
		box := span{l.Regions[i].First, l.Regions[i].End}
		if !l.isOpen(box.end - 1) {
			continue
		}
		if box.first <= signature || box.blocks() <= 1 || !l.isBox(box) || !l.endsInChoices(box) {
			continue
		}
		isAsking := l.opensAsPrompt(box) || l.any(box, speaksOfCookies)
		if isAsking && !l.any(box, l.isOffer) && !l.any(box, isBuyButton) {
			l.set(box, Consent)
		}
	}
}

// lastCopyright returns the notice of copyright near the end of the page and
// outside its content, or -1.
func (l *labeller) lastCopyright() int32 {
	for i := l.all.end - 1; i >= max(l.all.end-2*boxBlocks, l.main.end, l.headline+1); i-- {
		if len(l.Blocks[i].Text) < signatureSize && isCopyright(&l.Blocks[i]) {
			return i
		}
	}
	return -1
}

// opensAsPrompt reports whether s starts with what sites ask of any visitor.
func (l *labeller) opensAsPrompt(s span) bool {
	return l.any(span{s.first, min(s.first+openingBlocks, s.end)}, namesPrompt) || l.isQuestionWithChoices(s)
}

const (
	// promptBlocks is enough for a cross, a question, a line and the answers.
	promptBlocks = 6
	// promptProse is more bytes than a question and its line have.
	promptProse = 300
)

// isQuestionWithChoices reports whether s is one question, a line or two, and
// links or buttons to answer with, in any language. A question that a figure
// follows is answered by the page itself.
func (l *labeller) isQuestionWithChoices(s span) bool {
	if s.blocks() <= 1 || s.blocks() > promptBlocks || l.measure(s).prose() > promptProse {
		return false
	}
	questions := l.count(s, isQuestion)
	opensWithQuestion := isQuestion(&l.Blocks[s.first]) && s.blocks() <= openingBlocks
	return l.endsInChoices(s) && (questions == 1 || opensWithQuestion) && !l.any(s, hasDigit)
}

func (l *labeller) endsInChoices(s span) bool {
	answers := &l.Blocks[s.end-1]
	return isControl(answers) || isLink(answers) && l.targets(s) > 0
}

func isQuestion(b *page.Block) bool {
	endsSo := strings.HasSuffix(b.Text, "?") || strings.HasSuffix(b.Text, "？") || strings.HasSuffix(b.Text, "؟")
	return endsSo && b.Linked == 0
}
