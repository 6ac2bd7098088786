package layout

import (
	"strings"

	"github.com/cif/cif/internal/page"
)

const (
	// leastNoticeSize tells a notice from a caption such as "Error" or "Added".
	leastNoticeSize = 20
	// leastAlertSize does so for the role of an alert, which "Closed today" may have.
	leastAlertSize = 10
	// noticeSize is more bytes than a notice has.
	noticeSize = 1000
)

// keepNotices keeps as content what the page marks as an alert. Such a notice
// mostly stands among the chrome, above the content, and is news all the same.
func (l *labeller) keepNotices() {
	for i := range l.Regions {
		r := &l.Regions[i]
		s := span{r.First, r.End}
		least := int32(leastNoticeSize)
		if r.Role == "alert" {
			least = leastAlertSize
		}
		if !l.hasNoticeShape(s, least) || !l.isMarkedNotice(r) {
			continue
		}
		if l.any(s, speaksOfCookies) || l.any(s, isCopyright) {
			continue
		}
		l.keep(s)
		if r.Role == "alert" {
			clear(l.distances[s.first:s.end]) // the page itself says that it matters
		}
	}
}

// isMarkedNotice takes the role of an alert anywhere, and weaker marks above the content.
func (l *labeller) isMarkedNotice(r *page.Region) bool {
	if r.Role == "alert" {
		return true
	}
	return l.isAboveContent(span{r.First, r.End}) && (r.Role == "status" || hintsOf(r)&hintNotice != 0)
}

// isAboveContent reports whether s comes before the declared content or the headline.
func (l *labeller) isAboveContent(s span) bool { return s.end <= max(l.main.first, l.headline) }

func (l *labeller) hasNoticeShape(s span, leastSize int32) bool {
	m := l.measure(s)
	isMenu := m.isLinkDense() && l.links(s) > leastMenuLinks
	return leastSize <= m.size && m.size < noticeSize && !isMenu
}

// isPlainNotice reports whether s is whole sentences between the site's menus and
// the declared content. A promotion has a link, or is a slogan with no full stop.
func (l *labeller) isPlainNotice(s span) bool {
	isUnderMenus := s.first > 0 && l.labels[s.first-1] == Navigation && s.end == l.main.first
	if !isUnderMenus || !l.hasNoticeShape(s, leastNoticeSize) || l.measure(s).linked > 0 || l.any(s, speaksOfCookies) {
		return false
	}
	last := l.Blocks[s.end-1].Text
	return strings.HasSuffix(last, ".") || strings.HasSuffix(last, "。")
}
