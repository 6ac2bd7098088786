package eval

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/cif/cif/internal/localfile"
	"github.com/cif/cif/warc"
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
	_, err := os.Stat(filepath.Join(p, manifestName))
	hasManifest := err == nil
	if hasManifest || strings.HasSuffix(p, archiveEnding) {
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

// Load reads a series from one of these. Only the first has labels.
//
//   - A folder with a series.json, or such a folder packed as .tar.xz.
//   - A plain folder of pages. A name such as 20260301080000.html gives its page a
//     time. Pages come by time if all have one, and else in natural order (8, 9, 10).
//   - A file that ends in .warc or .warc.gz. Its [Series.URLs] come one after the other.
//   - The history of any other file, in its git repository.
func Load(p string) (*Series, error) {
	s, snapshots, err := Open(p)
	if err != nil {
		return nil, err
	}
	if s.misspelling != nil {
		return nil, fmt.Errorf("%s: %s: %w", p, manifestName, s.misspelling)
	}
	for snapshot, err := range snapshots {
		if errors.Is(err, warc.ErrSkipped) {
			continue
		}
		if err != nil {
			return nil, err
		}
		snapshot.Capture.Body = bytes.Clone(snapshot.Capture.Body)
		s.Snapshots = append(s.Snapshots, snapshot)
	}
	return s, nil
}

// Open is [Load] for a series of any length: it leaves Snapshots empty, and
// reads them as they are asked for. Each body is valid until the next is read. It is
// for replaying, and so skips the fields and labels that Load refuses as unknown.
//
// After the pages of a WARC file, it yields a [warc.ErrSkipped] for each one that
// could not be read. Load passes over those.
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
	case isWARC(p):
		src, err = s.openWARC(p)
	default:
		src, err = openHistory(p)
	}
	if err == nil && len(src.entries) == 0 {
		err = cmp.Or(s.misspelling, errors.New("it holds no pages"))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", p, err)
	}
	return s, src.snapshots, nil
}

// A source lists snapshots, and reads their bodies.
type source struct {
	entries []entry
	// read is nil if the entries have their bodies already.
	read reader
	// problems say why pages were left out, or why the list ends early.
	problems []error
}

// An entry is a snapshot without its body, and the name to read that by.
type entry struct {
	Snapshot
	file string
}

// A reader returns a file's content, for which it may use the given buffer.
type reader func(file string, buffer []byte) ([]byte, error)

func (src source) snapshots(yield func(Snapshot, error) bool) {
	var buffer []byte
	for _, e := range src.entries {
		if src.read != nil {
			body, err := src.read(e.file, buffer)
			if err != nil {
				yield(Snapshot{}, err)
				return
			}
			buffer = body
			e.Capture.Body = body
			if e.Capture.ContentType == "" {
				e.Capture.ContentType = localfile.ContentType(e.file, body)
			}
		}
		if !yield(e.Snapshot, nil) {
			return
		}
	}
	for _, err := range src.problems {
		if !yield(Snapshot{}, err) {
			return
		}
	}
}
