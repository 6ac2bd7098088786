package monitor_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

type fetcherFunc func(cif.Request) (cif.Capture, error)

func (f fetcherFunc) Fetch(_ context.Context, r cif.Request) (cif.Capture, error) { return f(r) }

func (f fetcherFunc) Render(_ context.Context, r cif.Request) (cif.Capture, error) { return f(r) }

// A script has a letter for each check. The site shows the fee of a digit, is
// (u)navailable, (g)one or (x) out of reach. The monitor is quiet (.), or tells
// of a (c)hange, a (f)ailure, a (r)ecovery, or (b)oth a recovery and a change.
func TestNotices(t *testing.T) {
	for name, c := range map[string]struct {
		notices      cif.Notices
		script, want string
	}{
		"a single failure":     {cif.Notices{}, "5u5x6", "....c"},
		"a 503 and then a 410": {cif.Notices{}, "5uuuggg5", "..f.f..r"},
		"it has never worked":  {cif.Notices{}, "xxx5", ".f.r"},
		"at once, and no more": {cif.Notices{AfterFailures: 1}, "uu5uugx5u6", "...f....fc"},
		"after three failures": {cif.Notices{AfterFailures: 3}, "5uu5uxgu5", "......f.."},
		"with no baseline":     {cif.Notices{NoBaseline: true}, "gg5g", "f.cf"},
		"a new cause":          {cif.Notices{NewCause: true}, "5uuggxugx5u", ".f.f.f....f"},
		"a recovery":           {cif.Notices{Recovery: true}, "u5uu55u6", "..f.r.fb"},
		"all": {
			cif.Notices{AfterFailures: 2, NoBaseline: true, NewCause: true, Recovery: true},
			"ugu5u5ug5", ".ffb...fr",
		},
	} {
		w := newWorld(t, "")
		w.monitor.Notices = c.notices
		var heard strings.Builder
		for _, step := range c.script {
			w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) { return scriptedCapture(step) })
			w.alerts = nil
			_, _ = w.monitor.Check(ciftest.Background, w.target)
			heard.WriteString(noticeLetter(w.alerts))
		}
		assert.Equal(t, c.want, heard.String(), name)
	}
}

func scriptedCapture(step rune) (cif.Capture, error) {
	switch step {
	case 'u':
		return cif.Capture{Status: http.StatusServiceUnavailable}, nil
	case 'g':
		return cif.Capture{Status: http.StatusGone}, nil
	case 'x':
		return cif.Capture{}, errors.New("no route")
	}
	return ciftest.Capture(ciftest.Site("<p>£" + string(step))), nil
}

func noticeLetter(alerts []cif.Alert) string {
	switch {
	case len(alerts) == 0:
		return "."
	case len(alerts) > 1:
		return "?"
	case alerts[0].Recovered && alerts[0].Result.Changed:
		return "b"
	case alerts[0].Recovered:
		return "r"
	case alerts[0].Result.Changed:
		return "c"
	}
	return "f"
}
