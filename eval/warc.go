package eval

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/warc"
)

func isWARC(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	return strings.HasSuffix(name, ".warc")
}

// openWARC lists the pages of a WARC file by URL, and those of each URL by time.
// If the file breaks off, the pages before that point come first, and then the error.
func (s *Series) openWARC(name string) (source, error) {
	f, err := os.Open(name)
	if err != nil {
		return source{}, err
	}
	defer f.Close()

	var src source
	var captures []cif.Capture
	rank := map[string]int{} // of each URL, by its first record
	for c, err := range warc.Captures(f) {
		if err != nil {
			src.problems = append(src.problems, err)
			continue
		}
		captures = append(captures, c)
		if _, isKnown := rank[c.URL]; !isKnown {
			rank[c.URL] = len(s.URLs)
			s.URLs = append(s.URLs, c.URL)
		}
	}
	if len(captures) == 0 && len(src.problems) > 0 {
		return source{}, src.problems[len(src.problems)-1]
	}
	slices.SortStableFunc(captures, func(a, b cif.Capture) int {
		return cmp.Or(cmp.Compare(rank[a.URL], rank[b.URL]), a.Time.Compare(b.Time))
	})
	for _, c := range captures {
		name := c.Time.UTC().Format(time.RFC3339)
		if len(s.URLs) > 1 {
			name = c.URL + " " + name
		}
		src.entries = append(src.entries, entry{Snapshot: Snapshot{Name: name, Capture: c}})
	}
	return src, nil
}
