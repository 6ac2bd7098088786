package site

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/cif/cif/internal/fail"
)

// maxSitemapBytes is the protocol's bound on an unpacked sitemap.
const maxSitemapBytes = 50 << 20

var errNoSitemap = errors.New("it is no sitemap")

// A sitemap lists pages, or as an index other sitemaps.
type sitemap struct {
	XMLName  xml.Name
	Pages    []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

// parseSitemap reads XML, or text with a URL on each line. A file that is cut short is
// an error, as far as its format can tell.
func parseSitemap(body []byte) (s sitemap, err error) {
	if body, err = unpack(body); err != nil {
		return s, err
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if !bytes.HasPrefix(body, []byte("<")) {
		return parseLines(string(body))
	}
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict = false // many have a bare & in a query
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&s); err != nil {
		return s, fmt.Errorf("%w: %w", errNoSitemap, err)
	}
	if s.XMLName.Local != "urlset" && s.XMLName.Local != "sitemapindex" {
		return s, errNoSitemap
	}
	for _, entries := range [][]string{s.Pages, s.Sitemaps} {
		for i := range entries {
			entries[i] = strings.TrimSpace(entries[i])
		}
	}
	return s, nil
}

func parseLines(text string) (s sitemap, err error) {
	for line := range strings.FieldsSeq(text) {
		if !strings.HasPrefix(line, "http://") && !strings.HasPrefix(line, "https://") {
			return s, errNoSitemap
		}
		s.Pages = append(s.Pages, line)
	}
	if len(s.Pages) == 0 {
		return s, errNoSitemap
	}
	return s, nil
}

// unpack undoes gzip, if the Fetcher has not.
func unpack(body []byte) ([]byte, error) {
	if bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		content, err := gzip.NewReader(bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		if body, err = io.ReadAll(io.LimitReader(content, maxSitemapBytes+1)); err != nil {
			return nil, err
		}
	}
	if len(body) > maxSitemapBytes {
		return nil, fail.Limit("the size of a sitemap", maxSitemapBytes)
	}
	return body, nil
}
