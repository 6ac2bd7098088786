package contentcoding_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/contentcoding"
)

func packed[W io.WriteCloser](t *testing.T, newWriter func(io.Writer) W, content string) string {
	t.Helper()
	var body bytes.Buffer
	w := newWriter(&body)
	_, err := io.WriteString(w, content)
	require.NoError(t, errors.Join(err, w.Close()))
	return body.String()
}

func decode(body io.Reader, header string) (string, error) {
	r, err := contentcoding.NewReader(body, header)
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(r)
	return string(content), err
}

// zstdFrame holds "tide" as it is, and claims a window of so many bits.
func zstdFrame(windowBits byte) string {
	const leastBits = 10
	return "\x28\xb5\x2f\xfd\x00" + string([]byte{(windowBits - leastBits) << 3}) + "\x21\x00\x00tide"
}

func TestTheHeaderNamesTheCodings(t *testing.T) {
	zipped := packed(t, gzip.NewWriter, "tide")
	for _, c := range []struct{ why, header, body, want string }{
		{"an old name, in capitals", " X-GZIP ", zipped, "tide"},
		{"the last is undone first", "gzip, deflate", packed(t, zlib.NewWriter, zipped), "tide"},
		{"other names are passed over", "utf-8, gzip, identity", zipped, "tide"},
		{"the widest window", "zstd", zstdFrame(25), "tide"},
		{"no body needs no decoder", "gzip, br", "", ""},
	} {
		got, err := decode(strings.NewReader(c.body), c.header)
		require.NoError(t, err, c.why)
		assert.Equal(t, c.want, got, c.why)
	}
}

func TestWhatIsRefused(t *testing.T) {
	zipped := packed(t, gzip.NewWriter, "tide")
	for _, c := range []struct {
		header string
		body   io.Reader
		want   error
	}{
		{"gzip", strings.NewReader("<p>not packed at all"), gzip.ErrHeader},
		{"gzip", strings.NewReader(zipped[:len(zipped)-2]), io.ErrUnexpectedEOF},
		{"zstd", strings.NewReader(zstdFrame(26)), zstd.ErrWindowSizeExceeded},
		{"br", iotest.ErrReader(io.ErrClosedPipe), io.ErrClosedPipe},
	} {
		_, err := decode(c.body, c.header)
		require.ErrorIs(t, err, c.want)
	}
	_, err := decode(strings.NewReader(zipped), "gzip, gzip, gzip, gzip")
	assert.EqualError(t, err, "more than 3 encodings")
}
