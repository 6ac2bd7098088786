package httpfetch

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/contentcoding"
)

// readBody returns the decoded body, of at most limit bytes, and its type.
func readBody(resp *http.Response, limit int) (body []byte, contentType string, err error) {
	encoding := strings.Join(resp.Header.Values("Content-Encoding"), ",")
	content, err := contentcoding.NewReader(resp.Body, encoding)
	if err != nil {
		return nil, "", fmt.Errorf("reading the body: %w", err)
	}
	body, err = readAtMost(content, limit)
	if err != nil {
		return nil, "", err
	}
	return unpackFile(body, resp.Header.Get("Content-Type"), limit)
}

// unpackFile returns the text in a gzip file, and any other body as it is.
func unpackFile(body []byte, contentType string, limit int) ([]byte, string, error) {
	content, textType := contentcoding.OpenFile(body, contentType)
	if content == nil {
		return body, contentType, nil
	}
	text, err := readAtMost(content, limit)
	return text, textType, err
}

func readAtMost(r io.Reader, limit int) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(body) > limit {
		return nil, fmt.Errorf("%w: MaxBodyBytes is %d", cif.ErrLimit, limit)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the body: %w", err)
	}
	return body, nil
}
