package eval

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/ulikunitz/xz"
)

// maxArchiveBytes bounds what an archive unpacks to, in memory.
const maxArchiveBytes = 2 << 30

func (s *Series) openArchive(name string) (source, error) {
	f, err := os.Open(name)
	if err != nil {
		return source{}, err
	}
	defer f.Close()
	unpacked, err := xz.NewReader(bufio.NewReader(f))
	if err != nil {
		return source{}, err
	}
	files, dir, size := map[string][]byte{}, ".", int64(0)
	for r := tar.NewReader(unpacked); ; {
		h, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return source{}, err
		}
		if size += min(h.Size, maxArchiveBytes+1); size > maxArchiveBytes {
			return source{}, fmt.Errorf("it unpacks to more than %d bytes; unpack it first", int64(maxArchiveBytes))
		}
		if files[path.Clean(h.Name)], err = io.ReadAll(r); err != nil {
			return source{}, err
		}
		if path.Base(h.Name) == manifestName {
			dir = path.Dir(h.Name)
		}
	}
	return s.openManifest(func(name string, _ []byte) ([]byte, error) {
		body, ok := files[path.Join(dir, name)]
		if !ok {
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		return body, nil
	})
}
