package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

const demo = "../../testdata/demo"

func cifCommand(t *testing.T, args ...string) (status int, out, problem string) {
	var stdout, stderr strings.Builder
	status = run(t.Context(), &console{&stdout, &stderr}, args)
	return status, stdout.String(), stderr.String()
}

func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestCommands(t *testing.T) {
	dir := t.TempDir()
	padding := "<!--" + strings.Repeat(" ", 5000) + "-->"
	old := write(t, dir, "a.html", padding+"<p id=n>Café<p>Fee £5")
	same := write(t, dir, "b.HTM", "<meta charset=windows-1252><P>Caf\xe9\r\n<P>Fee \xa35")
	changed := write(t, dir, "c.html", "<p id=n>Café<p>Fee £6")
	binary := write(t, t.TempDir(), "d.html", "\x00\x01\x02\x03\x04")
	otherBinary := write(t, t.TempDir(), "e.bin", "\x00\x01\x02\x03\x05")
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"diff", old, same}, 0, "No change\n"},
		{[]string{"diff", old, changed}, 1, "Fee £5 → Fee £6\n~ Fee £[-5-]{+6+}\n"},
		{[]string{"diff", old, changed, "--json"}, 1, `"changed":[{"before":"Fee £5","after":"Fee £6"}]`},
		{[]string{"diff", old, "-css", "#n", changed}, 0, "No change"},
		{[]string{"diff", "--css", "#gone", old, changed}, 2, "no match"},
		{[]string{"diff", "--css", "p[", old, changed}, 2, "Selector"},
		{[]string{"diff", old, binary}, 2, "d.html: binary data"},
		{[]string{"diff", old, binary}, 2, "--hash-binary"},
		{[]string{"diff", binary, binary, "--hash-binary"}, 0, "No change"},
		{[]string{"diff", binary, otherBinary, "--hash-binary"}, 1, "SHA-256 hash"},
		{[]string{"diff", "--css", "#n", "--allow-missing", old, same}, 1, "- Café\n"},
		{[]string{"diff", old, "nowhere.html"}, 2, "nowhere.html"},
		{[]string{"diff", old, changed, "--major-from", "2"}, 2, "MajorFrom"},
		{[]string{"diff", old}, 2, "diff takes OLD NEW"},
		{[]string{"diff", "--help"}, 0, "--css"},
		{[]string{"replay", dir}, 0, "a.html  Baseline stored\nb.HTM  No change\nc.html  Fee £5 → Fee £6\n"},
		{[]string{"replay", demo, "--model", "SECTION", "--sensitivity=Low"}, 0, "07.html  No change"},
		{[]string{"replay", demo, "--sensitivity", "much"}, 2, "low, normal, high"},
		{[]string{"eval", demo, "--csv"}, 0, "demo,raw bytes,2,"},
		{[]string{"eval", dir}, 2, "no series.json"},
		{[]string{"sweep", demo, "--window", "6", "--sensitivity", "any,0.5"}, 0, "token,0.5,6,"},
		{[]string{"--version"}, 0, "cif "},
		{[]string{"--help"}, 0, "replay PATH"},
		{[]string{"wach"}, 2, "unknown command"},
	} {
		status, out, problem := cifCommand(t, c.args...)
		assert.Equal(t, c.status, status, "%q: %s", c.args, problem)
		assert.Contains(t, map[bool]string{true: problem, false: out}[c.status == 2], c.want, c.args)
	}
}

func TestDiffWritesTheWholeDocument(t *testing.T) {
	dir := t.TempDir()
	const terms = "<h1>Terms</h1><p>We rent out oars.<p>The deposit is back within %d days.<p>Scots law applies."
	page := filepath.Join(dir, "redline.html")
	status, _, _ := cifCommand(t, "diff", "--html", page, write(t, dir, "a.html", fmt.Sprintf(terms, 14)), write(t, dir, "b.html", fmt.Sprintf(terms, 30)))
	assert.Equal(t, 1, status)
	assert.Regexp(t, `(?s)We rent out oars.*within <del>14</del><ins>30</ins> days.*Scots law applies`, string(read(t, page)))
}

