package filestore

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/cif/cif"
	"github.com/cif/cif/delta"
)

// An entry is the files of one key, read while its lock is held.
type entry struct {
	stem string // their path, less the ending
	// patch is zero unless it is later than base.
	base, patch versionedFile
}

// A versionedFile is the content of NAME.state or NAME.patch. It is zero if there
// is no such file.
type versionedFile struct {
	version int64
	data    []byte
}

// readEntry passes over a patch that is older than its base, or has none.
func readEntry(stem string) (*entry, error) {
	base, err := readVersioned(stem + stateEnding)
	if err != nil || base.version == 0 {
		return &entry{stem: stem}, err
	}
	patch, err := readVersioned(stem + patchEnding)
	if err != nil || patch.version <= base.version {
		return &entry{stem: stem, base: base}, err
	}
	if len(patch.data) == 0 { // it has been cut short
		return nil, fmt.Errorf("%s: %w", stem+patchEnding, cif.ErrDamagedState)
	}
	return &entry{stem, base, patch}, nil
}

func (e *entry) version() int64 { return max(e.base.version, e.patch.version) }

func (e *entry) value() ([]byte, error) {
	value, err := delta.Apply(e.base.data, e.patch.data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.stem+patchEnding, err)
	}
	return value, nil
}

// replace stores the next version. It takes effect with the renaming of one file.
func (e *entry) replace(key string, value []byte) error {
	if e.base.version == 0 { // a patch of a deleted value would seem later than the new one
		if err := remove(e.stem + patchEnding); err != nil {
			return err
		}
	}
	if err := e.keepKey(key); err != nil {
		return err
	}
	if patch := delta.Make(e.base.data, value); patch != nil {
		return writeVersioned(e.stem+patchEnding, e.version()+1, patch)
	}
	return e.writeBase(value)
}

// keepKey writes the key, unless it is there. It goes before the value, so that no
// value is left unlisted.
func (e *entry) keepKey(key string) error {
	_, err := os.Stat(e.stem + keyEnding)
	if errors.Is(err, fs.ErrNotExist) {
		return atomic.WriteFile(e.stem+keyEnding, strings.NewReader(key))
	}
	return err
}

// writeBase leaves the old patch, which is now out of date. If it were removed, a
// power cut might keep that removal and lose the new base.
func (e *entry) writeBase(value []byte) error {
	return writeVersioned(e.stem+stateEnding, e.version()+1, value)
}

func readVersioned(path string) (versionedFile, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return versionedFile{}, nil
	}
	if err != nil {
		return versionedFile{}, err
	}
	line, data, _ := bytes.Cut(content, []byte("\n"))
	version, err := strconv.ParseInt(string(bytes.TrimSpace(line)), 10, 64)
	if err != nil || version < 1 {
		return versionedFile{}, fmt.Errorf("%s: %w", path, cif.ErrDamagedState)
	}
	return versionedFile{version, data}, nil
}

func writeVersioned(path string, version int64, data []byte) error {
	return atomic.WriteFile(path, io.MultiReader(strings.NewReader(fmt.Sprintln(version)), bytes.NewReader(data)))
}

// remove removes a file, if there is one.
func remove(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
