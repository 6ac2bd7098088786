package read

import (
	"regexp"
	"sync"
)

// pattern returns a regular expression that is compiled on first use, since a
// page needs few of them and a command starts often.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
