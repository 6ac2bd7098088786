package feed

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// A jsonItem has the keys of a JSON feed's item for which [cif.Item] has fields.
type jsonItem struct {
	ID                  json.RawMessage // a string, or in old feeds a number
	URL, Title, Summary string
	Text                string `json:"content_text"`
	HTML                string `json:"content_html"`
	Published           string `json:"date_published"`
}

// ownKeys are those of jsonItem.
var ownKeys = strings.Fields("id url title summary content_text content_html date_published")

func (r *reader) readJSON(body []byte) ([]cif.Item, error) {
	body, err := read.JSONText(body, r.limits.MaxJSONDepth)
	if err != nil {
		return nil, err
	}
	var feed struct{ Items []json.RawMessage }
	if err := json.Unmarshal(body, &feed); err != nil {
		return nil, fmt.Errorf("invalid JSON feed: %w", err)
	} else if feed.Items == nil {
		return nil, errNoFeed
	}
	items := make([]cif.Item, len(feed.Items))
	for i, source := range feed.Items {
		items[i], err = r.readJSONItem(source)
		if err != nil {
			return nil, fmt.Errorf("invalid JSON feed: %w", err)
		}
	}
	return items, nil
}

func (r *reader) readJSONItem(source []byte) (cif.Item, error) {
	var f jsonItem
	if err := json.Unmarshal(source, &f); err != nil {
		return cif.Item{}, err
	}
	text := passage(f.Summary)
	htmlText := r.plain(f.HTML)
	text.add(cmp.Or(f.Text, htmlText))
	item := cif.Item{ID: strings.Trim(string(f.ID), `"`), Title: f.Title, Link: f.URL, Published: f.Published, Text: string(text)}
	values, err := read.DecodeJSON(source, r.limits.MaxJSONDepth)
	if err != nil {
		return cif.Item{}, err
	}
	others, _ := values[0].(map[string]read.JSONValue)
	maps.DeleteFunc(others, func(key string, _ read.JSONValue) bool { return slices.Contains(ownKeys, strings.ToLower(key)) })
	var extra extras
	extra.addJSON("", "", others)
	if f.Text != "" && page.Fold(f.Text) != htmlText {
		extra.add("content_html", htmlText)
	}
	item.Link, item.Extra = r.base.Resolve(item.Link), extra.String()
	return item, nil
}

// addJSON adds each value inside v, named by its key and the key above that.
func (e *extras) addJSON(outer, key string, v read.JSONValue) {
	switch v := v.(type) {
	case nil:
	case map[string]read.JSONValue:
		for _, inner := range slices.Sorted(maps.Keys(v)) {
			e.addJSON(key, inner, v[inner])
		}
	case []read.JSONValue:
		for _, element := range v {
			e.addJSON(outer, key, element)
		}
	default:
		e.add(fieldName(outer, key), fmt.Sprint(v))
	}
}
