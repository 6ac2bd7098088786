package read

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/page"
)

// A jsonWriter writes values as blocks of the form "path: value", keys in order.
// Paths hold no array index, so that an insertion changes no other block.
type jsonWriter struct{ *dataWriter }

type (
	jsonObject = map[string]JSONValue
	jsonArray  = []JSONValue
)

// writeJSON writes values. Several, as in JSON Lines, are a list.
func writeJSON(to *dataWriter, values []JSONValue) {
	w := jsonWriter{to}
	w.Always |= page.Keyed
	defer func() { w.Always &^= page.Keyed }()
	if len(values) <= 1 {
		for _, v := range values {
			w.value("", v, topSpot)
		}
		return
	}
	list := w.startList(topSpot, nil)
	for _, v := range values {
		w.value("", v, list.startRecord())
		list.endRecord(fieldsOf(v))
	}
	list.end()
}

func (w jsonWriter) value(path string, v JSONValue, at spot) {
	object, _ := v.(jsonObject)
	array, _ := v.(jsonArray)
	switch {
	case w.Full():
	case len(array) > 0:
		w.array(path+"[]", array, at)
	case isKeyedByID(object):
		w.keyedRecords(path, object, at)
	case len(object) > 0:
		for _, key := range sortedKeys(object) {
			w.value(join(path, key), object[key], at.at(key))
		}
	default:
		w.Current().Path = uint32(page.Hash(path))
		w.field(path, v)
		w.endField(at)
	}
}

func (w jsonWriter) keyedRecords(path string, object jsonObject, at spot) {
	list := w.startList(at, nil)
	for _, key := range sortedKeys(object) {
		w.value(join(path, key), object[key], list.startRecord())
		list.endRecord(fieldsOf(object[key])).ID = key
	}
	list.end()
}

// isKeyedByID reports whether an object's values are objects with like keys.
// Two such may be "from" and "to", unless their keys have digits.
func isKeyedByID(object jsonObject) bool {
	numbered := 0
	keys := map[string]bool{}
	fields := 0
	for id, v := range object {
		record, _ := v.(jsonObject)
		if len(record) == 0 {
			return false
		}
		if strings.ContainsFunc(id, unicode.IsDigit) {
			numbered++
		}
		for key := range record {
			keys[key] = true
		}
		fields += len(record)
	}
	isEnough := len(object) >= leastUnmarked || numbered > 0 && numbered == len(object)
	hasMostKeys := 2*fields > len(keys)*len(object) // the mean record has
	return isEnough && hasMostKeys
}

func (w jsonWriter) array(path string, array jsonArray, at spot) {
	list := w.startList(at.at("[]"), nil)
	for _, v := range array {
		w.element(path, v, list.startRecord())
		list.endRecord(fieldsOf(v))
		if w.Full() {
			break
		}
	}
	list.end()
}

// A member is a value inside an array's element, with its path from there.
type member struct {
	name  string
	value JSONValue
}

// element writes the fields of an array's element, and then the arrays of
// objects inside it. Its fields count as one block.
func (w jsonWriter) element(path string, v JSONValue, at spot) {
	fields, arrays := flatten("", v, nil, nil)
	w.fieldBlocks(path, fields, at)
	for _, m := range arrays {
		w.value(pathOf(path, m.name), m.value, at.at(m.name))
	}
}

func (w jsonWriter) fieldBlocks(path string, fields []member, at spot) {
	pathHash := uint32(page.Hash(path))
	for i, m := range fields {
		if i > 0 {
			w.Uncount()
		}
		w.Current().Path = pathHash
		w.field(pathOf(path, m.name), m.value)
		w.endField(at.at(m.name))
	}
}

// flatten appends the members of v that fit on a line to fields, and the others to arrays.
func flatten(name string, v JSONValue, fields, arrays []member) (_, _ []member) {
	object, _ := v.(jsonObject)
	array, _ := v.(jsonArray)
	switch {
	case len(object) > 0:
		fields = slices.Grow(fields, len(object))
		for _, key := range sortedKeys(object) {
			fields, arrays = flatten(join(name, key), object[key], fields, arrays)
		}
	case slices.ContainsFunc(array, isComposite):
		arrays = append(arrays, member{name, v})
	default:
		fields = append(fields, member{name, v})
	}
	return fields, arrays
}

// fieldsOf returns the strings and numbers by which a value may be known: its
// own, and those of the objects right inside it.
func fieldsOf(v JSONValue) []field {
	const levels = 2
	if row, isRow := v.(jsonArray); isRow {
		return cellsOf(row)
	}
	return appendFields(nil, "", v, levels)
}

// cellsOf names the values of an array by their positions, if it is the row of a
// table. One of numbers alone, such as a point, has nothing to be known by.
func cellsOf(row jsonArray) (fields []field) {
	isText := func(v JSONValue) bool { _, is := v.(string); return is }
	if !slices.ContainsFunc(row, isText) {
		return nil
	}
	for i, cell := range row[:min(len(row), titleCells)] {
		fields = appendFields(fields, strconv.Itoa(i), cell, 0)
	}
	return fields
}

func appendFields(fields []field, name string, v JSONValue, levels int) []field {
	switch v := v.(type) {
	case string:
		return append(fields, field{name, v})
	case json.Number:
		return append(fields, field{name, string(v)})
	case jsonObject:
		if levels == 0 {
			break
		}
		fields = slices.Grow(fields, len(v))
		for _, key := range sortedKeys(v) {
			fields = appendFields(fields, join(name, key), v[key], levels-1)
		}
	}
	return fields
}

func sortedKeys(object jsonObject) []string {
	keys := make([]string, 0, len(object))
	for key := range object {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

func isComposite(v JSONValue) bool {
	switch v.(type) {
	case jsonObject, jsonArray:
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
	case jsonArray:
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

// join returns the path of an object's key.
func join(path, key string) string {
	if key == "" || strings.ContainsAny(key, ".[]:\"\t\n") {
		key = strconv.Quote(key)
	}
	if path != "" {
		key = path + "." + key
	}
	return shorten(key)
}

// pathOf returns the path of a member of the element at path.
func pathOf(path, name string) string {
	if name == "" {
		return shorten(path)
	}
	return shorten(path + "." + name)
}

// shorten bounds a path, which every value below it repeats.
func shorten(path string) string {
	const longest, kept = 160, 100
	if len(path) <= longest {
		return path
	}
	return fmt.Sprintf("%x…%s", page.Hash(path), strings.ToValidUTF8(path[len(path)-kept:], ""))
}
