package eval_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/warc"
)

func loadFolderOf(t *testing.T, names ...string) []eval.Snapshot {
	dir := t.TempDir()
	for _, name := range names {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("<p>Oars"), 0o600))
	}
	s, err := eval.Load(dir)
	require.NoError(t, err)
	return s.Snapshots
}

func TestTheOrderOfAFolder(t *testing.T) {
	for _, want := range [][]string{
		{"8.html", "09.html", "10.html", "100000000000000000000000.html"},
		{"page.html", "page (2).html", "Page (3).html", "page (10).html"},
		{"v1.2.html", "v1.10.html", "v2.html"},
		{"page.9", "page.10"},
		{"z-20260301.html", "a-2026-03-02.html"},
	} {
		var got []string
		for _, snapshot := range loadFolderOf(t, want...) {
			got = append(got, snapshot.Name)
		}
		assert.Equal(t, want, got)
	}
}

func TestTimesInNames(t *testing.T) {
	const none = "0001-01-01T00:00:00Z"
	for name, want := range map[string]string{
		"20260301080910.html":                "2026-03-01T08:09:10Z",
		"20260301080910123.html":             "2026-03-01T08:09:10Z",
		"shop2-2026-03-01T08-09-10Z.html":    "2026-03-01T08:09:10Z",
		"2026-03-01 08.09.html":              "2026-03-01T08:09:00Z",
		"20260301T080910+0100.html":          "2026-03-01T07:09:10Z",
		"20260301_080910-0001.html":          "2026-03-01T08:09:10Z",
		"2026-03-01.html":                    "2026-03-01T00:00:00Z",
		"20261341080910.html":                none,
		"001.html":                           none,
		"order-920260301080910.html":         none,
		"Shop 2026-03-01 at 08.09.10.html":   "2026-03-01T08:09:10Z",
		"2026-03-01T08-09-10.123456Z-a.html": "2026-03-01T08:09:10Z",
	} {
		assert.Equal(t, want, loadFolderOf(t, name)[0].Capture.Time.Format(time.RFC3339), name)
	}
}

func TestAWARCFileComesByURLAndTime(t *testing.T) {
	name := filepath.Join(t.TempDir(), "Pages.WARC.gz")
	w, err := warc.Open(name)
	require.NoError(t, err)
	_, err = eval.Load(name)
	require.ErrorContains(t, err, "no pages")

	for i, url := range []string{"https://b.example/", "https://a.example/", "https://b.example/", "https://c.example/"} {
		c := cif.Capture{Body: []byte("<p>Oars"), Time: time.Date(2026, time.March, 9-i, 0, 0, 0, 0, time.UTC)}
		require.NoError(t, w.Archive(t.Context(), url, c, cif.Result{}))
	}
	info, err := os.Stat(name)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(name, info.Size()-50))

	_, snapshots, err := eval.Open(name)
	require.NoError(t, err)
	var got []string
	for snapshot, err := range snapshots {
		if err != nil {
			snapshot.Name = err.Error()
		}
		got = append(got, snapshot.Name)
	}
	assert.Equal(t, []string{
		"https://b.example/ 2026-03-07T00:00:00Z",
		"https://b.example/ 2026-03-09T00:00:00Z",
		"https://a.example/ 2026-03-08T00:00:00Z",
		"warc: record 5: unexpected EOF",
	}, got)
}

func TestTheSpellingsOfATimeInASeries(t *testing.T) {
	load := func(at string) (*eval.Series, error) {
		dir := t.TempDir()
		manifest := `{"snapshots": [{"file": "a.html", "at": "` + at + `"}]}`
		require.NoError(t, os.WriteFile(filepath.Join(dir, "series.json"), []byte(manifest), 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "a.html"), []byte("<p>Oars"), 0o600))
		return eval.Load(dir)
	}
	for _, at := range []string{
		"2026-03-02T08:00:00Z", "2026-03-02t08:00:00z", "2026-03-02 08:00:00Z", "2026-03-02T08:00:00+0000",
		"2026-03-02 09:00:00.000000+01:00", "2026-03-02 09:00:00+01", "2026-03-02 03:00:00 -0500",
	} {
		s, err := load(at)
		require.NoError(t, err, at)
		assert.Equal(t, time.Date(2026, time.March, 2, 8, 0, 0, 0, time.UTC), s.Snapshots[0].Capture.Time.UTC(), at)
	}
	_, err := load("2026-03-02 08:00:00")
	assert.ErrorContains(t, err, `a.html: "at" is "2026-03-02 08:00:00", and must be a time with its zone`)
}
