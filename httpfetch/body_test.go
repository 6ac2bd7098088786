package httpfetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func compress(t *testing.T, format string, data []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch format {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "flate":
		w, _ = flate.NewWriter(&out, flate.DefaultCompression)
	case "brotli":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	}
	_, err := w.Write(data)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func serveBytes(t *testing.T, encoding string, body []byte) cif.Request {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/gzip")
		w.Header().Set("Content-Encoding", encoding)
		_, _ = w.Write(body)
	})
}

func TestEncodings(t *testing.T) {
	text := []byte("<?xml version='1.0'?><urlset>" + strings.Repeat("<url>oars</url>", 500) + "</urlset>")
	for _, c := range []struct{ header, formats string }{
		{"GZIP", "gzip"}, {"deflate", "zlib"}, {"deflate", "flate"}, {"br", "brotli"}, {"zstd", "zstd"},
		{"gzip, br", "gzip brotli"},
		{"", "gzip"}, {"gzip", "gzip gzip"}, // a file such as sitemap.xml.gz
	} {
		body := text
		for format := range strings.FieldsSeq(c.formats) {
			body = compress(t, format, body)
		}
		req := serveBytes(t, c.header, body)
		opts := quick
		opts.MaxBodyBytes = len(text)
		assert.Equal(t, text, fetch(t, opts, req).Body, c)

		_, err := New(opts).Fetch(t.Context(), serveBytes(t, c.header, body[:len(body)-5]))
		require.Error(t, err, "%v, cut short", c)

		opts.MaxBodyBytes--
		_, err = New(opts).Fetch(t.Context(), req)
		require.ErrorIs(t, err, cif.ErrLimit, c)
	}
}

func TestBodiesThatAreLeftAlone(t *testing.T) {
	assert.Equal(t, "plain", string(fetch(t, quick, serveBytes(t, "UTF-8", []byte("plain"))).Body))
	assert.Empty(t, fetch(t, quick, serveBytes(t, "gzip", nil)).Body)
	archive := compress(t, "gzip", []byte{0, 1, 2, 3})
	assert.Equal(t, archive, fetch(t, quick, serveBytes(t, "", archive)).Body)
}

func TestAPackedSitemapIsRead(t *testing.T) {
	sitemap := compress(t, "gzip", []byte("<?xml version='1.0'?><urlset><url><loc>https://example.com/oars</loc></url></urlset>"))
	detector, err := cif.NewDetector(cif.Options{})
	require.NoError(t, err)
	result, _, err := detector.Detect(t.Context(), cif.State{}, fetch(t, quick, serveBytes(t, "", sitemap)))
	require.NoError(t, err)
	assert.Equal(t, cif.TypeInitial, result.Type)
}

func TestOnlyAWholePageIsACapture(t *testing.T) {
	answer := func(status int, contentRange string) cif.Request {
		return serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Range", contentRange)
			w.WriteHeader(status)
			fmt.Fprint(w, "half")
		})
	}
	part := answer(http.StatusPartialContent, "bytes 0-3/8")
	_, err := New(quick).Fetch(t.Context(), part)
	require.ErrorContains(t, err, "206")
	_, err = New(quick).Fetch(t.Context(), answer(http.StatusNotModified, ""))
	require.ErrorContains(t, err, "304")

	part.Access = &cif.Access{Headers: map[string]string{"Range": "bytes=0-3"}}
	assert.Equal(t, "half", string(fetch(t, quick, part).Body))
	assert.Equal(t, "half", string(fetch(t, quick, answer(http.StatusPartialContent, "bytes 0-3/4")).Body))
}

func TestWhatFollowsAGzipStream(t *testing.T) {
	packed := string(compress(t, "gzip", []byte("tide ")))
	for _, encoding := range []string{"gzip", ""} { // the second is a gzip file
		for tail, want := range map[string]string{
			"\n": "tide ", "\r\n": "tide ", "\x00\x00": "tide ", "<!-- served from the cache -->": "tide ",
			packed + "\n": "tide tide ",
		} {
			c, err := New(quick).Fetch(t.Context(), serveBytes(t, encoding, []byte(packed+tail)))
			assert.NoError(t, err, "%q", tail)
			assert.Equal(t, want, string(c.Body))
		}
		for size := 1; size < len(packed); size++ {
			_, err := New(quick).Fetch(t.Context(), serveBytes(t, encoding, []byte(packed+packed[:size])))
			require.Error(t, err, "a second stream, cut to %d bytes", size)
		}
	}
}
