package health

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/lexicon"
)

// checkData knows an API's error by its key, once that has replaced the data.
// Data that merely shrinks, as a list does that empties, is a change at once.
func checkData(p *Page, h History) Fault {
	if h.Size >= oneLine && h.isMostlyLost() && slices.ContainsFunc(p.content, holdsError) {
		return ErrorPage
	}
	return ""
}

// holdsError reports whether a line of data is a value at the top that holds an
// error, and not the lack of one.
func holdsError(line string) bool {
	path, value, _ := strings.Cut(strings.ToLower(line), ": ")
	if end := strings.IndexFunc(path, endsKey); end >= 0 {
		path = path[:end]
	}
	if !lexicon.ErrorKeys.Has(path) || value == "" {
		return false
	}
	isMessage := value[0] == '"' && !strings.HasPrefix(value, `""`)
	isCode := '1' <= value[0] && value[0] <= '9'
	return isMessage || isCode || strings.HasPrefix(value, "true")
}

func endsKey(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
