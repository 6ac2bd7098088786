package webhook

import (
	"strings"
	"unicode/utf8"

	"github.com/cif/cif/internal/worddiff"
)

// An omission says what was cut at one path of a body, such as
// "data.result.diff.added": entries from the end of lists, or bytes from texts.
type omission struct {
	Path  string `json:"path"`
	Items int    `json:"items,omitempty"`
	Bytes int    `json:"bytes,omitempty"`
}

// An object is a decoded JSON object.
type object = map[string]any

// A cutter copies decoded JSON, with at most so many items in a list and bytes in
// a text.
type cutter struct {
	items, textBytes int
	omitted          map[string]omission // by path
}

func (c *cutter) cut(path string, value any) any {
	switch value := value.(type) {
	case object:
		return c.cutObject(path, value)
	case []any:
		return c.cutList(path, value)
	case string:
		return c.cutText(path, value, 0)
	}
	return value
}

// cutObject keeps, of the two sides of an edit, the part where they differ.
func (c *cutter) cutObject(path string, members object) object {
	before, _ := members["before"].(string)
	after, _ := members["after"].(string)
	start := 0
	if max(len(before), len(after)) > c.textBytes {
		start = excerptStart(worddiff.CommonPrefix(before, after), c.textBytes)
	}
	kept := make(object, len(members))
	for name, value := range members {
		text, isText := value.(string)
		isSide := name == "before" || name == "after"
		if isText && isSide {
			kept[name] = c.cutText(path+"."+name, text, start)
		} else {
			kept[name] = c.cut(path+"."+name, value)
		}
	}
	return kept
}

func (c *cutter) cutList(path string, list []any) []any {
	kept := make([]any, min(len(list), c.items))
	for i := range kept {
		kept[i] = c.cut(path, list[i])
	}
	c.note(path, len(list)-len(kept), 0)
	return kept
}

// addressBytes is the least that is kept of a URL or a target's ID, since a part
// of one is of no use.
const addressBytes = 1000

func (c *cutter) cutText(path, text string, start int) string {
	limit := c.textBytes
	switch path[strings.LastIndex(path, ".")+1:] {
	case "url", "urls", "link", "monitor_id":
		limit = max(limit, addressBytes)
	case "headline":
		limit = max(limit, headlineBytes)
	}
	kept, omitted := excerpt(text, start, limit)
	c.note(path, 0, omitted)
	return kept
}

func (c *cutter) note(path string, items, bytes int) {
	if items > 0 || bytes > 0 {
		earlier := c.omitted[path]
		c.omitted[path] = omission{path, earlier.Items + items, earlier.Bytes + bytes}
	}
}

// excerptStart returns where an excerpt of a given length starts, so that a
// quarter of it leads up to the point of interest.
func excerptStart(interest, length int) int { return max(interest-length/4, 0) }

// excerpt returns up to length bytes of text from about start, in whole
// characters and with "…" for each cut. It also counts the bytes left out.
func excerpt(text string, start, length int) (kept string, omitted int) {
	start = runeStart(text, start)
	end := runeStart(text, start+length)
	kept = text[start:end]
	if start > 0 {
		kept = "…" + kept
	}
	if end < len(text) {
		kept += "…"
	}
	return kept, len(text) - (end - start)
}

// runeStart returns the last boundary between characters at or before i.
func runeStart(text string, i int) int {
	if i >= len(text) {
		return len(text)
	}
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
