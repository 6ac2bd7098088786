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
	files, dir, err := readTar(tar.NewReader(unpacked))
	if err != nil {
		return source{}, err
	}
	return s.openManifest(func(name string, _ []byte) ([]byte, error) {
		body, ok := files[path.Join(dir, name)]
		if !ok {
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		return body, nil
	})
}

// readTar returns an archive's files by name, and the folder of its series.json.
func readTar(archive *tar.Reader) (files map[string][]byte, dir string, err error) {
	files = map[string][]byte{}
	room := int64(maxArchiveBytes)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, dir, nil
		}
		if err != nil {
			return nil, "", err
		}
		if header.Size > room {
			return nil, "", fmt.Errorf("it unpacks to more than %d bytes; unpack it first", int64(maxArchiveBytes))
		}
		room -= header.Size
		files[path.Clean(header.Name)], err = io.ReadAll(archive)
		if err != nil {
			return nil, "", err
		}
		if path.Base(header.Name) == manifestName {
			dir = path.Dir(header.Name)
		}
	}
}
