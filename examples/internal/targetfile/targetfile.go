// Package targetfile reads the JSON file of targets that both examples take.
package targetfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cif/cif"
)

// An Entry is a target in the file.
type Entry struct {
	cif.Target
	// Every is the fleet's interval between checks, such as "15m".
	Every string `json:"every,omitempty"`
}

// Key returns the key under which a monitor stores the target.
func (e *Entry) Key() string { return cmp.Or(e.ID, e.URL) }

// Text returns a file as UTF-8, without the byte order mark that editors may add.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) {
		return nil, errors.New("the file is not UTF-8; save it as UTF-8")
	}
	return text, nil
}

// Parse reads a JSON list of targets. It refuses a field that it does not know, a
// key that comes twice, and options that the engines cannot compile.
func Parse(data []byte, engines []cif.Engine) ([]Entry, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	var items []json.RawMessage
	err = json.Unmarshal(text, &items)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	if err != nil || len(items) == 0 {
		return nil, errors.New(`the file must hold a list of targets, such as [{"url": "https://example.com/"}]`)
	}

	entries := make([]Entry, len(items))
	numbers := map[string]int{} // of the targets, by key
	for i, item := range items {
		if err := entries[i].parse(item, engines); err != nil {
			return nil, fmt.Errorf("target %d: %w", i+1, err)
		}
		key := entries[i].Key()
		if earlier, isTaken := numbers[key]; isTaken {
			return nil, fmt.Errorf(`targets %d and %d would share one state; give each its own "id"`, earlier, i+1)
		}
		numbers[key] = i + 1
	}
	return entries, nil
}

func (e *Entry) parse(item []byte, engines []cif.Engine) error {
	decoder := json.NewDecoder(bytes.NewReader(item))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(e); err != nil {
		return err
	}
	if !IsHTTP(e.URL) {
		return errors.New(`its "url" must start with http:// or https://`)
	}
	_, err := cif.NewDetector(e.Options, engines...)
	return err
}

// IsHTTP reports whether address is an http or https URL.
func IsHTTP(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	return u.Scheme == "http" || u.Scheme == "https"
}
