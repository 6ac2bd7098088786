package site

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// A roster is what is stored of a site's pages. Its lists are sorted.
type roster struct {
	// Listed are the pages of the sitemaps that Filter took, and Watched those that are checked.
	Filter  filter   `json:"filter"`
	Listed  []string `json:"listed"`
	Watched []string `json:"watched"`
	// Unwatched counts the pages past the limit.
	Unwatched int `json:"unwatched,omitempty"`
	// Leaving are no longer watched, and had alerts waiting.
	Leaving []string `json:"leaving,omitempty"`
}

func decodeRoster(memo json.RawMessage) (r roster, err error) {
	if memo == nil {
		return r, nil
	}
	if err := json.Unmarshal(memo, &r); err != nil {
		return roster{}, fmt.Errorf("site: the stored list of pages is damaged: %w", err)
	}
	return r, nil
}

func has(sorted []string, page string) bool {
	_, found := slices.BinarySearch(sorted, page)
	return found
}

// next returns the roster that follows from a reading of the sitemaps, and the pages
// that came and went. One that only a filter or robots.txt moves in or out is neither.
func (r roster) next(found *discovery, limit int) (next roster, added, removed []string) {
	listed := maps.Clone(found.pages)
	for _, page := range r.Listed {
		switch {
		case listed[page] || !found.takes(page):
		case found.err != nil: // it may be in the sitemap that failed
			listed[page] = true
		case found.allows(page):
			removed = append(removed, page)
		}
	}
	next = roster{Filter: found.filter, Listed: slices.Sorted(maps.Keys(listed))}

	tookBefore := r.Filter.compile()
	var known, others []string
	for _, page := range next.Listed {
		if !found.allows(page) {
			continue
		}
		if len(r.Listed) > 0 && !has(r.Listed, page) && tookBefore(page) {
			added = append(added, page)
		}
		if has(r.Watched, page) {
			known = append(known, page)
		} else {
			others = append(others, page)
		}
	}
	wanted := slices.Concat(known, others) // at the limit, a new page takes no watched one's place
	next.Watched = wanted[:min(len(wanted), limit)]
	next.Unwatched = len(wanted) - len(next.Watched)
	slices.Sort(next.Watched)
	return next, added, removed
}

// leftOutOf returns the pages that may have alerts waiting, and that next does not watch.
func (r roster) leftOutOf(next roster) []string {
	return slices.DeleteFunc(slices.Concat(r.Leaving, r.Watched), func(page string) bool { return has(next.Watched, page) })
}
