package filestore_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/storetest"
)

func open(t *testing.T, dir string) cif.Store {
	store, err := filestore.Open(dir)
	require.NoError(t, err)
	return store
}

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) cif.Store { return open(t, filepath.Join(t.TempDir(), "new")) })
}

func TestProcessesLoseNoUpdate(t *testing.T) {
	const processes, each = 3, 40
	if dir := os.Getenv("STORE"); dir != "" {
		for store, done := open(t, dir), 0; done < each; {
			value, version, err := store.Load(t.Context(), "key")
			require.NoError(t, err)
			if err := store.Save(t.Context(), "key", append(value, 'x'), version); !errors.Is(err, cif.ErrConflict) {
				require.NoError(t, err)
				done++
			}
		}
		return
	}
	dir := t.TempDir()
	var children []*exec.Cmd
	for range processes {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "STORE="+dir)
		require.NoError(t, child.Start())
		children = append(children, child)
	}
	for _, child := range children {
		require.NoError(t, child.Wait())
	}
	value, _, err := open(t, dir).Load(t.Context(), "key")
	require.NoError(t, err)
	assert.Len(t, value, processes*each)
}

func TestTheFormatOfAFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "2c70e12b7a0646f92279f427c7b38e7334d8e5389cff167a1dc30e73f826b683.state") // SHA-256 of "key"
	require.NoError(t, os.WriteFile(path, []byte("7\nvalue"), 0o600))
	value, version, err := open(t, dir).Load(t.Context(), "key")
	require.NoError(t, err)
	assert.Equal(t, "value", string(value))
	assert.EqualValues(t, 7, version)

	require.NoError(t, os.WriteFile(path, []byte("rubbish"), 0o600))
	assert.ErrorIs(t, open(t, dir).Save(t.Context(), "key", nil, 0), cif.ErrDamagedState)
}
