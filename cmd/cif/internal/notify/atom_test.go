package notify

import (
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func feedOptions(t *testing.T) Options {
	return Options{Feed: filepath.Join(t.TempDir(), "changes.xml"), Out: io.Discard}
}

func entriesOf(t *testing.T, o Options) []atomEntry {
	feed, isNew, err := atomFile(o.Feed).read()
	require.NoError(t, err)
	require.False(t, isNew)
	return feed.Entries
}

func TestAFeedHasEachAlertOnceAsText(t *testing.T) {
	o := feedOptions(t)
	const text = "Größe <b>5</b> & ]]></title>"
	a := change("a", text+"\x00")
	require.NoError(t, mustNew(t, o).Notify(t.Context(), a))
	require.NoError(t, mustNew(t, o).NotifyDigest(t.Context(), cif.Digest{ID: "d", Alerts: []cif.Alert{a, change("b", "Later")}}))
	entries := entriesOf(t, o)
	require.Len(t, entries, 2)
	assert.Equal(t, "Later", entries[0].Title)
	assert.Equal(t, text+"\ufffd", entries[1].Title)
	assert.Contains(t, entries[1].Content, text)
	assert.Equal(t, page, entries[1].Link.Href)
}

func TestAFeedKeepsTheLatestEntries(t *testing.T) {
	o, all := feedOptions(t), changes(mostEntries+5)
	require.NoError(t, mustNew(t, o).NotifyDigest(t.Context(), cif.Digest{ID: "d", Alerts: all}))
	entries := entriesOf(t, o)
	assert.Len(t, entries, mostEntries)
	assert.Equal(t, all[len(all)-1].Result.Headline, entries[0].Title)
}

func TestWritersOfOneFeedLoseNoEntry(t *testing.T) {
	o := feedOptions(t)
	var writers sync.WaitGroup
	for _, a := range changes(8) {
		n := mustNew(t, o)
		writers.Go(func() { assert.NoError(t, n.Notify(t.Context(), a)) })
	}
	writers.Wait()
	assert.Len(t, entriesOf(t, o), 8)
}

func TestADamagedOrForeignFeedIsLeftAlone(t *testing.T) {
	o := feedOptions(t)
	n := mustNew(t, o)
	whole, err := os.ReadFile(o.Feed)
	require.NoError(t, err)
	foreign := `<feed xmlns="http://www.w3.org/2005/Atom"><id>urn:blog</id></feed>`
	for _, content := range []string{"my notes", foreign, string(whole[:len(whole)-5]), string(whole) + "more"} {
		require.NoError(t, os.WriteFile(o.Feed, []byte(content), 0o600))
		_, err := New(o)
		assert.ErrorContains(t, err, o.Feed)
		assert.ErrorContains(t, n.Notify(t.Context(), change("a", "New")), o.Feed)
		after, err := os.ReadFile(o.Feed)
		require.NoError(t, err)
		assert.Equal(t, content, string(after))
	}
}