func TestReplayTakesAFolderInNaturalOrder(t *testing.T) {
	numbered, dated := t.TempDir(), t.TempDir()
	for _, name := range []string{"10.html", "8.html", "9.html"} {
		write(t, numbered, name, "<p>Oars")
	}
	_, out, _ := cifCommand(t, "replay", numbered)
	assert.Equal(t, "8.html  Baseline stored\n9.html  No change\n10.html  No change\n", out)

	write(t, dated, "20260301080000.html", "<p>Oars")
	_, out, _ = cifCommand(t, "replay", "--json", dated)
	assert.Contains(t, out, `"time":"2026-03-01T08:00:00Z"`)
}

// A file that is cut short is refused before the reader is compiled, which takes seconds.
func TestAPDFGoesToItsReader(t *testing.T) {
	cut := write(t, t.TempDir(), "terms.pdf", "%PDF-1.7\n1 0 obj\n")
	status, _, problem := cifCommand(t, "diff", cut, cut)
	assert.Equal(t, 2, status)
	assert.Contains(t, problem, "the PDF is damaged")
}

func TestAMuteCanBeSeenAndUndone(t *testing.T) {
	pages, dir := t.TempDir(), t.TempDir()
	slogans := []string{"Row further with us", "Oars that last for life"}
	pageWith := func(slogan string) string { return "<h1>Oars</h1><p>" + slogan + "<h2>Fees</h2><p>Ask at the desk." }
	for i := range 8 {
		write(t, pages, fmt.Sprint(i, ".html"), pageWith(slogans[i%2]))
	}
	state, page := filepath.Join(dir, "state.json"), filepath.Join(dir, "report.html")
	_, out, _ := cifCommand(t, "replay", "--state", state, "--html", page, pages)
	assert.Contains(t, out, "! Muted from now on (cyclic")
	assert.Contains(t, out, "7.html  No change")

	var mute cif.Mute
	_, out, _ = cifCommand(t, "muted", "--json", state)
	require.NoError(t, json.Unmarshal([]byte(out), &mute))
	_, out, _ = cifCommand(t, "muted", state)
	assert.Equal(t, mute.Key+"  cyclic    "+slogans[1]+"\n", out)
	assert.Regexp(t, "(?s)What was learned.*"+slogans[1]+".*"+mute.Key, string(read(t, page)))
	assert.NotContains(t, string(read(t, page)), "<svg")

	saved := read(t, state)
	status, _, problem := cifCommand(t, "muted", "--undo", mute.Key, "--undo", "nonsense", state)
	assert.Equal(t, 2, status)
	assert.Contains(t, problem, `"nonsense"`)
	assert.Equal(t, saved, read(t, state))

	_, out, _ = cifCommand(t, "muted", "--undo", mute.Key, state)
	assert.Equal(t, "Always major, as you wished:\n"+mute.Key+"  mattered  "+slogans[1]+"\n", out)
	later := t.TempDir()
	write(t, later, "8.html", pageWith(slogans[0]))
	write(t, later, "9.html", pageWith(slogans[1]))
	_, out, _ = cifCommand(t, "replay", "--state", state, later)
	assert.Contains(t, out, "9.html  Oars: ")
}

func TestAWishMakesAMinorEditMajorUntilItIsWithdrawn(t *testing.T) {
	state := filepath.Join(t.TempDir(), "state.json")
	visit := func(heading string, flags ...string) string {
		dir := t.TempDir()
		write(t, dir, "a.html", "<h1>Oars</h1><p>We rent out oars by the day.<h2>"+heading+"</h2><p>Ask at the desk.")
		_, out, problem := cifCommand(t, append([]string{"replay", "--state", state, dir}, flags...)...)
		require.Empty(t, problem)
		return out
	}
	visit("Our fees")
	out := visit("Our Fees")
	require.Contains(t, out, " (minor)\n! Minor: only letter case")
	key := regexp.MustCompile(`\(key (\w+)\)`).FindStringSubmatch(out)[1]

	_, out, _ = cifCommand(t, "muted", "--undo", key, state)
	assert.Contains(t, out, key+"  mattered  Our Fees")
	assert.Contains(t, visit("OUR Fees", "--when", "major"), "{+OUR+}")

	_, out, _ = cifCommand(t, "muted", "--withdraw", key, state)
	assert.Equal(t, "Nothing is muted\n", out)
	assert.Contains(t, visit("OUR FEES", "--when", "major"), "No change that meets the conditions")
	status, _, problem := cifCommand(t, "muted", "--withdraw", key, state)
	assert.Equal(t, 2, status)
	assert.Contains(t, problem, key)
}

