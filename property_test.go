package cif_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

// A generator makes a page, and then visits of it with noise and edits.
type generator struct {
	*rand.Rand
	now     time.Time
	content []string // the blocks that edits go to
	noise   []noise
}

// noise is a block that differs by itself. Its text starts with its mark.
type noise struct {
	mark   string
	before int // the content block that it precedes
	text   func() string
}

func (g *generator) word() string {
	word := make([]byte, 5+g.IntN(4))
	for i := range word {
		word[i] = "bcdfghklmnprstvz"[g.IntN(16)]
	}
	return string(word)
}

func (g *generator) sentence() string {
	words := make([]string, 6+g.IntN(9))
	for i := range words {
		words[i] = g.word()
	}
	return strings.Join(words, " ") + "."
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 7)), now: start}
	for range 30 {
		g.content = append(g.content, g.sentence())
	}
	for range 3 {
		g.content[g.IntN(len(g.content))] = fmt.Sprintf("%s costs $%d", g.word(), 10+g.IntN(80))
	}
	variants, turn := [2]string{g.sentence(), g.sentence()}, 0
	flip := func() int { // in turn at first, and then by chance, in runs under five
		turn++
		if turn > 4 && turn%4 > 1 {
			return g.IntN(2)
		}
		return turn % 2
	}
	kinds := []func() string{
		func() string { return fmt.Sprintf("Updated %d minutes ago", 2+g.IntN(50)) },
		func() string { return fmt.Sprintf("· %d comments", 1+2*g.IntN(400)) },
		func() string { return "$9.50, " + g.now.Format(time.DateTime) },
		func() string { return fmt.Sprintf("build a%xf0 of the site", g.Uint64()) },
		func() string { return variants[flip()] },
		g.sentence,
	}
	for i, kind := range kinds {
		if g.IntN(4) > 0 {
			g.noise = append(g.noise, noise{fmt.Sprintf("Noise%c", 'A'+i), 2 + 5*i, kind})
		}
	}
	return g
}

// edit changes the content, and returns text that the diff must hold.
func (g *generator) edit() string {
	i := g.IntN(len(g.content))
	switch old := g.content[i]; {
	case strings.Contains(old, "$"):
		g.content[i] = old + "9"
	case g.IntN(4) == 0:
		g.content[i] += "</p><p>" + g.sentence()
		return g.content[i][len(old)+7:]
	case g.IntN(4) == 0 && old != "" && !strings.Contains(old, "<"):
		g.content[i] = ""
		return old
	default:
		word := g.word()
		g.content[i] = word + " " + old
		return word
	}
	return g.content[i][strings.LastIndex(g.content[i], "$"):]
}

func (g *generator) capture() cif.Capture {
	var b strings.Builder
	fmt.Fprintf(&b, `<nav><a href="/">Home</a> <a href="/%s">%s</a></nav><main class="%s">`, g.word(), []string{"Sale", "News"}[g.IntN(2)], g.word())
	for i, block := range g.content {
		if i%10 == 0 {
			fmt.Fprintf(&b, "<h2>Part %c</h2>", 'A'+i/10)
		}
		for _, n := range g.noise {
			if n.before == i {
				fmt.Fprintf(&b, "<p>Above %c</p><p>%s %s</p><p>Below %[1]c</p>", 'a'+i, n.mark, n.text())
			}
		}
		fmt.Fprintf(&b, "<div><p>%s</p></div>\n", block)
	}
	c := capture(b.String() + "</main>")
	c.Time = g.now
	return c
}

// warmUp is how many visits noise may take to be learned.
const warmUp = 5

// A round is one generated visit, and the result of a detector with the options.
type round struct {
	g             *generator
	n             int
	edit          string
	capture       cif.Capture
	result        cif.Result
	before, after cif.State
}

