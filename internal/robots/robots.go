// Package robots reads robots.txt. It stands apart from package crawl because its
// parser imports net/http, which the root must not.
package robots

import (
	"bytes"
	"fmt"
	"net/url"
	"regexp"

	"github.com/temoto/robotstxt"
)

const (
	// agent is the name that a site addresses cif by.
	agent = "cif"
	// maxBytes is what RFC 9309 asks a crawler to read at least.
	maxBytes = 500 << 10
	// strayGroup takes the rules before the first group, which RFC 9309 ignores and the
	// parser would refuse.
	strayGroup = "User-agent: -\nDisallow: /\n"
)

// usedLine matches the lines that cif acts on. The parser refuses a whole file for a
// mistake in any other, such as a Crawl-delay of "10s".
var usedLine = regexp.MustCompile(`(?i)^\s*(user-?agent|allow|disallow|sitemap)\s*:`)

// Rules are what a robots.txt says to cif.
type Rules struct {
	Sitemaps []string
	group    *robotstxt.Group
}

// Parse reads the text of a robots.txt.
func Parse(text []byte) (*Rules, error) {
	text = bytes.TrimPrefix(text[:min(len(text), maxBytes)], []byte("\uFEFF"))
	used := []byte(strayGroup)
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if usedLine.Match(line) {
			used = append(append(used, line...), '\n')
		}
	}
	data, err := robotstxt.FromBytes(used)
	if err != nil {
		return nil, fmt.Errorf("reading the rules: %w", err)
	}
	return &Rules{data.Sitemaps, data.FindGroup(agent)}, nil
}

// Allows reports whether cif may ask for u. A rule may be written with escapes or without.
func (r *Rules) Allows(u *url.URL) bool {
	plain := u.Path
	if u.RawQuery != "" {
		plain += "?" + u.RawQuery
	}
	return r.group.Test(u.RequestURI()) && r.group.Test(plain)
}
