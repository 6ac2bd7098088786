package read

import (
	"unicode/utf8"
	"unsafe"

	"golang.org/x/net/html/charset"
)

// Decode returns markup or plain text as UTF-8, by the rules of browsers. The
// text may share the memory of body.
func Decode(body []byte, contentType string) (string, error) {
	encoding, name, _ := charset.DetermineEncoding(body, contentType)
	if name != "utf-8" || !utf8.Valid(body) {
		var err error
		body, err = encoding.NewDecoder().Bytes(body)
		if err != nil {
			return "", err
		}
	}
	return unsafe.String(unsafe.SliceData(body), len(body)), nil
}
