package e2e_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/stored"
)

var fuzzOptions = []cif.Options{
	{}, {Scope: cif.ScopePage, Targets: true, Visual: cif.VisualOnChange}, {Selector: cif.Selector{Expr: "p, td, script"}, AllowMissing: true},
	{IgnoreSelectors: []string{"b, li"}, IgnorePatterns: []string{`x\d*`}}, {Model: cif.ModelSection}, {Sensitivity: 0.3},
	{Selector: cif.Selector{Kind: cif.SelectXPath, Expr: "//p | //@href"}}, {Selector: cif.Selector{Kind: cif.SelectJQ, Expr: ".[]"}},
}

func FuzzNormalize(f *testing.F) {
	for i, seed := range []string{
		ciftest.Site("<table><td>1<td><p>2</table><a href='/a?utm_x=1'><b>x</b></a>"), `{"a": [{"b": [[1], {}]}], "": "\n"}`, "plain\r\ntext",
		`<rss><channel><item><title>a</title><description>&lt;p&gt;b</description></item></channel></rss>`,
		`{"version": "https://jsonfeed.org/version/1", "items": [{"id": 1, "content_html": "<p>a"}]}`, `<?xml version="1.0"?><a b="c">d</a>`,
	} {
		f.Add([]byte(seed), uint8(0))
		f.Add([]byte(seed), uint8(i+1))
	}
	f.Fuzz(func(t *testing.T, body []byte, setting uint8) {
		doc, err := cif.Normalize(cif.Capture{Body: body}, fuzzOptions[int(setting)%len(fuzzOptions)], ciftest.Engines...)
		if err != nil {
			return
		}
		var inSections []string
		for _, s := range cif.Sectionize(doc) {
			inSections = append(inSections, ciftest.Texts(s.Blocks())...)
		}
		require.Equal(t, ciftest.Texts(doc.Blocks()), inSections)
		for _, text := range inSections {
			require.True(t, text != "" && utf8.ValidString(text) && !strings.ContainsAny(text, "\n\x1b\x00"), "%q", text)
		}
		require.False(t, cif.BlockDiff(doc, doc).Changed)
	})
}

// FuzzDetect takes pages with "|" between them and "," between their blocks.
func FuzzDetect(f *testing.F) {
	f.Add("a b c,$5,x1|a b d,5 €,x2|+a b c,$5|$5,a b c,3 views|<h2>a b c,In stock,08:07", uint8(0))
	f.Add("k,one two,node a1b2|k,red fox,node c3d4|k,big hen,node e5f6|+k,old elk,7 node a7b8|k", uint8(5))
	f.Add("Mon 2 Mar 2026 8:07 pm,ends in 2h 5m,Request ID: a1|2 hours ago,1 299 €,Cart (2),took 3 s", uint8(3))
	f.Fuzz(func(t *testing.T, series string, setting uint8) {
		opts := fuzzOptions[int(setting)%6]
		stored := ciftest.Watch(t, opts)
		field, _ := cif.NewField(opts)
		var state cif.State
		for page := range strings.SplitSeq(series, "|") {
			c := ciftest.Capture("<p>" + strings.ReplaceAll(strings.TrimPrefix(page, "+"), ",", "<p>"))
			if _, err := stored.Det.Normalize(ciftest.Background, c); err != nil {
				return
			}
			c.Repeat = strings.HasPrefix(page, "+")
			want := stored.Take(c)
			c.Time = stored.Now
			r, next, err := stored.Det.Detect(ciftest.Background, state, c)
			require.NoError(t, err)
			require.Equal(t, want, r, "saving and loading changes nothing")
			require.Equal(t, r.Changed, len(r.Edits) > 0)
			for _, e := range r.Edits {
				require.Equal(t, e.Kind == cif.EditMoved, e.Before == e.After)
				require.NotEmpty(t, e.Spans())
			}
			state = next
			if r.Type != cif.TypeUnusable {
				got := field.Observe(cif.Sectionize(ciftest.Normalize(t, c, opts)))
				require.Equal(t, r.Changed, got.Changed, "a field agrees")
				require.Equal(t, r.StableHash, got.StableHash, "a field agrees")
			}
		}
	})
}

func FuzzState(f *testing.F) {
	for name := range ciftest.KeptStates {
		envelope, err := stored.Open[cif.Options](stored.State, ciftest.Kept(f, name+".state.json")[0])
		require.NoError(f, err)
		data, text := envelope.Data, envelope.Text
		f.Add(data, text)
	}
	det := ciftest.Detector(f, cif.Options{})
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		var state cif.State
		require.Error(t, state.UnmarshalJSON(data))
		sealed, err := stored.Seal(stored.State, cif.Options{}, data, []byte(text)) // which takes the fuzzer past the checksum
		require.NoError(t, err)
		if err := state.UnmarshalJSON(sealed); err != nil {
			require.ErrorIs(t, err, cif.ErrDamagedState)
			return
		}
		state.Field().Sections()
		for _, page := range []string{text, "<h1>Other</h1>" + strings.ReplaceAll(text, "\n", "1<p>")} {
			_, state, _ = det.Detect(ciftest.Background, state, ciftest.Capture(strings.ReplaceAll(page, "\n", "<p>")))
			ciftest.Marshal(t, state)
		}
	})
}
