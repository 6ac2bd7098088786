// Package contentcoding undoes the Content-Encoding of an HTTP body.
package contentcoding

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// Accept is the Accept-Encoding header that offers what this package reads.
const Accept = "gzip, deflate, br, zstd"

const (
	// maxCodings bounds the decoders that one response can make us build. A proxy
	// sometimes compresses a second time.
	maxCodings = 3
	// maxZstdWindow bounds the memory that a frame can claim. RFC 9659 allows 8 MiB
	// on the web, and some servers go beyond it.
	maxZstdWindow = 32 << 20
)

// NewReader returns the content of a body that has the given Content-Encoding.
// The content has no bound, so the caller must limit what it reads. The reader
// holds nothing that needs closing.
func NewReader(body io.Reader, contentEncoding string) (io.Reader, error) {
	codings := strings.Split(contentEncoding, ",")
	if len(codings) > maxCodings {
		return nil, fmt.Errorf("more than %d encodings", maxCodings)
	}
	for _, coding := range slices.Backward(codings) {
		decode := decoders[strings.ToLower(strings.TrimSpace(coding))]
		if decode == nil {
			continue
		}
		encoded := bufio.NewReader(body)
		_, err := encoded.Peek(1)
		if errors.Is(err, io.EOF) {
			return encoded, nil // a 304 names the encoding of a body that it does not have
		}
		if err != nil {
			return nil, err
		}
		body, err = decode(encoded)
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}

// decoders holds the content codings by name. Any other name is passed over, as
// servers put "identity", "none" and even a charset in that header.
var decoders = map[string]func(*bufio.Reader) (io.Reader, error){
	"gzip":    NewGzipReader,
	"x-gzip":  NewGzipReader,
	"deflate": decodeDeflate,
	"br":      decodeBrotli,
	"zstd":    decodeZstd,
}

// decodeDeflate reads the zlib format that the standard names, and the bare
// stream that some servers send in its place.
func decodeDeflate(r *bufio.Reader) (io.Reader, error) {
	const zlibHeaderBytes = 2
	start, _ := r.Peek(zlibHeaderBytes)
	_, err := zlib.NewReader(bytes.NewReader(start))
	if err != nil {
		return flate.NewReader(r), nil
	}
	return zlib.NewReader(r)
}

func decodeBrotli(r *bufio.Reader) (io.Reader, error) { //nolint:unparam // it is a row of decoders
	return brotli.NewReader(r), nil
}

// decodeZstd decodes on the caller's goroutine, and so starts none to be stopped.
func decodeZstd(r *bufio.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}
