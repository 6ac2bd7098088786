package e2e_test

import (
	"bytes"
	"encoding/gob"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/testenv"
)

// releases are the commits whose states must keep opening.
var releases = []string{"6ddb500", "147695f"}

var everyStep = flag.Bool("every-step", false, "upgrade before every labelled step of all series, and not before two of a few")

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

// emptiedList is a series that ends with a list which has emptied under its headline.
// The first release did not store that headline.
func emptiedList() *eval.Series {
	full := eval.Snapshot{Capture: ciftest.Capture("<h1>Lessons</h1>" + strings.Repeat(ciftest.Prose, 9))}
	emptied := eval.Snapshot{Name: "emptied", Capture: ciftest.Capture("<h1>Lessons</h1><p>Nothing found.")}
	emptied.Label = eval.LabelChanged
	return &eval.Series{Name: "emptied-list", Snapshots: []eval.Snapshot{full, full, full, emptied}}
}

// An answer is what one way in says of a capture.
type answer struct {
	changed bool
	// isExcused says that the change is minor, and names the upgrade.
	isExcused bool
	shown     string
}

func answerOf(r cif.Result) answer {
	isExcused := r.Importance == cif.Minor && strings.Contains(r.Detail, "upgrade")
	return answer{r.Changed, isExcused, fmt.Sprintf("%.700s", fmt.Sprint(r.Diff))}
}

// upgraded returns the three ways in, each started from what a release stored.
func upgraded(t *testing.T, opts cif.Options, h handover) map[string]func(cif.Capture) answer {
	det := ciftest.Detector(t, opts)
	var state cif.State
	require.NoError(t, state.UnmarshalJSON(h.State))
	var field cif.Field
	require.NoError(t, field.UnmarshalJSON(h.Field))
	site := &ciftest.Replica{Record: h.Record, Version: 1}
	monitor := cif.Monitor{Fetcher: site, Store: site, Engines: ciftest.Engines}
	return map[string]func(cif.Capture) answer{
		"Detector": func(c cif.Capture) answer {
			r, next, err := det.Detect(ciftest.Background, state, c)
			require.NoError(t, err)
			state = next
			return answerOf(r)
		},
		"Field": func(c cif.Capture) answer {
			o := field.Observe(cif.Sectionize(ciftest.Normalize(t, c, opts)))
			return answer{o.Changed, o.Reason == cif.MinorUpgrade && o.Detail != "", fmt.Sprint(o.SectionsChanged)}
		},
		"Monitor": func(c cif.Capture) answer {
			site.Capture = c
			r, err := monitor.Check(ciftest.Background, cif.Target{URL: "https://example.com/", Options: opts})
			require.NoError(t, err)
			return answerOf(r)
		},
	}
}

// alertsToday returns today's verdicts on a series up to a step, with no upgrade.
func alertsToday(t *testing.T, s *eval.Series, last int) (alerts []bool) {
	site := &ciftest.Replica{}
	monitor := cif.Monitor{Fetcher: site, Store: site, Engines: ciftest.Engines}
	for _, snapshot := range s.Snapshots[:last+1] {
		site.Capture = snapshot.Capture
		r, err := monitor.Check(ciftest.Background, cif.Target{URL: "https://example.com/", Options: s.Options(cif.Options{})})
		require.NoError(t, err)
		alerts = append(alerts, r.Changed)
	}
	return alerts
}

// A tally counts the steps of one way in.
type tally struct{ edits, editsInDoubt, quiet, alerts int }

// upgradeAt upgrades before some steps of a series. An edit counts if the release or
// today's code catches it, and a quiet step if both are quiet.
func upgradeAt(t *testing.T, program string, s *eval.Series, steps []int, tallies map[string]tally) {
	today := alertsToday(t, s, slices.Max(steps))
	for i, h := range learnIn(t, program, s, steps) {
		next := s.Snapshots[steps[i]]
		isEdit := next.Label == eval.LabelChanged
		if isEdit != (h.Changed || today[steps[i]]) {
			continue
		}
		again := next.Capture
		again.Body = append(bytes.Clone(again.Body), '\n')
		for way, see := range upgraded(t, s.Options(cif.Options{}), h) {
			got, count := see(next.Capture), tallies[way]
			where := fmt.Sprintf("a %s that is upgraded before %s/%s", way, s.Name, next.Name)
			if isEdit {
				count.edits++
				assert.True(t, got.changed, "%s misses the edit", where)
			} else {
				count.quiet++
			}
			switch {
			case isEdit && got.isExcused:
				count.editsInDoubt++
			case !isEdit && got.changed:
				count.alerts++
				t.Logf("%s alerts: %s", where, got.shown)
				assert.True(t, got.isExcused, "%s does not say why it alerts", where)
			}
			tallies[way] = count
			if repeated := see(again); repeated.changed { // a muted difference is reported once it lasts
				twice := *s
				twice.Snapshots = append(slices.Clone(s.Snapshots[:steps[i]+1]), eval.Snapshot{Capture: again})
				isDue := isEdit || alertsToday(t, &twice, steps[i]+1)[steps[i]+1]
				assert.True(t, isDue, "%s alerts on seeing it again: %s", where, repeated.shown)
			}
		}
	}
}

// TestAnUpgradeRaisesNoAlertAndHidesNoEdit hands what each release has learned of
// real series to today's code. Every edit alerts, and nearly all else stays quiet.
func TestAnUpgradeRaisesNoAlertAndHidesNoEdit(t *testing.T) {
	t.Parallel()
	const leastQuiet, sampleEvery = 0.97, 4
	all := []*eval.Series{rewordedSuggestion(), emptiedList()}
	if *everyStep {
		all = append(all, corpus(t, "terms", "web", "wild", "mixed", "archive")...)
	} else {
		for some := range slices.Chunk(corpus(t, "web", "wild"), sampleEvery) {
			all = append(all, some[0])
		}
	}
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			program, tallies := buildRelease(t, release), map[string]tally{}
			for _, s := range all {
				if steps := stepsToUpgradeAt(s); len(steps) > 0 {
					t.Run(s.Name, func(t *testing.T) { upgradeAt(t, program, s, steps, tallies) })
				}
			}
			require.Len(t, tallies, 3)
			for way, count := range tallies {
				t.Logf("%s: %+v", way, count)
				assert.GreaterOrEqual(t, float64(count.quiet-count.alerts), leastQuiet*float64(count.quiet), way)
			}
		})
	}
}
