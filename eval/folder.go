package eval

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/localfile"
)

// openFolder lists a folder's pages as its series.json says. Without one, they
// come by the times in their names if all have one, and else in natural order.
func (s *Series) openFolder(dir string) (source, error) {
	read := func(file string, buffer []byte) ([]byte, error) {
		return localfile.Read(filepath.Join(dir, filepath.FromSlash(file)), buffer)
	}
	_, err := os.Stat(filepath.Join(dir, manifestName))
	if !errors.Is(err, fs.ErrNotExist) {
		return s.openManifest(read)
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return source{}, err
	}
	var entries []entry
	for _, file := range files {
		name := file.Name()
		if !file.IsDir() && !isSystemFile(name) {
			entries = append(entries, entry{Snapshot{Name: name, Capture: cif.Capture{Time: timeInName(name)}}, name})
		}
	}
	allHaveTimes := !slices.ContainsFunc(entries, func(e entry) bool { return e.Capture.Time.IsZero() })
	slices.SortStableFunc(entries, func(a, b entry) int {
		if allHaveTimes && !a.Capture.Time.Equal(b.Capture.Time) {
			return a.Capture.Time.Compare(b.Capture.Time)
		}
		return compareNaturally(a.Name, b.Name)
	})
	return source{entries: entries, read: read}, nil
}

func isSystemFile(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || name == "thumbs.db" || name == "desktop.ini"
}

// compareNaturally orders names as a file manager does: numbers by their value,
// and letters in either case. "page.html" comes before "page (2).html".
func compareNaturally(a, b string) int {
	return slices.CompareFunc(nameParts(a), nameParts(b), func(a, b string) int {
		if isDigit(a[0]) && isDigit(b[0]) {
			a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
			return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
		}
		return strings.Compare(a, b)
	})
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// nameParts splits a name, less its ending, into runs of digits and the rest.
func nameParts(name string) (parts []string) {
	ending := filepath.Ext(name)
	if !strings.ContainsAny(ending, "0123456789") {
		name = strings.TrimSuffix(name, ending)
	}
	name = strings.ToLower(name)
	start := 0
	for i := 1; i <= len(name); i++ {
		if i == len(name) || isDigit(name[i]) != isDigit(name[start]) {
			parts = append(parts, name[start:i])
			start = i
		}
	}
	return parts
}

// timePattern matches a date that starts with its year, then perhaps a time of day,
// and after its seconds perhaps an offset from UTC. Separators are optional.
var timePattern = regexp.MustCompile(`(?i)(?:^|\D)` + datePart + `(?:` + minutePart + `(?:` + secondPart + offsetPart + `)?)?(?:\D|$)`)

const (
	datePart   = `((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)`
	minutePart = `(?:[-_T ]| at )?(\d\d)[-_.:]?(\d\d)`
	secondPart = `[-_.:]?(\d\d)(?:\.?\d{3,9})?`
	offsetPart = `(?:([-+][01]\d):?(00|30|45))?`
)

// timeInName returns the time in a name such as "20260301080000.html" or
// "shop-2026-03-01T08-00.html", or zero. It is in UTC unless it has an offset.
func timeInName(name string) time.Time {
	for _, match := range timePattern.FindAllStringSubmatch(name, -1) {
		date := strings.Join(match[1:4], "")
		clock := cmp.Or(match[4], "00") + cmp.Or(match[5], "00") + cmp.Or(match[6], "00")
		offset := cmp.Or(match[7]+match[8], "+0000")
		at, err := time.Parse("20060102150405-0700", date+clock+offset)
		if err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}
