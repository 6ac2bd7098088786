package warc_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/warc"
)

func TestTheTargetURIHasNoCredentials(t *testing.T) {
	name := filepath.Join(t.TempDir(), "pages.warc")
	w, err := warc.Open(name)
	require.NoError(t, err)
	c := cif.Capture{Body: []byte("<p>£5"), Screenshot: &cif.Screenshot{}}
	require.NoError(t, w.Archive(t.Context(), "https://ann:hunter2@example.com/?id=7&token=hunter2", c, cif.Result{}))
	written, err := os.ReadFile(name)
	require.NoError(t, err)
	assert.Contains(t, string(written), "https://example.com/?id=7&token=REDACTED")
	assert.NotContains(t, string(written), "hunter2")
}
