package filestore_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/storetest"
)

// stateFile is named by the SHA-256 hash of "key".
const stateFile = "2c70e12b7a0646f92279f427c7b38e7334d8e5389cff167a1dc30e73f826b683.state"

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
	path := filepath.Join(dir, stateFile)
	require.NoError(t, os.WriteFile(path, []byte("7\nvalue"), 0o600))
	value, version, err := open(t, dir).Load(t.Context(), "key")
	require.NoError(t, err)
	assert.Equal(t, "value", string(value))
	assert.EqualValues(t, 7, version)

	require.NoError(t, os.WriteFile(path, []byte("rubbish"), 0o600))
	assert.ErrorIs(t, open(t, dir).Save(t.Context(), "key", nil, 0), cif.ErrDamagedState)
}

func keys(t *testing.T, store cif.Store) (all []string) {
	for key, err := range store.(cif.Lister).Keys(t.Context()) {
		require.NoError(t, err)
		all = append(all, key)
	}
	return all
}

func TestAValueOfTheFirstReleaseIsListedOnceSaved(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, stateFile), []byte("7\nvalue"), 0o600))
	store := open(t, dir)
	assert.Empty(t, keys(t, store))
	require.NoError(t, store.Save(t.Context(), "key", nil, 7))
	assert.Equal(t, []string{"key"}, keys(t, store))
}

func TestADamagedFileCanBeDeleted(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, stateFile), []byte("rubbish"), 0o600))
	store := open(t, dir)
	require.NoError(t, store.(cif.Deleter).Delete(t.Context(), "key"))
	assert.NoError(t, store.Save(t.Context(), "key", nil, 0))
}

func TestOpenRemovesOnlyWhatDeadWritersLeft(t *testing.T) {
	dir := t.TempDir()
	temporary := filepath.Join(dir, stateFile+"123456789")
	others := []string{filepath.Join(dir, stateFile), filepath.Join(dir, "notes.state1")}
	for _, path := range append(others, temporary) {
		require.NoError(t, os.WriteFile(path, []byte("1\n"), 0o600))
	}
	writer := flock.New(filepath.Join(dir, stateFile[:2]+".lock"))
	require.NoError(t, writer.Lock())
	open(t, dir)
	assert.FileExists(t, temporary, "its writer is alive")

	require.NoError(t, writer.Unlock())
	open(t, dir)
	assert.NoFileExists(t, temporary)
	for _, path := range others {
		assert.FileExists(t, path)
	}
}

var patchFile = strings.Replace(stateFile, ".state", ".patch", 1)

// largeValue differs from its like only in one number.
func largeValue(n int) []byte {
	return fmt.Appendf(nil, "%d %s", n, bytes.Repeat([]byte("terms "), 5000))
}

func saveLarge(t *testing.T, store cif.Store, versions ...int) {
	for _, version := range versions {
		require.NoError(t, store.Save(t.Context(), "key", largeValue(version), int64(version)))
	}
}

func readFile(t *testing.T, dir, name string) []byte {
	content, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return content
}

func TestOnlyTheChangesOfALargeValueAreWritten(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	saveLarge(t, store, 0, 1, 2)
	assert.Equal(t, "1\n"+string(largeValue(0)), string(readFile(t, dir, stateFile)))
	assert.Less(t, len(readFile(t, dir, patchFile)), 50)

	require.NoError(t, store.(cif.Deleter).Delete(t.Context(), "key"))
	assert.NoFileExists(t, filepath.Join(dir, patchFile))
}

func TestAValueOfTheFirstReleaseOpensAndTakesAPatch(t *testing.T) {
	dir := t.TempDir()
	old := append([]byte("7\n"), largeValue(6)...)
	require.NoError(t, os.WriteFile(filepath.Join(dir, stateFile), old, 0o600))
	store := open(t, dir)
	for _, want := range []int{7, 8} {
		value, version, err := store.Load(t.Context(), "key")
		require.NoError(t, err)
		assert.Equal(t, largeValue(want-1), value)
		assert.EqualValues(t, want, version)
		saveLarge(t, store, want)
		assert.Equal(t, []string{"key"}, keys(t, store))
	}
	assert.True(t, bytes.Equal(old, readFile(t, dir, stateFile)), "the base was written again")
}

func TestThePatchOfAHalfDeletedValueIsNotUsed(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	saveLarge(t, store, 0, 1, 2)
	require.NoError(t, os.Remove(filepath.Join(dir, stateFile)))
	saveLarge(t, store, 0)
	value, version, err := store.Load(t.Context(), "key")
	require.NoError(t, err)
	assert.Equal(t, largeValue(0), value)
	assert.EqualValues(t, 1, version)
}

func TestADamagedPatchIsNotPassedOver(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	saveLarge(t, store, 0, 1)
	patch := readFile(t, dir, patchFile)
	for size := range patch {
		require.NoError(t, os.WriteFile(filepath.Join(dir, patchFile), patch[:size], 0o600))
		_, _, err := store.Load(t.Context(), "key")
		require.ErrorIs(t, err, cif.ErrDamagedState, size)
	}
}
