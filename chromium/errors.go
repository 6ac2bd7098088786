package chromium

import (
	"regexp"

	"github.com/cif/cif/internal/redact"
)

// urlInText ends at a quote or a bracket that closes around the URL.
var urlInText = regexp.MustCompile(`//\S*[^\s"):]`)

// A redactedError has no credentials in its URLs, which may come from the
// request or from an exception in the page.
type redactedError struct{ err error }

func (e redactedError) Error() string {
	return urlInText.ReplaceAllStringFunc(e.err.Error(), redact.URL)
}

func (e redactedError) Unwrap() error { return e.err }