func eachRound(t *testing.T, opts cif.Options, check func(t *testing.T, r round)) {
	det := detector(t, opts)
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := round{g: newGenerator(seed)}
			for r.n = range 50 {
				r.edit = ""
				if r.n > 0 && r.g.IntN(3) == 0 {
					r.edit = r.g.edit()
				}
				r.g.now = r.g.now.Add(time.Duration(60+r.g.IntN(200)) * time.Minute)
				r.before = r.after
				if r.edit != "" || r.n <= warmUp+5 || r.n%7 > 0 { // or else the same bytes again
					r.capture = r.g.capture()
				}
				r.capture.Time = r.g.now
				var err error
				r.result, r.after, err = det.Detect(background, r.before, r.capture)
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
		if r.n > warmUp {
			require.Equal(t, r.edit != "", r.result.Changed, "visit %d: %s", r.n, diff)
			require.NotContains(t, diff, "Noise", "visit %d", r.n)
		}
	})
}

func TestEqualStableHashesMeanNoEdit(t *testing.T) {
	t.Parallel()
	eachRound(t, cif.Options{}, func(t *testing.T, r round) {
		if r.n <= warmUp || r.n%3 > 0 {
			return
		}
		field := r.after.Field()
		other := *r.g
		other.content = slices.Clone(other.content)
		hash := func() string { return field.StableHash(cif.Sectionize(normalize(t, other.capture(), cif.Options{}))) }
		require.Equal(t, r.result.StableHash, hash(), "visit %d: other noise", r.n)
		other.edit()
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
			now := texts(normalize(t, r.capture, opts).Blocks())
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
		det := detector(t, opts)
		eachRound(t, opts, func(t *testing.T, r round) {
			if r.n == 0 {
				stored = cif.State{}
			}
			result, next, err := det.Detect(background, stored, r.capture)
			require.NoError(t, err)
			require.Equal(t, r.result, result, "visit %d", r.n)
			require.Equal(t, string(marshal(t, r.after)), string(marshal(t, next)), "visit %d", r.n)
			require.NoError(t, stored.UnmarshalJSON(marshal(t, next)))
		})
	}
}

func TestDetectLeavesItsStateAlone(t *testing.T) {
	t.Parallel()
	var before string
	eachRound(t, cif.Options{}, func(t *testing.T, r round) {
		if r.n > 0 {
			require.Equal(t, before, string(marshal(t, r.before)), "visit %d", r.n)
		}
		before = string(marshal(t, r.after))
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
			sections := cif.Sectionize(normalize(t, r.capture, opts))
			if gate := field.Unchanged(sections); r.n < 2 || r.result.Changed {
				require.False(t, gate, "visit %d", r.n)
			} else if opts.Model == "" {
				require.True(t, gate, "visit %d", r.n)
			}
			got := field.Observe(sections)
			require.Equal(t, r.result.Changed, got.Changed, "visit %d", r.n)
			require.Equal(t, r.result.StableHash, got.StableHash, "visit %d", r.n)
			require.InDelta(t, r.result.Score, got.Score, 0, "visit %d", r.n)
			require.NoError(t, field.UnmarshalJSON(marshal(t, field)))
		})
	}
}

func TestStateDoesNotGrow(t *testing.T) {
	t.Parallel()
	g, det := newGenerator(1), detector(t, cif.Options{})
	var state cif.State
	var early, late int
	for n := range 10_000 {
		g.now = g.now.Add(time.Hour)
		g.content = append(g.content[1:], fmt.Sprintf("</p><h2>%s</h2><p>%s $%d", g.word(), g.sentence(), n))
		var err error
		_, state, err = det.Detect(background, state, g.capture())
		require.NoError(t, err)
		if n >= 200 && n < 400 {
			early = max(early, len(marshal(t, state)))
		} else if n >= 9800 {
			late = max(late, len(marshal(t, state)))
		}
	}
	t.Logf("%d bytes early on, and %d at the end", early, late)
	require.Less(t, late, early*105/100)
}
