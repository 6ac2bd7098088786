package warc_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/warc"
)

const address = "https://example.com/"

func page(body string) cif.Capture {
	at := time.Date(2026, time.March, 1, 8, 0, 0, 5, time.UTC)
	return cif.Capture{Body: []byte(body), ContentType: "text/html; charset=utf-8", Status: 200, URL: address, Time: at}
}

func archive(t *testing.T, name string, c cif.Capture) {
	w, err := warc.Open(name)
	if assert.NoError(t, err) {
		assert.NoError(t, w.Archive(t.Context(), "https://user:secret@example.com/", c, cif.Result{CheckID: "chk_1"}))
	}
}

func readFile(t *testing.T, name string) (captures []cif.Capture) {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	for c, err := range warc.Captures(bytes.NewReader(data)) {
		require.NoError(t, err)
		captures = append(captures, c)
	}
	return captures
}

func TestCapturesComeBackAsTheyWereWritten(t *testing.T) {
	fetched, rendered := page("<p>£5\r\n\r\nWARC/1.1\r\n"), page("<p>£6")
	fetched.Validators = cif.Validators{ETag: `"1"`, LastModified: "Sun, 01 Mar 2026 07:00:00 GMT"}
	rendered.Rendered = true
	pictured := rendered
	pictured.Screenshot = &cif.Screenshot{PNG: []byte("\x89PNG")}
	for _, name := range []string{"pages.warc", "pages.warc.gz"} {
		name = filepath.Join(t.TempDir(), name)
		archive(t, name, fetched)
		archive(t, name, pictured)
		assert.Equal(t, []cif.Capture{fetched, rendered}, readFile(t, name))
	}
}

func TestAHeaderCannotAddFields(t *testing.T) {
	name, c := filepath.Join(t.TempDir(), "pages.warc"), page("<p>£5")
	c.ContentType = "text/html;\r\nContent-Encoding: gzip"
	archive(t, name, c)
	assert.Equal(t, c.Body, readFile(t, name)[0].Body)
}

func TestWritersShareAFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "pages.warc.gz")
	var group sync.WaitGroup
	for n := range 6 {
		group.Go(func() { archive(t, name, page(fmt.Sprint("<p>", n))) })
	}
	group.Wait()
	assert.Len(t, readFile(t, name), 6)
}

func TestAKilledWriterHidesNoLaterRecord(t *testing.T) {
	for lost, want := range map[int64]int{0: 3, 20: 2} {
		name := filepath.Join(t.TempDir(), "pages.warc.gz")
		size := func() int64 {
			info, err := os.Stat(name)
			require.NoError(t, err)
			return info.Size()
		}
		archive(t, name, page("<p>£5"))
		start := size()
		archive(t, name, page("<p>£6"))
		require.NoError(t, os.WriteFile(name+".pending", fmt.Appendln(nil, start, size()), 0o600))
		require.NoError(t, os.Truncate(name, size()-lost))

		archive(t, name, page("<p>£7"))
		captures := readFile(t, name)
		require.Len(t, captures, want)
		assert.Equal(t, page("<p>£7"), captures[want-1])
	}
}

// record returns a record of WARC 1.0. Its fields may replace those of a page.
func record(kind, block string, fields ...string) string {
	fields = append(fields, "WARC-Type: "+kind, "WARC-Target-URI: <"+address+">", "WARC-Date: 2026-03-01T08:00:00Z")
	return fmt.Sprintf("WARC/1.0\r\n%s\r\ncontent-length: %d\r\n\r\n%s\r\n\r\n", strings.Join(fields, "\r\n"), len(block), block)
}

