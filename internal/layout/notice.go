package layout

const (
	// leastNoticeSize tells a notice from a caption such as "Error" or "Added".
	leastNoticeSize = 20
	// noticeSize is more bytes than a notice has.
	noticeSize = 1000
)

// keepNotices keeps as content what the page marks as an alert. Such a notice
// mostly stands among the chrome, above the content, and is news all the same.
func (l *labeller) keepNotices() {
	for i := range l.Regions {
		r := &l.Regions[i]
		s := span{r.First, r.End}
		isMarked := r.Role == "alert"
		isHinted := r.Role == "status" || l.hints[i]&hintNotice != 0
		if isMarked && l.isNotice(s) || isHinted && l.isAboveContent(s) && l.isNotice(s) {
			for k := s.first; k < s.end; k++ {
				l.kept[k] = true
			}
		}
	}
}

// isAboveContent reports whether s comes before the declared content or the headline.
func (l *labeller) isAboveContent(s span) bool { return s.end <= max(l.main.first, l.headline) }

func (l *labeller) isNotice(s span) bool {
	m := l.measure(s)
	isMenu := m.isLinkDense() && l.links(s) > leastMenuLinks
	if m.size < leastNoticeSize || m.size >= noticeSize || isMenu {
		return false
	}
	return !l.any(s, speaksOfCookies) && !l.any(s, isCopyright)
}
