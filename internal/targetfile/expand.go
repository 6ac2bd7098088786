package targetfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/cif/cif"
)

// reference matches ${NAME}, and $${NAME}, which stands for the text ${NAME}.
var reference = regexp.MustCompile(`\$?\$\{[A-Za-z_][A-Za-z0-9_]*\}`)

// Expand returns a copy of a target in whose access each ${NAME} is replaced by
// that variable of the environment. A variable that is not set is an error.
func Expand(t cif.Target, getenv func(string) (string, bool)) (cif.Target, error) {
	if t.Access == nil {
		return t, nil
	}
	e := expander{getenv: getenv}
	access := *t.Access
	for _, field := range []*string{&access.Method, &access.Body, &access.Proxy, &access.UserAgent, &access.Locale} {
		*field = e.expand(*field)
	}
	access.Headers, access.Cookies = maps.Clone(access.Headers), maps.Clone(access.Cookies)
	for _, values := range []map[string]string{access.Headers, access.Cookies} {
		for name, value := range values {
			values[name] = e.expand(value)
		}
	}
	access.Steps = slices.Clone(access.Steps)
	for i, step := range access.Steps {
		access.Steps[i].Value = e.expand(step.Value)
	}
	if err := e.err(); err != nil {
		return t, fmt.Errorf("access: %w", err)
	}
	t.Access = &access
	return t, nil
}

// Receivers returns the entry's receivers, expanded as [Expand] does it.
func (e *Entry) Receivers(getenv func(string) (string, bool)) ([]string, error) {
	x := expander{getenv: getenv}
	var urls []string
	for _, url := range e.Notify {
		urls = append(urls, x.expand(url))
	}
	return urls, x.err()
}

// An expander replaces references, and notes the variables that are not set.
type expander struct {
	getenv func(string) (string, bool)
	unset  []string
}

func (e *expander) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match[1] == '$' {
			return match[1:]
		}
		name := match[len("${") : len(match)-len("}")]
		value, isSet := e.getenv(name)
		if !isSet {
			e.unset = append(e.unset, name)
		}
		return value
	})
}

func (e *expander) err() error {
	if len(e.unset) == 0 {
		return nil
	}
	return fmt.Errorf("the environment variable %s is not set", slices.Min(e.unset))
}
