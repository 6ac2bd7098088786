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
	var unset []string
	expand := func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(match string) string {
			if match[1] == '$' {
				return match[1:]
			}
			name := match[len("${") : len(match)-len("}")]
			value, isSet := getenv(name)
			if !isSet {
				unset = append(unset, name)
			}
			return value
		})
	}

	access := *t.Access
	for _, field := range []*string{&access.Method, &access.Body, &access.Proxy, &access.UserAgent, &access.Locale} {
		*field = expand(*field)
	}
	access.Headers, access.Cookies = maps.Clone(access.Headers), maps.Clone(access.Cookies)
	for _, values := range []map[string]string{access.Headers, access.Cookies} {
		for name, value := range values {
			values[name] = expand(value)
		}
	}
	access.Steps = slices.Clone(access.Steps)
	for i, step := range access.Steps {
		access.Steps[i].Value = expand(step.Value)
	}
	if len(unset) > 0 {
		return t, fmt.Errorf("its access needs the environment variable %s, which is not set", slices.Min(unset))
	}
	t.Access = &access
	return t, nil
}
