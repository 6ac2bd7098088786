package warc

import (
	"bufio"
	"crypto/rand"
	"crypto/sha1"
	"encoding/base32"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"
	"time"
)

// Records are framed here, and not by github.com/nlnwa/gowarc. Its v3.1.0 loses a
// URI in angle brackets, as wget writes it, and has no limit on a header or a block.
// Its reader and its builder both switch on the random pool of package uuid, for the
// whole program and without a lock.

// The fields of a record's header. Those that start with "Cif" are our own.
const (
	fieldType          = "WARC-Type"
	fieldID            = "WARC-Record-ID"
	fieldDate          = "WARC-Date"
	fieldTargetURI     = "WARC-Target-URI"
	fieldConcurrentTo  = "WARC-Concurrent-To"
	fieldBlockDigest   = "WARC-Block-Digest"
	fieldPayloadDigest = "WARC-Payload-Digest"
	fieldRefersTo      = "WARC-Refers-To"
	fieldRefersToURI   = "WARC-Refers-To-Target-URI"
	fieldRefersToDate  = "WARC-Refers-To-Date"
	fieldProfile       = "WARC-Profile"
	fieldTruncated     = "WARC-Truncated"
	fieldSegment       = "WARC-Segment-Number"
	fieldContentType   = "Content-Type"
	fieldContentLength = "Content-Length"
	fieldCheckID       = "Cif-Check-ID"
	fieldRendered      = "Cif-Rendered"
)

// The types of record that this package knows.
const (
	typeInfo     = "warcinfo"
	typeResponse = "response"
	typeResource = "resource"
	typeRevisit  = "revisit"
)

// An outputRecord is a record that is being put together.
type outputRecord struct {
	id            string
	header, block []byte
}

func newRecord(recordType string, at time.Time, contentType string, block []byte) *outputRecord {
	r := &outputRecord{id: newID(), block: block}
	r.set(fieldType, recordType)
	r.set(fieldID, r.id)
	r.set(fieldDate, at.UTC().Format(time.RFC3339Nano))
	r.set(fieldContentType, contentType)
	r.set(fieldContentLength, strconv.Itoa(len(block)))
	r.set(fieldBlockDigest, digest(block))
	return r
}

func (r *outputRecord) set(name, value string) { r.header = appendField(r.header, name, value) }

func (r *outputRecord) bytes() []byte {
	return fmt.Appendf(nil, "WARC/1.1\r\n%s\r\n%s\r\n\r\n", r.header, r.block)
}

// appendField adds a field on one line, unless its value is empty.
func appendField(header []byte, name, value string) []byte {
	if value == "" {
		return header
	}
	return fmt.Appendf(header, "%s: %s\r\n", name, strings.Join(strings.Fields(value), " "))
}

// newID returns a random UUID, as RFC 9562 defines version 4.
func newID() string {
	var id [16]byte
	rand.Read(id[:])
	id[6] = id[6]&0x0f | 0x40
	id[8] = id[8]&0x3f | 0x80
	return fmt.Sprintf("<urn:uuid:%x-%x-%x-%x-%x>", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// digest is SHA-1 in base 32, by which archives index their payloads.
func digest(data []byte) string {
	sum := sha1.Sum(data)
	return "sha1:" + base32.StdEncoding.EncodeToString(sum[:])
}

// An inputRecord is a record whose block has yet to be read.
type inputRecord struct {
	header textproto.MIMEHeader
	block  *io.LimitedReader
}

// field returns a value without the angle brackets that WARC 1.0 puts around URIs.
func (r *inputRecord) field(name string) string { return strings.Trim(r.header.Get(name), "<>") }

// maxHeaderBytes bounds a record's header. Real ones have about 500 bytes.
const maxHeaderBytes = 1 << 20

var errNoRecord = errors.New("no WARC record starts here")

// readRecord reads the header of the next record. It returns io.EOF if there is none.
func readRecord(in *bufio.Reader) (*inputRecord, error) {
	lines, err := readHeaderLines(in)
	if err != nil {
		return nil, err
	}
	_, fields, _ := strings.Cut(lines, "\n")
	header, err := textproto.NewReader(bufio.NewReader(strings.NewReader(fields))).ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	length, err := strconv.ParseInt(header.Get(fieldContentLength), 10, 64)
	if err != nil || length < 0 {
		return nil, errors.New("it has no valid Content-Length")
	}
	return &inputRecord{header, &io.LimitedReader{R: in, N: length}}, nil
}

// readHeaderLines returns the lines from the next version line to a blank one.
func readHeaderLines(in *bufio.Reader) (string, error) {
	var header strings.Builder
	for header.Len() <= maxHeaderBytes {
		piece, err := in.ReadSlice('\n')
		startsLine := header.Len() == 0 || strings.HasSuffix(header.String(), "\n")
		isBlank := startsLine && strings.TrimSpace(string(piece)) == ""
		if header.Len() == 0 && isBlank {
			if err != nil {
				return "", err
			}
			continue
		}
		header.Write(piece)
		switch {
		case !strings.HasPrefix(header.String(), "WARC/"):
			return "", errNoRecord
		case errors.Is(err, io.EOF):
			return "", io.ErrUnexpectedEOF
		case errors.Is(err, bufio.ErrBufferFull): // a long line goes on
		case err != nil:
			return "", err
		case isBlank:
			return header.String(), nil
		}
	}
	return "", fmt.Errorf("its header is longer than %d bytes", maxHeaderBytes)
}

// finish reads what is left of the record's block.
func (r *inputRecord) finish() error {
	_, err := io.Copy(io.Discard, r.block)
	if err == nil && r.block.N > 0 {
		return io.ErrUnexpectedEOF
	}
	return err
}
