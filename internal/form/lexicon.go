package form

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/words"
)

//go:embed lexicon.txt
var lexiconText string

// A class is a list in the lexicon. One phrase may be in several.
type class uint64

const (
	second class = 1 << iota
	unit
	longUnit
	agoBefore
	agoAfter
	some
	about
	lately
	byline
	now
	appointed
	made
	timing
	timingKey
	request
	untilBefore
	expires
	untilAfter
	counter
	audience
	audienceBefore
	magnitude
	allowance
	greeting
	guest
	cart
	stock
	status
	currency
	month
	weekday
	inDate
	afterDay
	beforeTime
	afterHour
	afterMinute
	halfDay
	zone

	anyUnit = second | unit | longUnit
)

// classNames are in the order of the constants.
var classNames = strings.Fields(`second unit long-unit ago-before ago-after some about lately byline now appointed made
	timing timing-key request until-before expires until-after counter audience audience-before magnitude allowance
	greeting guest cart stock status currency month weekday in-date after-day before-time after-hour after-minute half-day zone`)

// An entry is a node in the tree of phrases, which branches by token.
type entry struct {
	classes class
	value   string
	next    map[uint64]*entry
}

var lexicon = sync.OnceValue(func() *entry {
	root := &entry{}
	var current class
	var value string
	for line := range strings.Lines(lexiconText) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			var name string
			name, value, _ = strings.Cut(strings.Trim(line, "[]"), " ")
			current = 1 << slices.Index(classNames, name)
		default:
			for phrase := range strings.SplitSeq(line, ", ") {
				root.add(phrase, current, value)
				if current&(counter|request|timing|timingKey|made|stock) != 0 {
					root.add(strings.ReplaceAll(phrase, " ", ""), current, value)
				}
			}
		}
	}
	return root
})

func (e *entry) add(phrase string, c class, value string) {
	for t := range words.All(phrase) {
		key := fold(phrase[t.Start:t.End])
		if e.next == nil {
			e.next = map[uint64]*entry{}
		}
		if e.next[key] == nil {
			e.next[key] = &entry{}
		}
		e = e.next[key]
	}
	e.classes |= c
	if value != "" {
		e.value = value
	} else if c == currency {
		e.value = phrase
	}
}

// fold hashes a token without regard to letter case.
func fold(token string) uint64 {
	lower := make([]byte, 0, 64)
	for _, r := range token {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	return xxhash.Sum64(lower)
}
