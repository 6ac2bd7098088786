// Package durable makes changes to a folder outlast a power cut.
package durable

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

// SyncDir writes a folder's entries to disk, as is needed after a file in it is
// made, renamed or removed. It does nothing where folders cannot be synced: on
// Windows, and on some network file systems.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	err = f.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