func TestDiffHoldsAChangeToConditions(t *testing.T) {
	dir := t.TempDir()
	const product = `<script type="application/ld+json">{"@type": "Product", "name": "Trail stove", "offers":
		{"price": "%[1]s", "priceCurrency": "USD", "availability": "InStock"}}</script><h1>Trail stove</h1><p>$%[1]s<p><button>Add to cart</button>`
	old, cut := write(t, dir, "a.html", fmt.Sprintf(product, "149.00")), write(t, dir, "b.html", fmt.Sprintf(product, "129.99"))
	for condition, want := range map[string]struct {
		status int
		text   string
	}{
		"price<130": {1, "Trail stove: $149.00 → $129.99, in stock\n"},
		"price<100": {0, "No change that meets the conditions\n"},
		"cheap":     {2, `"cheap"`},
	} {
		status, out, problem := cifCommand(t, "diff", "--when", "in_stock", "--when", condition, old, cut)
		assert.Equal(t, want.status, status, condition)
		assert.Contains(t, out+problem, want.text)
	}
}

func TestDiffOfImages(t *testing.T) {
	dir := t.TempDir()
	picture := func(name string, white int) string {
		img := image.NewGray(image.Rect(0, 0, 10, 10))
		copy(img.Pix, bytes.Repeat([]byte{255}, white))
		var b strings.Builder
		require.NoError(t, png.Encode(&b, img))
		return write(t, dir, name, b.String())
	}
	overlay, page := filepath.Join(dir, "overlay.png"), filepath.Join(dir, "report.html")
	status, out, _ := cifCommand(t, "diff", picture("a.png", 0), picture("b.png", 5), "--json", "--out", overlay, "--html", page)
	assert.Equal(t, 1, status)
	assert.Contains(t, out, `"score":0.05,`)
	assert.Contains(t, out, `"importance":"major"`)
	_, err := cif.DecodePNG(read(t, overlay), cif.Limits{})
	require.NoError(t, err)
	assert.Contains(t, string(read(t, page)), "data:image/png")
}

func TestReplayInTwoHalves(t *testing.T) {
	manifests, _ := filepath.Glob("../../testdata/cases/*/series.json")
	require.NotEmpty(t, manifests)
	for _, manifest := range manifests {
		var series map[string]json.RawMessage
		var snapshots []json.RawMessage
		require.NoError(t, json.Unmarshal(read(t, manifest), &series))
		require.NoError(t, json.Unmarshal(series["snapshots"], &snapshots))
		if len(snapshots) < 2 {
			continue
		}
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Dir(manifest))))
		_, whole, _ := cifCommand(t, "replay", "--json", dir)
		halves := ""
		for _, half := range [][]json.RawMessage{snapshots[:len(snapshots)/2], snapshots[len(snapshots)/2:]} {
			series["snapshots"], _ = json.Marshal(half)
			data, _ := json.Marshal(series)
			write(t, dir, "series.json", string(data))
			status, out, problem := cifCommand(t, "replay", "--json", "--state", filepath.Join(dir, "state"), dir)
			require.Zero(t, status, problem)
			halves += out
		}
		assert.Equal(t, whole, halves, manifest)
	}
}

func TestReplayOverwritesNoStateOnTrouble(t *testing.T) {
	dir, pages := t.TempDir(), t.TempDir()
	write(t, pages, "1.html", "<p>Fine")
	cifCommand(t, "replay", "--state", filepath.Join(dir, "good"), pages)
	write(t, pages, "2.html", "<p>Changed")
	write(t, pages, "3.html", "\x00\x01\x02\x03")
	for state, want := range map[string]string{
		"{": "damaged state", `{"version": 9}`: "newer version", string(read(t, filepath.Join(dir, "good"))): "binary data",
	} {
		file := write(t, dir, "state", state)
		status, _, problem := cifCommand(t, "replay", "--state", file, pages)
		assert.Equal(t, 2, status)
		assert.Contains(t, problem, want)
		assert.Equal(t, state, string(read(t, file)))
	}
}
