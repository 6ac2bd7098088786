package headline

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/worddiff"
	"github.com/cif/cif/internal/words"
)

const arrow = " → "

// The most characters of each part of a phrase. Together they leave room for the count.
const (
	longestSubject = 50
	longestValue   = 36
	longestQuote   = 80
	longestLeadIn  = 28
)

// phrase puts a change into words.
func (c change) phrase() string {
	e := &c[0]
	switch {
	case e.Category == edit.NewEntry:
		return "New: " + c.name()
	case e.Category == edit.RemovedEntry:
		return "Removed: " + c.name()
	case e.Category == edit.Move:
		return "Moved: " + c.name()
	case e.Before == "":
		return c.cameOrWent("Added", " to ")
	case e.After == "":
		return c.cameOrWent("Removed", " from ")
	}
	return e.modification()
}

// name returns the title of an entry, or its first blocks if that says too little.
func (c change) name() string {
	const shortestTitle = 3
	title := c[0].Title
	if len(title) >= shortestTitle && strings.ContainsFunc(title, unicode.IsLetter) {
		return cut(title, longestQuote)
	}
	return c.quote()
}

// enoughQuoted is how many characters tell one text from another.
const enoughQuoted = 24

// quote returns the first words of the blocks.
func (c change) quote() string {
	text := plain(c[0].text())
	for _, e := range c[1:] {
		if utf8.RuneCountInString(text) >= enoughQuoted {
			break
		}
		text += " · " + plain(e.text())
	}
	return cut(text, longestQuote)
}

func (c change) cameOrWent(verb, preposition string) string {
	if subject := c[0].subject(); subject != "" {
		verb += preposition + subject
	}
	return verb + ": " + c.quote()
}

// subject returns what the block belongs to, unless that is the block itself.
func (e *Edit) subject() string {
	isOwnText := func(name string) bool { return name == e.Before || name == e.After }
	for _, name := range [...]string{e.Title, e.Heading} {
		if name != "" && !isOwnText(name) {
			return cut(name, longestSubject)
		}
	}
	return ""
}

// placeMark is what a reader puts before a nested or indented line.
var placeMark = regexp.MustCompile(`^\[(level|indent) \d+\] `)

var tag = regexp.MustCompile(`</?[a-z][^<>]*>`)

// plain drops what only a diff needs: the mark of a line's place, the arrays in the
// path of a value of data, and that value's quotes and markup.
func plain(text string) string {
	text = placeMark.ReplaceAllString(text, "")
	path, value, isKeyed := strings.Cut(text, ": ")
	if !isKeyed || strings.Contains(path, " ") {
		return text
	}
	if i := strings.LastIndex(path, "[]."); i >= 0 {
		path = path[i+len("[]."):]
	}
	if unquoted, err := strconv.Unquote(value); err == nil {
		value = html.UnescapeString(tag.ReplaceAllString(unquoted, " "))
	}
	return path + ": " + value
}

func (e *Edit) modification() string {
	before, after, column := e.changedCell()
	subject := JoinFilled(", ", e.subject(), cut(column, longestValue))
	if isShort(before) && isShort(after) && !sharesLabel(before, after) {
		return JoinFilled(": ", subject, cmp.Or(oneLine(before), "nothing")+arrow+cmp.Or(oneLine(after), "nothing"))
	}
	isPriceOfRecord := e.Category == edit.Price && e.Price != "" && e.Title != ""
	if isPriceOfRecord && !isShort(after) {
		return JoinFilled(": ", subject, e.WasPrice+arrow+e.Price)
	}
	return JoinFilled(": ", subject, e.mainStep(before, after).phrase())
}

func isShort(text string) bool { return utf8.RuneCountInString(text) <= longestValue }

// sharesLabel reports whether two texts start with the same "label: ".
func sharesLabel(a, b string) bool {
	label, _, found := strings.Cut(a, ": ")
	return found && strings.HasPrefix(b, label+": ")
}

// changedCell returns the first cell that differs in a row, with its header, or else the whole texts.
func (e *Edit) changedCell() (before, after, column string) {
	old, now := strings.Split(e.Before, "\t"), strings.Split(e.After, "\t")
	if len(old) == 1 || len(old) != len(now) {
		if before, after = plain(e.Before), plain(e.After); before != after {
			return before, after, ""
		}
		return e.Before, e.After, ""
	}
	var changed []int
	for i := range now {
		if old[i] != now[i] {
			changed = append(changed, i)
		}
	}
	if len(changed) == 0 {
		return e.Before, e.After, ""
	}
	headers := strings.Split(e.Column, ", ")
	if len(changed) == 1 {
		column = e.Column
	} else if len(headers) == len(changed) {
		column = headers[0]
	}
	return old[changed[0]], now[changed[0]], column
}

