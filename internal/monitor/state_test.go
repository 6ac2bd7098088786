package monitor_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestMonitorRecordsOfEveryReleaseOpen(t *testing.T) {
	const name = "undelivered.monitor.json"
	if w := newWorld(t, "<p>£5"); *ciftest.Record != "" {
		w.check()
		w.serve("<p>£6")
		w.down = os.ErrClosed
		_, _ = w.monitor.Check(ciftest.Background, w.target)
		value, _, _ := w.monitor.Store.Load(ciftest.Background, w.target.URL)
		ciftest.Keep(t, name, value)
	}
	for _, data := range ciftest.Kept(t, name) {
		w := newWorld(t, "<p>£6")
		require.NoError(t, w.monitor.Store.Save(ciftest.Background, w.target.URL, data, 0))
		assert.Equal(t, cif.TypeUnchanged, w.check().Type)
		require.Len(t, w.alerts, 1)
		assert.Equal(t, ciftest.FeeRise, w.alerts[0].Result.Diff.Changed)
	}
}
