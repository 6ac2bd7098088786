package slot

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/page"
)

// alike is the form.Likeness from which one block is a version of another.
const alike = form.SketchLanes / 2

// matchAlike pairs the blocks of a gap with earlier versions of themselves:
// first those that differ only in values, then those that share most words.
func (m *matcher) matchAlike(olds, news []int) {
	m.inOrder(olds, news, edited, func(v *value, _ uint64) uint64 { return v.Skeleton })
	const reach = 24 // how many slots each block tries, which keeps a long gap linear
	olds = slices.DeleteFunc(olds, func(i int) bool { return !m.freeOld(i) || m.old[i].now.Skeleton == 0 })
	for _, least := range [...]int{form.SketchLanes - 2, alike} {
		from := 0
		for _, j := range news {
			best, likeness := none, least-1
			for k := from; k < min(from+reach, len(olds)) && m.freeNew(j); k++ {
				if l := form.Likeness(&m.old[olds[k]].now.Reading, &m.next[j].now.Reading); l > likeness && m.freeOld(olds[k]) {
					best, likeness = k, l
				}
			}
			if best != none {
				m.pair(olds[best], j, edited)
				from = max(from, best-reach/3)
			}
		}
	}
}

// matchByPlace pairs what is left of a gap. If there are as many blocks as
// slots, each has replaced the other. If not, pairs are guessed in small gaps,
// so that variants of different lengths can be learned.
func (m *matcher) matchByPlace(olds, news []int, t tie) {
	const smallGap = 6
	for _, watched := range [...]bool{true, false} {
		olds := slices.DeleteFunc(slices.Clone(olds), func(i int) bool { return m.oldID[i] == 0 || m.old[i].isContent() != watched })
		news := slices.DeleteFunc(slices.Clone(news), func(j int) bool { return m.next[j].isContent() != watched })
		if t == edited && len(olds) != len(news) || t == guessed && (!watched || max(len(olds), len(news)) > smallGap) {
			continue
		}
		for len(olds) > 0 && len(news) > 0 {
			// The longer side gives up the end that fits worse.
			switch extra := len(olds) - len(news); {
			case extra > 0 && m.misfit(olds[1], news[0]) < m.misfit(olds[0], news[0]):
			case extra < 0 && m.misfit(olds[0], news[1]) < m.misfit(olds[0], news[0]):
				news = news[1:]
				continue
			default:
				m.pair(olds[0], news[0], t)
				news = news[1:]
			}
			olds = olds[1:]
		}
	}
}

// misfit rates a guess: a heading goes with a heading, a slot that keeps
// changing has probably changed again, and sizes tend to stay.
func (m *matcher) misfit(i, j int) int32 {
	was, now := &m.old[i], &m.next[j]
	misfit := min(max(was.now.size-now.now.size, now.now.size-was.now.size), 500)
	if was.is(Heading) != now.is(Heading) {
		misfit += 2000
	}
	if was.past == nil {
		misfit += 1000
	}
	return misfit
}

// reflow finds a gap whose words are as before, split into other blocks. The
// old text is not needed: cut at the old sizes, the new must give the old hashes.
func (m *matcher) reflow(olds, news []int) {
	olds = slices.DeleteFunc(olds, func(i int) bool { return m.oldID[i] == 0 })
	slack := int32(0)
	for _, i := range olds {
		if slack += m.old[i].now.size; m.old[i].accepted().hash != m.old[i].now.hash {
			return
		}
	}
	texts := make([]string, len(news))
	for k, j := range news {
		texts[k], slack = m.blocks[j].Text, slack-m.next[j].now.size
	}
	if len(olds) == 0 || len(olds)+len(news) == 2 || int(max(slack, -slack)) > len(olds)+len(news) {
		return
	}
	if m.cutsInto(strings.Join(texts, " "), olds) || m.cutsInto(strings.Join(texts, "\t"), olds) || m.cutsInto(glue(texts), olds) {
		if m.reflowed == nil {
			m.reflowed = map[int]bool{}
		}
		for _, i := range olds {
			m.reflowed[i] = true
		}
		for _, j := range news {
			m.ties[j] = reflow
		}
	}
}

func (m *matcher) cutsInto(text string, olds []int) bool {
	for _, i := range olds {
		n := int(m.old[i].now.size)
		if n > len(text) || page.Hash(text[:n]) != m.old[i].now.hash || digitsMeet(text[:n], text[n:]) {
			return false
		}
		text = strings.TrimLeft(text[n:], " \t")
	}
	return text == ""
}

// glue joins texts with nothing between them, but keeps numbers apart.
func glue(texts []string) string {
	var b strings.Builder
	for _, text := range texts {
		if digitsMeet(b.String(), text) {
			b.WriteByte(' ')
		}
		b.WriteString(text)
	}
	return b.String()
}

func digitsMeet(a, b string) bool {
	return a != "" && b != "" && a[len(a)-1]-'0' <= 9 && b[0]-'0' <= 9
}
