package warc

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/cif/cif"
)

// ErrSkipped is yielded by [Captures] for a record of a page that cannot be read
// whole: it is truncated, segmented, malformed or larger than 32 MiB, or it
// revisits a record that is not earlier in the file. Reading goes on after it.
var ErrSkipped = errors.New("skipped")

// maxKeptBytes bounds the distinct bodies of one file, which stay in memory.
const maxKeptBytes = 2 << 30

// Captures yields the pages in a file of WARC 1.0 or 1.1, plain or gzipped, in the
// file's order. It ends after any error but [ErrSkipped].
//
// A page is a response, resource or revisit record of an http or https URL that
// holds HTML, XML, JSON, PDF or text, whatever its content type. Redirects, media, fonts,
// style sheets, scripts and other binary files are left out. A body is freed of its
// chunks and its Content-Encoding, and a gzip file of text is unpacked.
//
// Any record may be revisited later, so bodies stay in memory, up to 2 GiB; past
// that, the error is [cif.ErrLimit]. Captures share equal bodies: do not change one.
func Captures(file io.Reader) iter.Seq2[cif.Capture, error] {
	return func(yield func(cif.Capture, error) bool) {
		in, err := unzipped(file)
		if err != nil {
			yield(cif.Capture{}, fmt.Errorf("warc: %w", err))
			return
		}
		r := reader{in: in, originals: map[string]*cif.Capture{}, bodies: map[string][]byte{}}
		for n := 1; ; n++ {
			page, err := r.next()
			switch {
			case err == io.EOF: //nolint:errorlint // a wrapped one is about a record
				return
			case err != nil:
				goOn := yield(cif.Capture{}, fmt.Errorf("warc: record %d: %w", n, err))
				if !goOn || !errors.Is(err, ErrSkipped) {
					return
				}
			case page != nil:
				if !yield(*page, nil) {
					return
				}
			}
		}
	}
}

var gzipMagic = []byte{0x1f, 0x8b}

func unzipped(file io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReader(file)
	start, _ := in.Peek(len(gzipMagic)) // an error comes again with the first read
	if !bytes.Equal(start, gzipMagic) {
		return in, nil
	}
	members, err := gzip.NewReader(in)
	if err != nil {
		return nil, err
	}
	return bufio.NewReader(members), nil
}

// A reader turns records into captures.
type reader struct {
	in *bufio.Reader
	// originals holds each record that was read, under every name by which a revisit
	// may refer to it. It is nil for one that holds no page.
	originals map[string]*cif.Capture
	bodies    map[string][]byte // by their digests
	keptBytes int64
}

// next reads one record, and returns nil if it holds no page.
func (r *reader) next() (*cif.Capture, error) {
	record, err := readRecord(r.in)
	if err != nil {
		return nil, err
	}
	page, problem := r.capture(record)
	if err := record.finish(); err != nil {
		return nil, err
	}
	if problem != nil {
		return nil, fmt.Errorf("%w %.200q: %w", ErrSkipped, record.field(fieldTargetURI), problem)
	}
	if r.keptBytes > maxKeptBytes {
		return nil, fmt.Errorf("%w: the file's pages have more than %d bytes; split it", cif.ErrLimit, int64(maxKeptBytes))
	}
	return page, nil
}

func (r *reader) capture(record *inputRecord) (*cif.Capture, error) {
	uri := record.field(fieldTargetURI)
	scheme, _, _ := strings.Cut(strings.ToLower(uri), ":")
	if scheme != "http" && scheme != "https" {
		return nil, nil
	}
	var page *cif.Capture
	var err error
	switch strings.ToLower(record.field(fieldType)) {
	case typeResponse:
		page, err = r.readResponse(record)
	case typeResource:
		page, err = readResource(record)
	case typeRevisit:
		page, err = r.readRevisit(record)
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if page != nil {
		page.URL = uri
		page.Time, err = time.Parse(time.RFC3339Nano, record.field(fieldDate))
		if err != nil {
			return nil, err
		}
	}
	r.remember(record, page)
	return page, nil
}

// remember keeps a record for later revisits, with one copy of each body.
func (r *reader) remember(record *inputRecord, page *cif.Capture) {
	uri := record.field(fieldTargetURI)
	r.originals[record.field(fieldID)] = page
	r.originals[uri+" "+record.field(fieldDate)] = page
	r.originals[record.field(fieldPayloadDigest)] = page
	r.originals[uri] = page
	delete(r.originals, "") // a field was missing
	if page == nil {
		return
	}
	sum := digest(page.Body)
	if _, isKept := r.bodies[sum]; !isKept {
		r.bodies[sum] = page.Body
		r.keptBytes += int64(len(page.Body))
	}
	page.Body = r.bodies[sum]
}

// readResponse returns the page in a response. For a 304, that is the last
// capture of the same URL.
func (r *reader) readResponse(record *inputRecord) (*cif.Capture, error) {
	resp, err := readHTTP(record)
	if err != nil {
		return nil, err
	}
	if !resp.mayBePage() {
		return nil, nil
	}
	if resp.status != http.StatusNotModified {
		return readPayload(record, resp)
	}
	last := r.originals[record.field(fieldTargetURI)]
	if last == nil {
		return nil, nil
	}
	return new(*last), nil
}

// readRevisit returns the page that a revisit refers to, with the status that the
// revisit got, if it has kept that.
func (r *reader) readRevisit(record *inputRecord) (*cif.Capture, error) {
	original, isKnown := r.original(record)
	resp, err := readHTTP(record)
	hasHeader := err == nil
	if hasHeader && !resp.mayBePage() {
		return nil, nil
	}
	if !isKnown {
		return nil, errors.New("it revisits a record that is not earlier in this file")
	}
	if original == nil {
		return nil, nil
	}
	page := *original
	if hasHeader && resp.status != http.StatusNotModified {
		page.Status = resp.status
	}
	return &page, nil
}

// original finds the record that a revisit refers to.
func (r *reader) original(revisit *inputRecord) (page *cif.Capture, isKnown bool) {
	names := []string{
		revisit.field(fieldRefersTo),
		revisit.field(fieldRefersToURI) + " " + revisit.field(fieldRefersToDate),
		revisit.field(fieldPayloadDigest),
	}
	namesNoRecord := strings.TrimSpace(strings.Join(names, "")) == ""
	if namesNoRecord && strings.HasSuffix(revisit.field(fieldProfile), "server-not-modified") {
		names = []string{revisit.field(fieldTargetURI)} // the last capture of the same URL
	}
	for _, name := range names {
		if page, isKnown := r.originals[name]; isKnown {
			return page, true
		}
	}
	return nil, false
}