func message(body string, headers ...string) string {
	return "HTTP/1.1 200 OK\r\n" + strings.Join(append(headers, "Content-Type: text/html"), "\r\n") + "\r\n\r\n" + body
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func chunked(body string) string {
	return fmt.Sprintf("2\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n", body[:2], len(body)-2, body[2:])
}

// summary lists each page's body, "skipped" and "error".
func summary(file string) string {
	var all []string
	for c, err := range warc.Captures(strings.NewReader(file)) {
		switch {
		case errors.Is(err, warc.ErrSkipped):
			all = append(all, "skipped")
		case err != nil:
			all = append(all, "error")
		case c.Status != 200:
			all = append(all, fmt.Sprint(c.Status))
		default:
			all = append(all, string(c.Body))
		}
	}
	return strings.Join(all, " ")
}

func TestTextIsAPageUnderAnyType(t *testing.T) {
	const sitemap = "<urlset><url><loc>/a</loc></url></urlset>"
	for _, c := range []struct{ contentType, body, want string }{
		{"application/csv", "a,b", "a,b"},
		{"application/jsonl", "[1]\n[2]", "[1]\n[2]"},
		{"binary/octet-stream", "a,b", "a,b"},
		{"binary/octet-stream", "%PDF-1.7\x00\x01\x02", "%PDF-1.7\x00\x01\x02"},
		{"application/x-gzip", zipped(sitemap), sitemap},
		{"text/xml", zipped(sitemap), sitemap},
		{"application/gzip", zipped(strings.Repeat("a", 32<<20+1)), "skipped"},
		{"application/gzip", zipped("\x00\x01\x02"), ""},
		{"application/zip", "PK\x03\x04\x00\x00", ""},
		{"application/javascript", "go()", ""},
		{"image/svg+xml", "<svg/>", ""},
	} {
		file := record("response", "HTTP/1.1 200 OK\r\nContent-Type: "+c.contentType+"\r\n\r\n"+c.body)
		assert.Equal(t, c.want, summary(file), c.contentType)
	}
}

func TestFilesOfOtherWriters(t *testing.T) {
	const inChunks = "Transfer-Encoding: chunked"
	one := record("response", message("one"), "WARC-Record-ID: <urn:1>", "WARC-Payload-Digest: sha1:ONE", "WARC-Date: 2026-02-01T08:00:00Z")
	two := record("response", message("two"))
	image := record("response", "HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\nPNG", "WARC-Record-ID: <urn:image>")
	for name, c := range map[string]struct{ file, want string }{
		"empty":               {"", ""},
		"zipped whole":        {zipped(one + two), "one two"},
		"zipped by record":    {zipped(one) + zipped(two), "one two"},
		"chunks":              {record("response", message(chunked("<p>one"), inChunks)), "<p>one"},
		"joined chunks":       {record("response", message("<p>one", inChunks)), "<p>one"},
		"zipped chunks":       {record("response", message(chunked(zipped("one")), inChunks, "Content-Encoding: gzip")), "one"},
		"HTTP/2":              {record("response", "HTTP/2 200\ncontent-type: application/json\n\n[1]"), "[1]"},
		"an interim response": {record("response", "HTTP/1.1 103 Early Hints\r\n\r\n"+message("one")), "one"},
		"an error":            {record("response", "HTTP/1.1 503 Busy\r\n\r\n"), "503"},
		"a resource":          {record("resource", "one", "Content-Type: text/plain"), "one"},
		"a long field":        {record("response", message("one"), "Note: "+strings.Repeat("x", 9000)), "one"},
		"an unknown digest":   {record("response", message("one"), "WARC-Block-Digest: blake3:abcd"), "one"},
		"no pages": {record("request", "GET / HTTP/1.1\r\n\r\n") + image + record("response", "HTTP/1.1 301 Moved\r\n\r\n") +
			record("response", "HTTP/1.1 200 OK\r\n\r\n\x00\x01") + record("resource", "log", "WARC-Target-URI: metadata://log"), ""},

		"a revisit by ID":       {one + two + record("revisit", "", "WARC-Refers-To: <urn:1>"), "one two one"},
		"a revisit by digest":   {one + two + record("revisit", message(""), "WARC-Payload-Digest: sha1:ONE"), "one two one"},
		"a revisit by date":     {one + two + record("revisit", "", "WARC-Refers-To-Target-URI: "+address, "WARC-Refers-To-Date: 2026-02-01T08:00:00Z"), "one two one"},
		"a revisit after a 304": {one + record("revisit", "HTTP/1.1 304 Not Modified\r\n\r\n", "WARC-Profile: http://netpreserve.org/warc/1.0/revisit/server-not-modified"), "one one"},
		"a 304":                 {one + record("response", "HTTP/1.1 304 Not Modified\r\n\r\n"), "one one"},
		"a revisited image":     {image + record("revisit", "", "WARC-Refers-To: <urn:image>"), ""},
		"a revisit of nothing":  {one + record("revisit", "", "WARC-Refers-To: <urn:elsewhere>") + two, "one skipped two"},

		"a truncated page": {record("response", message("on"), "WARC-Truncated: length") + two, "skipped two"},
		"a short body":     {record("response", message("on", "Content-Length: 3")) + two, "skipped two"},
		"a broken payload": {record("response", message(zipped("one")[:15], "Content-Encoding: gzip")) + two, "skipped two"},
		"a cut block":      {one + two[:len(two)-6], "one error"},
		"a cut header":     {one + two[:30], "one error"},
		"a cut member":     {zipped(one) + zipped(two)[:40], "one error"},
		"no WARC":          {"<html>", "error"},
		"an endless field": {"WARC/1.0\r\n" + strings.Repeat("x", 2<<20), "error"},
	} {
		assert.Equal(t, c.want, summary(c.file), name)
	}
}

func FuzzCaptures(f *testing.F) {
	f.Add(record("response", message(chunked("one"), "Transfer-Encoding: chunked"), "WARC-Record-ID: 1") + record("revisit", "", "WARC-Refers-To: 1"))
	f.Add(zipped(record("resource", "one")))
	f.Fuzz(func(t *testing.T, file string) {
		for c, err := range warc.Captures(strings.NewReader(file)) {
			if err == nil {
				assert.NotEmpty(t, c.URL)
			}
		}
	})
}
