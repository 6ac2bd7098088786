package warc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/cif/cif/internal/durable"
)

// An appendFile is the name of a file that grows by whole writes only.
//
// Half a record would hide all that follow it. So while a writer is at work,
// NAME.pending says which bytes it writes. If it is killed and the file ends
// among those, the next writer cuts them off.
type appendFile string

// lockPoll is about the time for which a writer holds the lock.
const lockPoll = 2 * time.Millisecond

func (name appendFile) pending() string { return string(name) + ".pending" }

// append writes data at the end of the file, after preamble if the file is empty.
func (name appendFile) append(ctx context.Context, preamble, data []byte) (err error) {
	lock := flock.New(string(name) + ".lock")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	f, err := os.OpenFile(string(name), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()

	size, err := name.undoTornWrite(f)
	if err != nil {
		return err
	}
	if size == 0 {
		data = slices.Concat(preamble, data)
	}
	return name.writeAt(f, data, size)
}

func (name appendFile) writeAt(f *os.File, data []byte, start int64) error {
	note := fmt.Sprintln(start, start+int64(len(data)))
	if err := atomic.WriteFile(name.pending(), strings.NewReader(note)); err != nil {
		return err
	}
	if err := durable.SyncDir(filepath.Dir(string(name))); err != nil {
		return err
	}
	if _, err := f.WriteAt(data, start); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	return os.Remove(name.pending())
}

// undoTornWrite cuts off what an unfinished write left, and returns the file's size.
func (name appendFile) undoTornWrite(f *os.File) (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	note, err := os.ReadFile(name.pending())
	if errors.Is(err, fs.ErrNotExist) {
		return info.Size(), nil
	}
	if err != nil {
		return 0, err
	}
	var start, end int64
	if _, err := fmt.Sscan(string(note), &start, &end); err != nil {
		return 0, fmt.Errorf("%s: %w", name.pending(), err)
	}
	if start < info.Size() && info.Size() < end {
		return start, f.Truncate(start)
	}
	return info.Size(), nil
}
