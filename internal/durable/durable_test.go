//go:build !windows

package durable_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/durable"
)

func TestSyncDir(t *testing.T) {
	dir := t.TempDir()
	assert.NoError(t, durable.SyncDir(dir))
	assert.ErrorIs(t, durable.SyncDir(filepath.Join(dir, "gone")), fs.ErrNotExist)
}

// Linux refuses to sync the null device with the error that some network file
// systems give for a folder.
func TestWhatCannotBeSyncedIsNoError(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems give other errors for the null device")
	}
	assert.NoError(t, durable.SyncDir(os.DevNull))
}
