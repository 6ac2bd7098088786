// Package filestore is a [cif.Store] in a folder. A value is replaced
// atomically, and any number of processes on one machine may share the folder.
package filestore

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/cif/cif"
)

// A Store keeps each value in a file named by the hash of its key: the version
// on the first line, and then the value.
type Store struct{ dir string }

// Open returns the store in dir, and makes the folder if need be.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	return &Store{dir}, nil
}

// locked calls f with the key's file, while it holds the key's lock. The system
// frees the lock of a process that dies. Readers take it too, since Windows
// cannot replace a file that is open.
func (s *Store) locked(ctx context.Context, key string, f func(path string) error) error {
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(key)))
	lock := flock.New(filepath.Join(s.dir, name[:2]+".lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("filestore: %w", err)
	}
	return errors.Join(f(filepath.Join(s.dir, name+".state")), lock.Unlock())
}

func read(path string) (value []byte, version int64, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, fmt.Errorf("filestore: %w", err)
	}
	line, value, _ := bytes.Cut(data, []byte("\n"))
	if version, err = strconv.ParseInt(string(bytes.TrimSpace(line)), 10, 64); err != nil || version < 1 {
		return nil, 0, fmt.Errorf("filestore: %s: %w", path, cif.ErrDamagedState)
	}
	return value, version, nil
}

// Load implements [cif.Store].
func (s *Store) Load(ctx context.Context, key string) (value []byte, version int64, err error) {
	err = s.locked(ctx, key, func(path string) error {
		value, version, err = read(path)
		return err
	})
	return value, version, err
}

// Save implements [cif.Store].
func (s *Store) Save(ctx context.Context, key string, value []byte, version int64) error {
	return s.locked(ctx, key, func(path string) error {
		if _, stored, err := read(path); err != nil {
			return err
		} else if stored != version {
			return cif.ErrConflict
		}
		return atomic.WriteFile(path, io.MultiReader(strings.NewReader(fmt.Sprintln(version+1)), bytes.NewReader(value)))
	})
}
