package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cif/cif/internal/localfile"
)

const manifestName, archiveEnding = "series.json", ".tar.xz"

// Find returns the labelled series at or below the given paths: folders with a
// series.json, and such folders packed as .tar.xz. Finding none is an error.
func Find(paths ...string) (found []string, err error) {
	for _, p := range paths {
		info, err := os.Stat(p)
		if err != nil {
			return nil, err
		}
		found = find(found, p, info.IsDir())
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no %s in or below %s", manifestName, strings.Join(paths, ", "))
	}
	return found, nil
}

func find(found []string, p string, isDir bool) []string {
	if _, err := os.Stat(filepath.Join(p, manifestName)); err == nil || strings.HasSuffix(p, archiveEnding) {
		return append(found, p)
	}
	if isDir {
		entries, _ := os.ReadDir(p) // an unreadable folder has no series to offer
		for _, e := range entries {
			found = find(found, filepath.Join(p, e.Name()), e.IsDir())
		}
	}
	return found
}

// Load reads a series from a folder with a series.json, such a folder packed as
// .tar.xz, a plain folder of pages in the order of their names, or the history
// of a file in a git repository. The last two have no labels.
func Load(p string) (*Series, error) {
	s, snapshots, err := Open(p)
	if err != nil {
		return nil, err
	}
	for snapshot, err := range snapshots {
		if err != nil {
			return nil, err
		}
		snapshot.Capture.Body = bytes.Clone(snapshot.Capture.Body)
		s.Snapshots = append(s.Snapshots, snapshot)
	}
	return s, nil
}

// Open is [Load] for a series of any length: it leaves Snapshots empty, and
// reads them as they are asked for. Each body is valid until the next is read.
func Open(p string) (*Series, iter.Seq2[Snapshot, error], error) {
	info, err := os.Stat(p)
	if err != nil {
		return nil, nil, err
	}
	s := &Series{Name: strings.TrimSuffix(filepath.Base(p), archiveEnding)}
	var src source
	switch {
	case info.IsDir():
		src, err = s.openFolder(p)
	case strings.HasSuffix(p, archiveEnding):
		src, err = s.openArchive(p)
	default:
		src, err = openHistory(p)
	}
	if err == nil && len(src.entries) == 0 {
		err = errors.New("it holds no pages")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", p, err)
	}
	return s, src.snapshots, nil
}

// A source lists snapshots, and reads their bodies.
type source struct {
	entries []entry
	read    reader
}

// An entry is a snapshot without its body, and the name to read that by.
type entry struct {
	Snapshot
	file string
}

// A reader returns a file's content, for which it may use the given buffer.
type reader func(file string, buffer []byte) ([]byte, error)

func (src source) snapshots(yield func(Snapshot, error) bool) {
	var body []byte
	for _, e := range src.entries {
		var err error
		if body, err = src.read(e.file, body); err != nil {
			yield(Snapshot{}, err)
			return
		}
		if e.Capture.Body = body; e.Capture.ContentType == "" {
			e.Capture.ContentType = localfile.ContentType(e.file, body)
		}
		if !yield(e.Snapshot, nil) {
			return
		}
	}
}

func (s *Series) openFolder(dir string) (source, error) {
	src := source{read: func(file string, buffer []byte) ([]byte, error) {
		return localfile.Read(filepath.Join(dir, filepath.FromSlash(file)), buffer)
	}}
	if _, err := os.Stat(filepath.Join(dir, manifestName)); !errors.Is(err, fs.ErrNotExist) {
		return s.openManifest(src.read)
	}
	files, err := os.ReadDir(dir)
	for _, f := range files {
		name := f.Name()
		if !f.IsDir() && !strings.HasPrefix(name, ".") && !slices.Contains([]string{"thumbs.db", "desktop.ini"}, strings.ToLower(name)) {
			src.entries = append(src.entries, entry{Snapshot{Name: name}, name})
		}
	}
	return src, err
}
