package contentcoding

import (
	"bufio"
	"bytes"
	"io"
	"mime"
	"net/http"
	"strings"
)

// sniffBytes is as much as [http.DetectContentType] looks at.
const sniffBytes = 512

// OpenFile returns the text in a gzip file and the content type that holds for that
// text, or nil for any other body. The text has no bound.
func OpenFile(body []byte, contentType string) (text io.Reader, textType string) {
	file, err := NewGzipReader(bufio.NewReader(bytes.NewReader(body)))
	if err != nil {
		return nil, ""
	}
	content := bufio.NewReader(file)
	start, _ := content.Peek(sniffBytes)
	if !strings.HasPrefix(http.DetectContentType(start), "text/") {
		return nil, ""
	}
	declared, _, _ := mime.ParseMediaType(contentType)
	namesTheText := strings.HasPrefix(declared, "text/") || strings.HasSuffix(declared, "xml") || strings.HasSuffix(declared, "json")
	if !namesTheText {
		return content, "" // the detector tells the format from the text
	}
	return content, contentType
}
