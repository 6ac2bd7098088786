// Package filestore is a [cif.Store] in a folder. A value is replaced
// atomically and synced to disk, and any number of processes on one machine may
// share the folder.
package filestore

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/durable"
)

// A Store keeps two files for each key, named by the key's hash. NAME.state has
// the version on its first line, and then the value. NAME.key has the key.
type Store struct{ dir string }

const stateEnding, keyEnding = ".state", ".key"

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
var temporaryName = regexp.MustCompile(`^[0-9a-f]{64}\.(state|key)[0-9]+$`)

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

func read(path string) (value []byte, version int64, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, fmt.Errorf("filestore: %w", err)
	}
	line, value, _ := bytes.Cut(data, []byte("\n"))
	version, err = strconv.ParseInt(string(bytes.TrimSpace(line)), 10, 64)
	if err != nil || version < 1 {
		return nil, 0, fmt.Errorf("filestore: %s: %w", path, cif.ErrDamagedState)
	}
	return value, version, nil
}

// Load implements [cif.Store].
func (s *Store) Load(ctx context.Context, key string) (value []byte, version int64, err error) {
	err = s.locked(ctx, key, func(stem string) error {
		value, version, err = read(stem + stateEnding)
		return err
	})
	return value, version, err
}

// Save implements [cif.Store].
func (s *Store) Save(ctx context.Context, key string, value []byte, version int64) error {
	return s.locked(ctx, key, func(stem string) error {
		_, stored, err := read(stem + stateEnding)
		if err != nil {
			return err
		}
		if stored != version {
			return cif.ErrConflict
		}
		if err := s.write(stem, key, value, version+1); err != nil {
			return fmt.Errorf("filestore: %w", err)
		}
		return nil
	})
}

// write stores the key before the value, so that no value is left unlisted.
func (s *Store) write(stem, key string, value []byte, version int64) error {
	_, err := os.Stat(stem + keyEnding)
	if errors.Is(err, fs.ErrNotExist) {
		err = atomic.WriteFile(stem+keyEnding, strings.NewReader(key))
	}
	if err != nil {
		return err
	}
	content := io.MultiReader(strings.NewReader(fmt.Sprintln(version)), bytes.NewReader(value))
	if err := atomic.WriteFile(stem+stateEnding, content); err != nil {
		return err
	}
	return durable.SyncDir(s.dir)
}

// Delete implements [cif.Deleter].
func (s *Store) Delete(ctx context.Context, key string) error {
	return s.locked(ctx, key, func(stem string) error {
		for _, ending := range []string{stateEnding, keyEnding} {
			err := os.Remove(stem + ending)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("filestore: %w", err)
			}
		}
		return durable.SyncDir(s.dir)
	})
}

// Keys implements [cif.Lister]. The first release of cif did not store keys, so
// a value that it wrote is listed once it has been saved again.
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
