package site

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A filter picks pages by their paths.
type filter struct {
	Folder  string   `json:"folder,omitempty"`
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

func isSitemap(u *url.URL) bool { return strings.HasSuffix(strings.TrimSuffix(u.Path, ".gz"), ".xml") }

// folderOf returns the folder that a site's URL names, without its last slash.
func folderOf(home *url.URL) string {
	folder := home.Path
	switch {
	case isSitemap(home):
		return ""
	case path.Ext(folder) != "":
		folder = path.Dir(folder)
	}
	return strings.TrimSuffix(folder, "/")
}

func checkPatterns(patterns []string) error {
	for _, p := range patterns {
		if !strings.HasPrefix(p, "/") && !strings.HasPrefix(p, "*") {
			return fmt.Errorf("the pattern %q must start with / or *", p)
		}
	}
	return nil
}

// compile returns the test of whether the filter takes a page.
func (f filter) compile() func(page string) bool {
	include, exclude := compilePatterns(f.Include), compilePatterns(f.Exclude)
	return func(page string) bool {
		u, err := url.Parse(page)
		if err != nil || !strings.HasPrefix(u.Path+"/", f.Folder+"/") {
			return false
		}
		matches := func(p *regexp.Regexp) bool { return p.MatchString(u.Path) || p.MatchString(u.RequestURI()) }
		isIncluded := len(include) == 0 || slices.ContainsFunc(include, matches)
		return isIncluded && !slices.ContainsFunc(exclude, matches)
	}
}

func compilePatterns(patterns []string) (all []*regexp.Regexp) {
	for _, p := range patterns {
		p, isWhole := strings.CutSuffix(strings.ToValidUTF8(p, "\uFFFD"), "$")
		expr := "^" + strings.ReplaceAll(regexp.QuoteMeta(p), `\*`, ".*")
		if isWhole {
			expr += "$"
		}
		all = append(all, regexp.MustCompile(expr))
	}
	return all
}
