package read

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A JSONValue is what encoding/json decodes, with numbers as json.Number.
type JSONValue = any

// ErrJSONEncoding is returned for JSON that is not UTF-8, as its standard asks.
var ErrJSONEncoding = errors.New("the JSON is not UTF-8; save it as UTF-8")

// ErrJSONTooDeep is returned for JSON past the limit of its nesting.
var ErrJSONTooDeep = errors.New("input: JSON too deeply nested")

// readJSON writes each value of a body.
func readJSON(w *dataWriter, src *Source, opts *Options) error {
	values, err := DecodeJSON(src.Body, opts.MaxJSONDepth)
	writeJSON(w, values)
	return err
}

// JSONText returns a body as UTF-8 that is safe to decode as JSON.
func JSONText(body []byte, maxDepth int) ([]byte, error) {
	body, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if err != nil || !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0 {
		return nil, ErrJSONEncoding
	}
	if deeperThan(body, maxDepth) {
		return nil, ErrJSONTooDeep
	}
	return body, nil
}

// DecodeJSON returns the values in body: one, or several in JSON Lines.
func DecodeJSON(body []byte, maxDepth int) ([]JSONValue, error) {
	body, err := JSONText(body, maxDepth)
	if err != nil {
		return nil, err
	}
	var values []JSONValue
	d := json.NewDecoder(bytes.NewReader(body))
	d.UseNumber()
	for {
		var v JSONValue
		err := d.Decode(&v)
		if errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, fmt.Errorf("invalid JSON: %w", err)
		}
		values = append(values, v)
	}
}

func deeperThan(body []byte, limit int) bool {
	depth, quoted := 0, false
	for i := 0; i < len(body) && depth <= limit; i++ {
		switch c := body[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > limit
}

// isBrokenJSON reports whether a body that DecodeJSON refused with err was
// meant as JSON, and is not text that happens to start with a bracket.
func isBrokenJSON(body []byte, err error) bool {
	var syntax *json.SyntaxError
	return !errors.As(err, &syntax) && bytes.Contains(body, []byte(`":`)) || errors.Is(err, ErrJSONTooDeep)
}
