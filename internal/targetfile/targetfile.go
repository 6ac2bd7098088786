// Package targetfile reads the files that list what to watch: a URL on each line,
// or a list in YAML or JSON.
package targetfile

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cif/cif"
)

// An Entry is a target, with when to check it and whom to tell.
type Entry struct {
	cif.Target
	// Name is another word for the target's ID, and is copied there.
	Name string `json:"name"`
	// Every is a schedule for [ParseSchedule].
	Every string `json:"every"`
	// Notify holds the URLs of its receivers.
	Notify []string `json:"notify"`

	// Site says that the URL stands for a whole site, which the other three narrow.
	Site     bool     `json:"site"`
	Include  []string `json:"include"`
	Exclude  []string `json:"exclude"`
	MaxPages int      `json:"max_pages"`

	// Line is where the entry starts in its file.
	Line int `json:"-"`
}

// Key returns the key under which a monitor stores the target.
func (e *Entry) Key() string { return cmp.Or(e.ID, e.URL) }

// Parse reads the content of the named file. Each entry starts as defaults, and
// what the file sets takes their place. An error names the line of the mistake.
func Parse(name string, data []byte, defaults Entry, engines []cif.Engine) ([]Entry, error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	list, err := parserFor(name, text)(text)
	if err != nil {
		return nil, err
	}
	if list.Kind != yaml.SequenceNode {
		return nil, mistake(list, `the file must hold a list of targets, such as [{"url": "https://example.com/"}]`)
	}
	if len(list.Content) == 0 {
		return nil, errors.New("the file lists no target")
	}

	var entries []Entry
	lines := map[string]int{} // by key
	for _, item := range list.Content {
		entry, err := readEntry(item, defaults, engines)
		if err != nil {
			return nil, err
		}
		if earlier, isTaken := lines[entry.Key()]; isTaken {
			return nil, mistake(item, "this target and that of line %d would share one state; remove one, or give each its own name", earlier)
		}
		lines[entry.Key()] = entry.Line
		entries = append(entries, entry)
	}
	return entries, nil
}

// decodeText returns a file as UTF-8, with no byte order mark and with plain line ends.
func decodeText(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", fmt.Errorf("line %d: the file is not UTF-8; save it as UTF-8", i+1)
		}
	}
	return text, nil
}

// parserFor picks the format by a file's ending, or else by its first sign.
func parserFor(name, text string) func(string) (*yaml.Node, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return parseJSON
	case ".yaml", ".yml":
		return parseYAML
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
			continue
		case line[0] == '[' || line[0] == '{':
			return parseJSON
		case line[0] == '-':
			return parseYAML
		}
		break
	}
	return parseLines
}

func readEntry(item *yaml.Node, e Entry, engines []cif.Engine) (Entry, error) {
	e.Line = item.Line
	if item.Kind == yaml.ScalarNode {
		e.URL = item.Value
	} else if err := decodeEntry(item, &e); err != nil {
		return e, err
	}
	if e.ID != "" && e.Name != "" {
		return e, mistake(valueOf(item, "name"), `give only one of "name" and "id"`)
	}
	e.ID = cmp.Or(e.ID, e.Name)
	if field, err := e.Check(engines); err != nil {
		return e, mistake(valueOf(item, field), "%w", err)
	}
	return e, nil
}

// Check returns the first mistake in an entry, and the name of the field that holds it.
func (e *Entry) Check(engines []cif.Engine) (field string, err error) {
	if !IsHTTP(e.URL) {
		return "url", errors.New("a target needs a URL that starts with http:// or https://")
	}
	if e.Every != "" {
		if _, err := ParseSchedule(e.Every); err != nil {
			return "every", err
		}
	}
	if e.Pages < 0 {
		return "pages", errors.New("the number of pages must not be negative")
	}
	if e.MaxPages < 0 {
		return "max_pages", errors.New("the most pages of a site must not be negative")
	}
	if i := slices.IndexFunc(e.Include, matchesNoPath); i >= 0 {
		return "include", fmt.Errorf("the pattern %q must start with / or *", e.Include[i])
	}
	if i := slices.IndexFunc(e.Exclude, matchesNoPath); i >= 0 {
		return "exclude", fmt.Errorf("the pattern %q must start with / or *", e.Exclude[i])
	}
	if _, err := cif.NewDetector(cif.Options{Selector: cif.Selector{Expr: e.Next}}); err != nil {
		return "next", fmt.Errorf("the link to the next page: %w", err)
	}
	if _, err := cif.NewDetector(e.Options, engines...); err != nil {
		return "options", err
	}
	return "", nil
}

func matchesNoPath(pattern string) bool { return strings.IndexAny(pattern, "/*") != 0 }

// IsHTTP reports whether address is an http or https URL.
func IsHTTP(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	return u.Scheme == "http" || u.Scheme == "https"
}

func mistake(at *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", max(at.Line, 1), fmt.Errorf(format, args...))
}
