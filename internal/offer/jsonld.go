package offer

import (
	"encoding/json"
	"strconv"
	"strings"
)

// deepestItem bounds the nesting of JSON-LD that is read. A variant's price in a
// graph is ten levels down.
const deepestItem = 24

// readJSONLD adds the items of a script to root. Of broken JSON, it keeps what
// comes before the fault.
func readJSONLD(root *item, script string) {
	start := strings.IndexByte(script, '{')
	if start < 0 {
		return
	}
	// What stands before the first object may be a comment or a CDATA mark.
	if strings.HasSuffix(strings.TrimSpace(script[:start]), "[") && !strings.Contains(script[:start], "CDATA") {
		start = strings.LastIndexByte(script[:start], '[')
	}
	decoder := json.NewDecoder(strings.NewReader(strings.Map(controlToSpace, script[start:])))
	decoder.UseNumber()
	for decoder.More() {
		if !readValue(decoder, root, "", 0) {
			return
		}
	}
}

// controlToSpace mends the commonest fault of JSON-LD: a line end in a string.
func controlToSpace(r rune) rune { return max(r, ' ') }

// readValue reads the next value as a property of parent, and reports whether
// it was whole.
func readValue(decoder *json.Decoder, parent *item, property string, depth int) bool {
	token, err := decoder.Token()
	if err != nil || depth > deepestItem {
		return false
	}
	switch token := token.(type) {
	case string:
		parent.set(property, token)
	case json.Number:
		parent.set(property, token.String())
	case bool:
		if property == "valueaddedtaxincluded" {
			parent.set(property, strconv.FormatBool(token))
		}
	case json.Delim:
		if token == '{' {
			return readObject(decoder, parent, property, depth)
		}
		for decoder.More() {
			if !readValue(decoder, parent, property, depth+1) {
				return false
			}
		}
		_, err = decoder.Token()
	}
	return err == nil
}

// readObject reads the rest of an object whose brace has been read.
func readObject(decoder *json.Decoder, parent *item, property string, depth int) bool {
	object := &item{role: property}
	parent.children = append(parent.children, object)
	for decoder.More() {
		token, err := decoder.Token()
		key, isKey := token.(string)
		if err != nil || !isKey {
			return false
		}
		key = localName(key)
		switch {
		case key == "@value", key == "@id" && property == "availability":
			if !readValue(decoder, parent, property, depth+1) {
				return false
			}
		case isWanted(key):
			if !readValue(decoder, object, key, depth+1) {
				return false
			}
		default:
			if decoder.Decode(&skippedValue{}) != nil {
				return false
			}
		}
	}
	if property == "validformembertier" {
		parent.set(property, "")
	}
	_, err := decoder.Token()
	return err == nil
}

func isWanted(property string) bool {
	switch property {
	case "@type", "@id", "name", "sku", "price", "lowprice", "pricecurrency", "availability", "pricetype", "validformembertier", "billingduration",
		"valueaddedtaxincluded", "isvariantof", "inproductgroupwithid", "productgroupid":
		return true
	}
	return leadsToOwnOffer(property)
}

// A skippedValue takes any JSON value and builds nothing.
type skippedValue struct{}

func (*skippedValue) UnmarshalJSON([]byte) error { return nil }

// resolveReferences fills in the offers that a product names only by their @id.
// Each is used once, so that references cannot multiply the work or form a cycle.
func resolveReferences(products []*item) {
	offers := map[string]*item{}
	for _, it := range products {
		if it.kind == offerKind && it.id != "" {
			offers[it.id] = it
		}
	}
	for _, it := range products {
		if it.kind != productKind {
			continue
		}
		for _, child := range it.children {
			target := offers[child.id]
			if target != nil && child.role == "offers" && child.price == "" {
				*child, *target = *target, item{}
			}
		}
	}
}
