package ciftest

import (
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
)

// loaded holds a function for each path, which loads its series once for all tests.
var loaded sync.Map

// Load returns the series below some folders. Unpacking is slow, so it uses all cores.
func Load(t testing.TB, dirs ...string) []*eval.Series {
	paths, err := eval.Find(dirs...)
	require.NoError(t, err)
	all := make([]*eval.Series, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		once, _ := loaded.LoadOrStore(path, sync.OnceValues(func() (*eval.Series, error) { return eval.Load(path) }))
		group.Go(func() (err error) {
			all[i], err = once.(func() (*eval.Series, error))()
			return err
		})
	}
	require.NoError(t, group.Wait())
	return all
}

// Train returns the state after a series, and its last usable capture.
func Train(t *testing.T, det *cif.Detector, s *eval.Series) (state cif.State, last cif.Capture) {
	for _, snapshot := range s.Snapshots {
		r, next, err := det.Detect(Background, state, snapshot.Capture)
		require.NoError(t, err)
		state = next
		if r.Type != cif.TypeUnusable {
			last = snapshot.Capture
		}
	}
	return state, last
}
