// Package localfile reads pages from files, which come with no header.
package localfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/cif/cif"
)

// maxBytes is the default of Limits.MaxBodyBytes.
const maxBytes = 32 << 20

// Read reads a file or a pipe, into buffer if it fits, and refuses one that is
// past the size of a body.
func Read(name string, buffer []byte) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = info.Size()
	}
	body := bytes.NewBuffer(buffer[:0])
	body.Grow(int(min(size, maxBytes)) + bytes.MinRead)
	_, err = body.ReadFrom(io.LimitReader(f, maxBytes+1))
	if body.Len() > maxBytes {
		err = fmt.Errorf("%s: %w: Limits.MaxBodyBytes is %d", name, cif.ErrLimit, maxBytes)
	}
	return body.Bytes(), err
}

// mediaTypes are by a name's ending, which knows a fragment of HTML or broken
// JSON for what it is.
var mediaTypes = map[string]string{
	".html": "text/html", ".htm": "text/html", ".json": "application/json", ".txt": "text/plain",
	".xml": "application/xml", ".csv": "text/csv", ".tsv": "text/tab-separated-values",
}

// ContentType returns a file's media type. It names no charset, since a guess would
// overrule the one that the file declares.
func ContentType(name string, body []byte) string {
	if named, ok := mediaTypes[strings.ToLower(filepath.Ext(name))]; ok {
		return named
	}
	mediaType, _, _ := strings.Cut(mimetype.Detect(body).String(), ";")
	return mediaType
}
