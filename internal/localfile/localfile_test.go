package localfile_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/localfile"
)

func TestContentType(t *testing.T) {
	for _, c := range []struct{ why, name, body, want string }{
		{"the name knows a fragment", "a.html", "Closed <b>today</b>", "text/html"},
		{"in any letter case", "A.CSV", "one column", "text/csv"},
		{"and broken JSON", "a.json", `{"a": `, "application/json"},
		{"the content tells with no name", "page", "<!DOCTYPE html><p>é", "text/html"},
		{"so it does of an image", "shot", "\x89PNG\r\n\x1a\n", "image/png"},
	} {
		assert.Equal(t, c.want, localfile.ContentType(c.name, []byte(c.body)), c.why)
	}
}

func TestReadUsesTheBufferIfItFits(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.txt")
	require.NoError(t, os.WriteFile(name, []byte("new"), 0o600))
	buffer := []byte(strings.Repeat("old ", 1000))

	body, err := localfile.Read(name, buffer)
	require.NoError(t, err)
	assert.Equal(t, "new", string(body))
	assert.Same(t, &buffer[0], &body[0])
}

func TestReadRefuses(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.txt")
	_, err := localfile.Read(name, nil)
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, os.WriteFile(name, nil, 0o600))
	require.NoError(t, os.Truncate(name, 32<<20+1))
	_, err = localfile.Read(name, nil)
	require.ErrorIs(t, err, cif.ErrLimit)
	assert.ErrorContains(t, err, "a.txt")
}
