package monitor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestAMuteOfAListIsUndoneThroughAMonitor(t *testing.T) {
	counts := func(visit int) string {
		return ciftest.List(ciftest.Shelf(func(i int) []string { return []string{fmt.Sprintf("n=(%d)", 10*i+visit)} })...)
	}
	w := newWorld(t, counts(0))
	alerts := func(visit int) bool {
		w.serve(counts(visit))
		return w.check().Changed
	}
	const learning = 3
	for visit := range learning {
		alerts(visit)
	}
	require.False(t, alerts(learning))

	det := ciftest.Detector(t, cif.Options{})
	require.NoError(t, w.monitor.Update(ciftest.Background, w.target, func(s cif.State) (cif.State, error) {
		require.Len(t, s.Muted(), 1)
		return det.Unmute(s, s.Muted()[0].Key)
	}))
	assert.False(t, alerts(learning), "the call itself raises no alert")
	for visit := learning + 1; visit <= 2*learning; visit++ {
		assert.True(t, alerts(visit), "visit %d", visit)
	}
}
