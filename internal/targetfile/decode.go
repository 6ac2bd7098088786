package targetfile

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/cif/cif"
)

const nullTag, mergeTag = "!!null", "!!merge"

func decodeEntry(n *yaml.Node, e *Entry) error { return decode(n, reflect.ValueOf(e).Elem()) }

// decode sets v from a node. Unlike YAML's own decoding, it goes by the fields'
// JSON names in any letter case, and takes one value for a list of one.
func decode(n *yaml.Node, v reflect.Value) error {
	n = resolved(n)
	if n.Tag == nullTag {
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return decode(n, v.Elem())
	case reflect.Struct:
		return decodeStruct(n, v)
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		return eachPair(n, func(key, value *yaml.Node) error {
			element := reflect.New(v.Type().Elem()).Elem()
			err := decode(value, element)
			v.SetMapIndex(reflect.ValueOf(key.Value), element)
			return err
		})
	case reflect.Slice:
		return decodeList(n, v)
	default:
		return decodeScalar(n, v)
	}
}

func decodeStruct(n *yaml.Node, v reflect.Value) error {
	if v.Type() == reflect.TypeFor[cif.Selector]() {
		v.SetZero() // the default's kind does not fit another expression
	}
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(v.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Index
		}
	}
	return eachPair(n, func(key, value *yaml.Node) error {
		index, isKnown := fields[strings.ToLower(key.Value)]
		if !isKnown {
			return mistake(key, "unknown field %q; the fields here are %s", key.Value, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
		return decode(value, v.FieldByIndex(index))
	})
}

func decodeList(n *yaml.Node, v reflect.Value) error {
	items := n.Content
	if n.Kind != yaml.SequenceNode {
		items = []*yaml.Node{n}
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decode(item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// decodeScalar quotes no value in its errors, since that may be a secret.
func decodeScalar(n *yaml.Node, v reflect.Value) error {
	if n.Kind != yaml.ScalarNode {
		return mistake(n, "expected a single value; put it in quotes if it has brackets or a colon")
	}
	switch {
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(n.Value)
	case v.Kind() == reflect.String: // one of the library's words, such as a scope
		v.SetString(strings.ToLower(n.Value))
	case v.Kind() == reflect.Bool:
		if n.Decode(v.Addr().Interface()) != nil {
			return mistake(n, "expected true or false")
		}
	case v.Type() == reflect.TypeFor[time.Duration]() && n.ShortTag() == "!!int": // nanoseconds, as in JSON
		return n.Decode(v.Addr().Convert(reflect.TypeFor[*int64]()).Interface())
	default:
		if n.Decode(v.Addr().Interface()) != nil {
			return mistake(n, "expected a number")
		}
	}
	return nil
}

// eachPair visits the names and values of a mapping: first those that it merges
// in with "<<", and then its own.
func eachPair(n *yaml.Node, visit func(key, value *yaml.Node) error) error {
	return eachNewPair(n, map[*yaml.Node]bool{}, visit)
}

func eachNewPair(n *yaml.Node, visited map[*yaml.Node]bool, visit func(key, value *yaml.Node) error) error {
	if n.Kind != yaml.MappingNode {
		return mistake(n, "expected names with values, as in {name: value}")
	}
	if visited[n] {
		return mistake(n, "this is merged into itself")
	}
	visited[n] = true
	if merged := valueOf(n, "<<"); merged != n {
		if err := eachNewPair(resolved(merged), visited, visit); err != nil {
			return err
		}
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		if seen[key.Value] {
			return mistake(key, "%q comes twice; is the dash of a new target missing?", key.Value)
		}
		seen[key.Value] = true
		if key.Tag == mergeTag {
			continue
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return nil
}

// valueOf returns the value of a mapping's field, or n itself if it has no such field.
func valueOf(n *yaml.Node, field string) *yaml.Node {
	if n.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(n.Content, 2) {
			if strings.EqualFold(pair[0].Value, field) {
				return pair[1]
			}
		}
	}
	return n
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
