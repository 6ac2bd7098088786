package judge_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/testenv"
)

// A round is one generated visit, and the result of a detector with the options.
type round struct {
	g             *ciftest.Generator
	n             int
	edit          string
	capture       cif.Capture
	result        cif.Result
	before, after cif.State
}

func eachRound(t *testing.T, opts cif.Options, check func(t *testing.T, r round)) {
	det := ciftest.Detector(t, opts)
	for seed := range uint64(testenv.Size(3, 25)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := round{g: ciftest.NewGenerator(seed)}
			for r.n = range 50 {
				r.edit = ""
				if r.n > 0 && r.g.IntN(3) == 0 {
					r.edit = r.g.Edit()
				}
				r.g.Now = r.g.Now.Add(time.Duration(60+r.g.IntN(200)) * time.Minute)
				r.before = r.after
				if r.edit != "" || r.n <= ciftest.WarmUp+5 || r.n%7 > 0 { // or else the same bytes again
					r.capture = r.g.Capture()
				}
				r.capture.Time = r.g.Now
				var err error
				r.result, r.after, err = det.Detect(ciftest.Background, r.before, r.capture)
				require.NoError(t, err)
				check(t, r)
			}
		})
	}
}

func TestADiffShowsTheEditAndNoNoise(t *testing.T) {
	t.Parallel()
	eachRound(t, cif.Options{}, func(t *testing.T, r round) {
		diff := fmt.Sprint(r.result.Diff)
		require.Equal(t, r.result.Changed, len(r.result.Edits) > 0, "visit %d", r.n)
		require.Contains(t, diff, r.edit, "visit %d", r.n)
		if r.n > ciftest.WarmUp {
			require.Equal(t, r.edit != "", r.result.Changed, "visit %d: %s", r.n, diff)
			require.NotContains(t, diff, "Noise", "visit %d", r.n)
		}
	})
}

func TestEqualStableHashesMeanNoEdit(t *testing.T) {
	t.Parallel()
	eachRound(t, cif.Options{}, func(t *testing.T, r round) {
		if r.n <= ciftest.WarmUp || r.n%3 > 0 {
			return
		}
		field := r.after.Field()
		other := *r.g
		other.Content = slices.Clone(other.Content)
		hash := func() string {
			return field.StableHash(cif.Sectionize(ciftest.Normalize(t, other.Capture(), cif.Options{})))
		}
		require.Equal(t, r.result.StableHash, hash(), "visit %d: other noise", r.n)
		other.Edit()
		edited := hash()
		require.NotEqual(t, r.result.StableHash, edited, "visit %d: an edit", r.n)
		require.Equal(t, edited, hash(), "visit %d: the edit with other noise", r.n)
	})
}

func TestAllThatDiffersIsReportedOrIgnored(t *testing.T) {
	t.Parallel()
	for _, opts := range []cif.Options{{}, {Sensitivity: cif.SensitivityLow}} {
		var last []string
		eachRound(t, opts, func(t *testing.T, r round) {
			now := ciftest.Texts(ciftest.Normalize(t, r.capture, opts).Blocks())
			var listed []string
			for _, e := range r.result.Edits {
				listed = append(listed, e.Before, e.After)
			}
			for _, i := range r.result.Ignored {
				require.NotEmpty(t, i.Reason)
				listed = append(listed, i.Before, i.After)
			}
			for _, text := range now {
				if r.n > 0 && !slices.Contains(last, text) {
					require.Contains(t, listed, text, "visit %d", r.n)
				}
			}
			last = now
		})
	}
}

func TestResultsSurviveSaveAndLoad(t *testing.T) {
	t.Parallel()
	for _, opts := range []cif.Options{{}, {Sensitivity: cif.SensitivityNormal}, {Model: cif.ModelSection}} {
		var stored cif.State
		det := ciftest.Detector(t, opts)
		eachRound(t, opts, func(t *testing.T, r round) {
			if r.n == 0 {
				stored = cif.State{}
			}
			result, next, err := det.Detect(ciftest.Background, stored, r.capture)
			require.NoError(t, err)
			require.Equal(t, r.result, result, "visit %d", r.n)
			require.Equal(t, string(ciftest.Marshal(t, r.after)), string(ciftest.Marshal(t, next)), "visit %d", r.n)
			require.NoError(t, stored.UnmarshalJSON(ciftest.Marshal(t, next)))
		})
	}
}

func TestDetectLeavesItsStateAlone(t *testing.T) {
	t.Parallel()
	var before string
	eachRound(t, cif.Options{}, func(t *testing.T, r round) {
		if r.n > 0 {
			require.Equal(t, before, string(ciftest.Marshal(t, r.before)), "visit %d", r.n)
		}
		before = string(ciftest.Marshal(t, r.after))
	})
}

func TestAFieldAgreesWithDetect(t *testing.T) {
	t.Parallel()
	for _, opts := range []cif.Options{{}, {Sensitivity: cif.SensitivityNormal, Scope: cif.ScopePage}, {Model: cif.ModelSection}} {
		var field *cif.Field
		eachRound(t, opts, func(t *testing.T, r round) {
			if r.n == 0 {
				field, _ = cif.NewField(opts)
			}
			sections := cif.Sectionize(ciftest.Normalize(t, r.capture, opts))
			if gate := field.Unchanged(sections); r.n < 2 || r.result.Changed {
				require.False(t, gate, "visit %d", r.n)
			} else if opts.Model == "" {
				require.True(t, gate, "visit %d", r.n)
			}
			got := field.Observe(sections)
			require.Equal(t, r.result.Changed, got.Changed, "visit %d", r.n)
			require.Equal(t, r.result.StableHash, got.StableHash, "visit %d", r.n)
			require.InDelta(t, r.result.Score, got.Score, 0, "visit %d", r.n)
			require.NoError(t, field.UnmarshalJSON(ciftest.Marshal(t, field)))
		})
	}
}

func TestStateDoesNotGrow(t *testing.T) {
	t.Parallel()
	g, det := ciftest.NewGenerator(1), ciftest.Detector(t, cif.Options{})
	var state cif.State
	var early, late int
	visits := testenv.Size(800, 10_000)
	for n := range visits {
		g.Now = g.Now.Add(time.Hour)
		g.Content = append(g.Content[1:], fmt.Sprintf("</p><h2>%s</h2><p>%s $%d", g.Word(), g.Sentence(), n))
		var err error
		_, state, err = det.Detect(ciftest.Background, state, g.Capture())
		require.NoError(t, err)
		if n >= 200 && n < 400 {
			early = max(early, len(ciftest.Marshal(t, state)))
		} else if n >= visits-200 {
			late = max(late, len(ciftest.Marshal(t, state)))
		}
	}
	t.Logf("%d bytes early on, and %d at the end", early, late)
	require.Less(t, late, early*105/100)
}
