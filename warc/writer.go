// Package warc writes and reads the captures of pages in the Web ARChive format
// (ISO 28500), which web archives and their tools share.
//
// A [Writer] is a [cif.Archiver]. [Captures] reads its files, and those of
// crawlers such as wget.
package warc

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/redact"
)

// A Writer appends captures to one file of WARC 1.1. Any number of goroutines,
// and of processes on one machine, may write to the same file.
//
// A fetched page is a response record, with its status, Content-Type, ETag,
// Last-Modified and decoded body; a capture holds no other headers. A rendered
// page and a screenshot are resource records. No request is written, so nothing
// of a target's [cif.Access] is, and a URL is written without its credentials.
type Writer struct {
	file       appendFile
	compressed bool
}

// Open returns a Writer for a file, which it makes if need be. Records are
// compressed if the name ends in ".gz". The Writer keeps NAME.lock beside it.
//
// The file is open only during a write, so there is nothing to close. If it is
// moved away, the next capture starts a new one.
func Open(name string) (*Writer, error) {
	w := &Writer{file: appendFile(name), compressed: strings.HasSuffix(strings.ToLower(name), ".gz")}
	if err := w.write(context.Background()); err != nil {
		return nil, err
	}
	return w, nil
}

// Archive implements [cif.Archiver]. The records are on disk when it returns.
func (w *Writer) Archive(ctx context.Context, address string, c cif.Capture, r cif.Result) error {
	u, err := url.Parse(redact.URL(address))
	if err != nil {
		return errors.New("warc: the URL is malformed")
	}
	u.User = nil
	uri := strings.ReplaceAll(u.String(), " ", "%20")
	at := cmp.Or(c.Time, time.Now())

	page := pageRecord(c, at)
	page.set(fieldTargetURI, uri)
	page.set(fieldCheckID, r.CheckID)
	if c.Screenshot == nil {
		return w.write(ctx, page)
	}
	picture := newRecord(typeResource, at, "image/png", c.Screenshot.PNG)
	picture.set(fieldTargetURI, "urn:screenshot:"+uri)
	picture.set(fieldConcurrentTo, page.id)
	return w.write(ctx, page, picture)
}

func pageRecord(c cif.Capture, at time.Time) *outputRecord {
	if c.Rendered {
		page := newRecord(typeResource, at, cmp.Or(c.ContentType, "text/html"), c.Body)
		page.set(fieldRendered, "true")
		return page
	}
	status := cmp.Or(c.Status, http.StatusOK)
	block := fmt.Appendf(nil, "HTTP/1.1 %d %s\r\n", status, http.StatusText(status))
	block = appendField(block, "Content-Type", c.ContentType)
	block = appendField(block, "ETag", c.Validators.ETag)
	block = appendField(block, "Last-Modified", c.Validators.LastModified)
	block = fmt.Appendf(block, "Content-Length: %d\r\n\r\n%s", len(c.Body), c.Body)
	page := newRecord(typeResponse, at, "application/http;msgtype=response", block)
	page.set(fieldPayloadDigest, digest(c.Body))
	return page
}

// write appends records, all or none. A new file starts with a warcinfo record.
func (w *Writer) write(ctx context.Context, records ...*outputRecord) error {
	about := []byte("software: cif\r\nformat: WARC File Format 1.1\r\n")
	info := newRecord(typeInfo, time.Now(), "application/warc-fields", about)
	if err := w.file.append(ctx, w.encode(info), w.encode(records...)); err != nil {
		return fmt.Errorf("warc: %w", err)
	}
	return nil
}

// encode compresses each record on its own, so that an index can point to it.
func (w *Writer) encode(records ...*outputRecord) []byte {
	var out bytes.Buffer // whose writes cannot fail
	for _, record := range records {
		if !w.compressed {
			out.Write(record.bytes())
			continue
		}
		member := gzip.NewWriter(&out)
		_, _ = member.Write(record.bytes())
		_ = member.Close()
	}
	return out.Bytes()
}
