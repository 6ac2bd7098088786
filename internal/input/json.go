package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cif/cif/internal/page"
)

// A JSONValue is what encoding/json decodes, with numbers as json.Number.
type JSONValue = any

// ErrJSONEncoding is returned for JSON that is not UTF-8, as its standard asks.
var ErrJSONEncoding = errors.New("the JSON is not UTF-8; save it as UTF-8")

// ErrJSONTooDeep is returned for JSON past the limit of its nesting.
var ErrJSONTooDeep = errors.New("input: JSON too deeply nested")

// readJSON writes each value of a body.
func readJSON(w *page.Writer, src *Source, opts *Options) error {
	values, err := DecodeJSON(src.Body, opts.MaxJSONDepth)
	for _, v := range values {
		writeJSON(w, v)
	}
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
		if err := d.Decode(&v); errors.Is(err, io.EOF) {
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

// writeJSON writes a value as blocks of the form "path: value", keys in order.
//
// Paths hold no array index, and an array's element is one block with a cell
// for each of its fields. So an insertion is one edit, and a changed field
// shows beside those that tell which element it belongs to.
func writeJSON(to *page.Writer, v JSONValue) {
	w := jsonWriter{to}
	w.Always |= page.Keyed
	w.value("", v)
	w.Always &^= page.Keyed
}

type jsonWriter struct{ *page.Writer }

func (w jsonWriter) value(path string, v JSONValue) {
	if w.Full() {
		return
	}
	object, _ := v.(map[string]JSONValue)
	array, _ := v.([]JSONValue)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		w.value(join(path, key), object[key])
	}
	for _, element := range array {
		w.element(path+"[]", element)
	}
	if len(object)+len(array) == 0 {
		w.Current().Path = uint32(page.Hash(path))
		w.field(path, v)
		w.Break()
	}
}

// element writes a row, and after it the arrays of objects inside it.
func (w jsonWriter) element(path string, v JSONValue) {
	var later []func()
	var cells func(name string, v JSONValue)
	cells = func(name string, v JSONValue) {
		if object, _ := v.(map[string]JSONValue); len(object) > 0 {
			for _, key := range slices.Sorted(maps.Keys(object)) {
				cells(join(name, key), object[key])
			}
		} else if array, _ := v.([]JSONValue); slices.ContainsFunc(array, isComposite) {
			later = append(later, func() { w.value(shorten(strings.TrimSuffix(path+"."+name, ".")), v) })
		} else {
			w.Cell()
			w.field(name, v)
		}
	}
	w.Current().Path = uint32(page.Hash(path))
	w.Write(path)
	cells("", v)
	w.Break()
	for _, write := range later {
		write()
	}
}

func isComposite(v JSONValue) bool {
	switch v.(type) {
	case map[string]JSONValue, []JSONValue:
		return true
	}
	return false
}

func (w jsonWriter) field(name string, v JSONValue) {
	if name != "" {
		w.Write(name)
		w.Write(": ")
	}
	w.literal(v)
}

func (w jsonWriter) literal(v JSONValue) {
	switch v := v.(type) {
	case nil:
		w.Write("null")
	case string:
		w.Write(`"`)
		w.Write(strings.ReplaceAll(v, `"`, `\"`))
		w.Write(`"`)
	case json.Number:
		w.Write(string(v))
	case bool:
		w.Write(strconv.FormatBool(v))
	case []JSONValue:
		w.Write("[")
		for i, element := range v {
			if i > 0 {
				w.Write(", ")
			}
			w.literal(element)
		}
		w.Write("]")
	default:
		w.Write("{}")
	}
}

func join(path, key string) string {
	if key == "" || strings.ContainsAny(key, ".[]:\"\t\n") {
		key = strconv.Quote(key)
	}
	if path != "" {
		key = path + "." + key
	}
	return shorten(key)
}

// shorten bounds a path, which every value below it repeats.
func shorten(path string) string {
	const longest, kept = 160, 100
	if len(path) <= longest {
		return path
	}
	return fmt.Sprintf("%x…%s", page.Hash(path), strings.ToValidUTF8(path[len(path)-kept:], ""))
}

// isBrokenJSON reports whether a body that DecodeJSON refused with err was
// meant as JSON, and is not text that happens to start with a bracket.
func isBrokenJSON(body []byte, err error) bool {
	var syntax *json.SyntaxError
	return !errors.As(err, &syntax) && bytes.Contains(body, []byte(`":`)) || errors.Is(err, ErrJSONTooDeep)
}