// A step is some words that differ, with the text on both sides.
type step struct{ leadIn, removed, added, tail string }

// longestBridge is the most bytes between two steps that read as one: a word or two.
const longestBridge = 16

// stepsOf compares two texts word by word.
func stepsOf(before, after string) (steps []step) {
	for _, s := range worddiff.Compare(before, after) {
		if len(steps) > 0 {
			last := &steps[len(steps)-1]
			if last.reaches(s) {
				last.removed += s.Kept + s.Removed
				last.added += s.Kept + s.Added
				continue
			}
			last.tail = s.Kept
		}
		if s.Removed+s.Added != "" {
			steps = append(steps, step{leadIn: s.Kept, removed: s.Removed, added: s.Added})
		}
	}
	return steps
}

// reaches reports whether the next step is so near that the two read as one. Words
// that are replaced here and there still do, but two short values only if both fit.
func (s step) reaches(next worddiff.Step) bool {
	if next.Removed+next.Added == "" || len(next.Kept) > longestBridge {
		return false
	}
	bothFit := isShort(s.removed+next.Kept+next.Removed) && isShort(s.added+next.Kept+next.Added)
	isOneRewording := len(next.Kept) <= len(" the ") && len(s.removed+s.added) < longestQuote
	return bothFit || isOneRewording
}

// mainStep returns the first step from one number to another, or else that with the most letters.
func (e *Edit) mainStep(before, after string) step {
	steps := stepsOf(before, after)
	if len(steps) == 0 {
		return step{removed: before, added: after}
	}
	changesNumber := func(s step) bool { return words.HasNumber(s.removed) && words.HasNumber(s.added) }
	i := slices.IndexFunc(steps, changesNumber)
	numberLeads := i >= 0 && (e.Category != edit.Wording || len(steps[i].added) <= longestValue)
	if numberLeads {
		return steps[i]
	}
	return slices.MaxFunc(steps, func(a, b step) int { return cmp.Compare(a.letters(), b.letters()) })
}

func (s step) letters() (count int) {
	for _, r := range s.removed + s.added {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			count++
		}
	}
	return count
}

// phrase writes a step with the words that make sense of it.
func (s step) phrase() string {
	removed, added := cut(s.removed, longestValue), cut(s.added, longestValue)
	switch {
	case s.letters() == 0 || removed == added: // only marks or spaces, which need their word
		word := lastWords(s.leadIn, longestValue/2)
		return quoted(word+s.removed+firstWord(s.tail)) + arrow + quoted(word+s.added+firstWord(s.tail))
	case removed == "":
		return "added " + quoted(s.added) + s.after()
	case added == "":
		return "removed " + quoted(s.removed) + s.after()
	}
	isValue := words.HasNumber(removed) && words.HasNumber(added) && isShort(s.removed) && isShort(s.added)
	if isValue {
		return oneLine(lastWords(s.leadIn, longestLeadIn) + removed + arrow + added + strings.TrimRight(firstWord(s.tail), ".,;:"))
	}
	return JoinFilled(" ", oneLine(lastWords(s.leadIn, longestLeadIn)), quoted(removed)+arrow+quoted(added))
}

// after places a word or two that say little alone.
func (s step) after() string {
	leadIn := oneLine(lastWords(s.leadIn, longestLeadIn))
	if leadIn == "" || !isShort(s.removed+s.added) {
		return ""
	}
	return " after " + quoted(leadIn)
}

func quoted(text string) string { return "“" + cut(text, longestQuote) + "”" }

// lastWords returns the end of a text, within its last cell and so many characters.
func lastWords(text string, most int) string {
	text = text[max(len(text)-2*utf8.UTFMax*most, 0):] // more than fits, however long it is
	runes := []rune(text[strings.LastIndexByte(text, '\t')+1:])
	if len(runes) <= most {
		return string(runes)
	}
	end := string(runes[len(runes)-most:])
	if _, whole, found := strings.Cut(end, " "); found && whole != "" {
		end = whole
	}
	return "…" + end
}

// firstWord returns a text up to the end of its first word, if that is short enough to be a unit.
func firstWord(text string) string {
	const longestUnit = 12
	text, _, _ = strings.Cut(text, "\t")
	start := len(text) - len(strings.TrimLeft(text, " "))
	word, _, _ := strings.Cut(text[start:], " ")
	if utf8.RuneCountInString(word) > longestUnit {
		return ""
	}
	return text[:start+len(word)]
}

// JoinFilled joins those of the parts that are not empty.
func JoinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
