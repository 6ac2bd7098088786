package e2e_test

import (
	"bytes"
	"encoding/gob"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/testenv"
)

// firstRelease is the commit whose states must keep opening.
const firstRelease = "6ddb500"

var everyStep = flag.Bool("every-step", false, "upgrade before every labelled step of each series, and not before two")

// These are the types of testdata/release.
type (
	request struct {
		Options  cif.Options
		Captures []cif.Capture
		Before   []int
	}
	handover struct {
		State, Field, Record []byte
		Changed              bool
	}
)

// buildRelease builds testdata/release inside a commit, and returns the program.
func buildRelease(t *testing.T, commit string) string {
	archive, err := exec.Command(testenv.Program(t, "git"), "-C", testenv.Root(), "archive", commit, "--", ".", ":!testdata").Output()
	if err != nil {
		testenv.Missing(t, "the commit "+commit+" in a git clone")
	}
	dir := t.TempDir()
	unpack := exec.Command(testenv.Program(t, "tar"), "-x", "-C", dir)
	unpack.Stdin = bytes.NewReader(archive)
	require.NoError(t, unpack.Run())
	require.NoError(t, os.CopyFS(filepath.Join(dir, "release"), os.DirFS("../../testdata/release")))
	program := filepath.Join(dir, "program")
	out, err := exec.Command("go", "build", "-C", dir, "-trimpath", "-buildvcs=false", "-o", program, "./release").CombinedOutput()
	require.NoError(t, err, "%s", out)
	return program
}

// learnIn lets a release learn a series, and returns what it stored before the given steps.
func learnIn(t *testing.T, program string, s *eval.Series, steps []int) (all []handover) {
	r := request{Options: s.Options(cif.Options{}), Before: steps}
	for _, snapshot := range s.Snapshots[:slices.Max(steps)+1] {
		r.Captures = append(r.Captures, snapshot.Capture)
	}
	var in bytes.Buffer
	require.NoError(t, gob.NewEncoder(&in).Encode(r))
	cmd := exec.Command(program)
	cmd.Stdin, cmd.Stderr = &in, os.Stderr
	out, err := cmd.Output()
	require.NoError(t, err)
	require.NoError(t, gob.NewDecoder(bytes.NewReader(out)).Decode(&all))
	return all
}

// stepsToUpgradeAt returns the first edit and the first quiet step, a noisy one
// if there is one, that come once a few captures have been learned.
func stepsToUpgradeAt(s *eval.Series) (steps []int) {
	const learned = 3
	var edits, noisy, still []int
	for i := learned; i < len(s.Snapshots); i++ {
		switch truth := s.Snapshots[i].Truth; {
		case truth.Label == eval.LabelChanged:
			edits = append(edits, i)
		case truth.Label != eval.LabelSame:
		case truth.TextChanged == nil || *truth.TextChanged:
			noisy = append(noisy, i)
		default:
			still = append(still, i)
		}
	}
	for _, kind := range [][]int{edits, append(noisy, still...)} {
		if !*everyStep {
			kind = kind[:min(len(kind), 1)]
		}
		steps = append(steps, kind...)
	}
	return slices.Sorted(slices.Values(steps))
}

// rewordedSuggestion is a series that ends with an edit of a link which the first
// release watched, and today's rules do not, since it states a price.
func rewordedSuggestion() *eval.Series {
	s := &eval.Series{Name: "reworded-suggestion"}
	for _, wood := range []string{"Ash", "Ash", "Ash", "Oak"} {
		links := `<h2>Related articles</h2><p><a href="/a">Knots</a><p><a href="/b">` + wood + ` oars, in pairs, $49.00</a>`
		snapshot := eval.Snapshot{Name: wood, Capture: ciftest.Capture("<main><h1>Rowing</h1>" + ciftest.Prose + links + "</main>")}
		if wood == "Oak" {
			snapshot.Label = eval.LabelChanged
		}
		s.Snapshots = append(s.Snapshots, snapshot)
	}
	return s
}

// upgraded returns the three ways in, each started from what a release stored.
// They report whether a capture alerts.
func upgraded(t *testing.T, opts cif.Options, h handover) map[string]func(cif.Capture) bool {
	det := ciftest.Detector(t, opts)
	var state cif.State
	require.NoError(t, state.UnmarshalJSON(h.State))
	var field cif.Field
	require.NoError(t, field.UnmarshalJSON(h.Field))
	site := &ciftest.Replica{Record: h.Record, Version: 1}
	monitor := cif.Monitor{Fetcher: site, Store: site, Engines: ciftest.Engines}
	return map[string]func(cif.Capture) bool{
		"Detector": func(c cif.Capture) bool {
			r, next, err := det.Detect(ciftest.Background, state, c)
			require.NoError(t, err)
			state = next
			return r.Changed
		},
		"Field": func(c cif.Capture) bool {
			return field.Observe(cif.Sectionize(ciftest.Normalize(t, c, opts))).Changed
		},
		"Monitor": func(c cif.Capture) bool {
			site.Capture = c
			r, err := monitor.Check(ciftest.Background, cif.Target{URL: "https://example.com/", Options: opts})
			require.NoError(t, err)
			return r.Changed
		},
	}
}

// TestAnUpgradeRaisesNoAlertAndHidesNoEdit hands what the first release has
// learned of each real series to today's code. Where that release was right
// about the next capture, today's code must be too.
func TestAnUpgradeRaisesNoAlertAndHidesNoEdit(t *testing.T) {
	t.Parallel()
	all := append(corpus(t, "terms", "web", "wild"), rewordedSuggestion())
	program := buildRelease(t, firstRelease)
	for _, s := range all {
		steps := stepsToUpgradeAt(s)
		if len(steps) == 0 {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			for i, h := range learnIn(t, program, s, steps) {
				next := s.Snapshots[steps[i]]
				if h.Changed != (next.Label == eval.LabelChanged) {
					continue
				}
				again := next.Capture
				again.Body = append(bytes.Clone(again.Body), '\n')
				for way, alerts := range upgraded(t, s.Options(cif.Options{}), h) {
					assert.Equal(t, h.Changed, alerts(next.Capture), "a %s that is upgraded before %s", way, next.Name)
					assert.False(t, alerts(again), "a %s that sees %s again", way, next.Name)
				}
			}
		})
	}
}
