package warc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/textproto"
	"regexp"
	"strconv"
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/contentcoding"
	"github.com/cif/cif/internal/read"
)

// maxBodyBytes is the default of Limits.MaxBodyBytes.
const maxBodyBytes = 32 << 20

var errTooLarge = fmt.Errorf("it has more than %d bytes", maxBodyBytes)

// A response is the HTTP message in a record. Package net/http would refuse many:
// crawlers write "HTTP/2 200", and keep headers that no longer fit the body.
type response struct {
	status int
	header http.Header
	body   io.Reader
}

func readHTTP(record *inputRecord) (response, error) {
	in := textproto.NewReader(bufio.NewReader(io.LimitReader(record.block, maxHeaderBytes+maxBodyBytes)))
	for {
		line, err := in.ReadLine()
		if err != nil {
			return response{}, fmt.Errorf("it has no HTTP status: %w", err)
		}
		var version string
		var status int
		if _, err := fmt.Sscanf(line, "%s %d", &version, &status); err != nil {
			return response{}, errors.New("it has no HTTP status")
		}
		header, err := in.ReadMIMEHeader()
		if err != nil && !errors.Is(err, io.EOF) {
			return response{}, err
		}
		isInterim := status < http.StatusOK
		if !isInterim {
			return response{status, http.Header(header), in.R}, nil
		}
	}
}

// mayBePage is false if the header alone rules that out.
func (resp response) mayBePage() bool {
	if resp.status == http.StatusNotModified {
		return true
	}
	isRedirect := http.StatusMultipleChoices <= resp.status && resp.status < http.StatusBadRequest
	isPart := resp.status == http.StatusPartialContent
	return !isAsset(resp.header.Get("Content-Type")) && !isRedirect && !isPart
}

// isAsset reports whether a content type is that of something which a page loads.
func isAsset(contentType string) bool {
	kind, subtype, _ := strings.Cut(read.MediaType(contentType), "/")
	switch kind {
	case "image", "audio", "video", "font":
		return true
	}
	return subtype == "css" || strings.HasSuffix(subtype, "script")
}

// isDownload reports whether a body is neither text nor PDF, and does not claim to be.
func isDownload(body []byte, contentType string) bool {
	kind, subtype, _ := strings.Cut(read.MediaType(contentType), "/")
	if kind == "text" || subtype == "pdf" || strings.HasSuffix(subtype, "json") || strings.HasSuffix(subtype, "xml") {
		return false
	}
	return read.Sniff(&read.Source{Body: body, ContentType: contentType}).Format == read.Binary
}

// readResource returns the page in a record that has no HTTP header.
func readResource(record *inputRecord) (*cif.Capture, error) {
	header := http.Header{"Content-Type": {record.header.Get(fieldContentType)}}
	resp := response{http.StatusOK, header, record.block}
	if !resp.mayBePage() {
		return nil, nil
	}
	return readPayload(record, resp)
}

// readPayload returns the page in a response, or nil if the body is none.
func readPayload(record *inputRecord, resp response) (*cif.Capture, error) {
	if record.field(fieldTruncated) != "" || record.field(fieldSegment) != "" {
		return nil, errors.New("it holds only a part of the page")
	}
	if record.block.N > maxBodyBytes {
		return nil, errTooLarge
	}
	sent, err := resp.unchunked()
	if err != nil {
		return nil, err
	}
	body, err := decode(sent, strings.Join(resp.header.Values("Content-Encoding"), ","))
	if err != nil {
		return nil, err
	}
	contentType := resp.header.Get("Content-Type")
	if text, textType := contentcoding.OpenFile(body, contentType); text != nil {
		contentType = textType
		body, err = readBounded(text)
		if err != nil {
			return nil, err
		}
	}
	if isDownload(body, contentType) {
		return nil, nil
	}
	return &cif.Capture{
		Body:        body,
		ContentType: contentType,
		Status:      resp.status,
		Rendered:    record.field(fieldRendered) == "true",
		Validators:  cif.Validators{ETag: resp.header.Get("ETag"), LastModified: resp.header.Get("Last-Modified")},
	}, nil
}

// decode undoes a Content-Encoding.
func decode(encoded []byte, contentEncoding string) ([]byte, error) {
	content, err := contentcoding.NewReader(bytes.NewReader(encoded), contentEncoding)
	if err != nil {
		return nil, err
	}
	return readBounded(content)
}

func readBounded(content io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(content, maxBodyBytes+1))
	if len(body) > maxBodyBytes {
		return nil, errTooLarge
	}
	return body, err
}

// chunkStart matches the size of a first chunk. Some crawlers join the chunks of a
// body, and keep its Transfer-Encoding.
var chunkStart = regexp.MustCompile(`\A[0-9a-fA-F]+[ \t]*(;[^\n]*)?\r\n`)

// unchunked returns the whole body without its Transfer-Encoding.
func (resp response) unchunked() ([]byte, error) {
	body, err := io.ReadAll(resp.body)
	if err != nil {
		return nil, err
	}
	isChunked := strings.EqualFold(resp.header.Get("Transfer-Encoding"), "chunked")
	if isChunked && chunkStart.Match(body) {
		return io.ReadAll(httputil.NewChunkedReader(bytes.NewReader(body)))
	}
	declared, _ := strconv.Atoi(resp.header.Get("Content-Length")) // zero if there is none
	if !isChunked && len(body) < declared {
		return nil, fmt.Errorf("it holds %d of the page's %d bytes", len(body), declared)
	}
	return body, nil
}
