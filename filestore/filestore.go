// Package filestore is a [cif.Store] in a folder. A value is replaced
// atomically and synced to disk, and any number of processes on one machine may
// share the folder.
package filestore

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/durable"
)

// A Store keeps up to three files for each key, named by the key's hash. NAME.key
// has the key. NAME.state has a version on its first line, and then the whole
// value. NAME.patch has a later version, and then what has changed since.
type Store struct{ dir string }

const stateEnding, patchEnding, keyEnding = ".state", ".patch", ".key"

// Open returns the store in dir, and makes the folder if need be. It removes the
// temporary files of writers that were killed.
func Open(dir string) (*Store, error) {
	s := &Store{dir}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	s.removeLeftovers()
	return s, nil
}

// temporaryName matches a file that atomic.WriteFile has yet to rename.
var temporaryName = regexp.MustCompile(`^[0-9a-f]{64}\.(state|patch|key)[0-9]+$`)

// removeLeftovers removes the temporary files whose lock nobody holds. They only
// take up room, so one that cannot be removed is left for the next Open.
func (s *Store) removeLeftovers() {
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		if !temporaryName.MatchString(file.Name()) {
			continue
		}
		lock := s.lockOf(file.Name())
		if isFree, _ := lock.TryLock(); isFree {
			_ = os.Remove(filepath.Join(s.dir, file.Name()))
			_ = lock.Unlock()
		}
	}
}

// lockOf returns the lock of a file. Files whose names start alike share one, so
// there are at most 256.
func (s *Store) lockOf(name string) *flock.Flock {
	return flock.New(filepath.Join(s.dir, name[:2]+".lock"))
}

// lockPoll is about the time for which a writer holds a lock.
const lockPoll = 2 * time.Millisecond

// locked calls f with the path of the key's files, less their ending, while it
// holds the key's lock. The system frees the lock of a process that dies. Readers
// take it too, since Windows cannot replace a file that is open.
func (s *Store) locked(ctx context.Context, key string, f func(stem string) error) error {
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(key)))
	lock := s.lockOf(name)
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("filestore: %w", err)
	}
	return errors.Join(f(filepath.Join(s.dir, name)), lock.Unlock())
}

// Load implements [cif.Store].
func (s *Store) Load(ctx context.Context, key string) (value []byte, version int64, err error) {
	err = s.locked(ctx, key, func(stem string) error {
		stored, err := readEntry(stem)
		if err == nil {
			value, err = stored.value()
		}
		if err != nil {
			return fmt.Errorf("filestore: %w", err)
		}
		version = stored.version()
		return nil
	})
	return value, version, err
}

// Save implements [cif.Store]. Of a large value that has hardly changed, it writes
// only the changes.
func (s *Store) Save(ctx context.Context, key string, value []byte, version int64) error {
	return s.locked(ctx, key, func(stem string) error {
		stored, err := readEntry(stem)
		if err != nil {
			return fmt.Errorf("filestore: %w", err)
		}
		if stored.version() != version {
			return cif.ErrConflict
		}
		if err := stored.replace(key, value); err != nil {
			return fmt.Errorf("filestore: %w", err)
		}
		return durable.SyncDir(s.dir)
	})
}

// Delete implements [cif.Deleter].
func (s *Store) Delete(ctx context.Context, key string) error {
	return s.locked(ctx, key, func(stem string) error {
		for _, ending := range []string{stateEnding, patchEnding, keyEnding} {
			if err := remove(stem + ending); err != nil {
				return fmt.Errorf("filestore: %w", err)
			}
		}
		return durable.SyncDir(s.dir)
	})
}

// Keys implements [cif.Lister]. A value in format 1 has no stored key, and is
// listed once it has been saved again.
func (s *Store) Keys(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if err := s.eachKey(ctx, yield); err != nil {
			yield("", fmt.Errorf("filestore: %w", err))
		}
	}
}

func (s *Store) eachKey(ctx context.Context, yield func(string, error) bool) error {
	files, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		name, isState := strings.CutSuffix(file.Name(), stateEnding)
		if !isState {
			continue
		}
		key, err := os.ReadFile(filepath.Join(s.dir, name+keyEnding))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if !yield(string(key), nil) {
			break
		}
	}
	return nil
}
