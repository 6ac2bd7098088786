package monitor

import (
	"regexp"
	"strings"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/redact"
)

// Hide redacts a message, such as an error's.
func (s Secrets) Hide(message string) string { return redact.Text(s.inMessages.hide(message)) }

// HideInPageText redacts texts of the page in place.
func (s Secrets) HideInPageText(texts ...*string) {
	for _, text := range texts {
		if s.inAddresses.hide(*text) != *text {
			*text = addressInText.ReplaceAllStringFunc(s.inPageText.hide(*text), s.inAddresses.hide)
		}
	}
}

// HideInCapture redacts the final URL before the page's links are resolved against
// it. They then stay the same when the secret is replaced.
func (s Secrets) HideInCapture(c detect.Capture) detect.Capture {
	c.Validators = s.hideInValidators(c.Validators)
	path, query, hasQuery := strings.Cut(c.URL, "?")
	c.URL = s.inAddresses.hide(path)
	if hasQuery {
		c.URL += "?" + s.inMessages.hide(query)
	}
	c.URL = redact.URL(c.URL)
	return c
}

// hideInValidators drops validators that hold a secret, since they would be stored.
// Those of the target's own URL can do without it.
func (s Secrets) hideInValidators(v detect.Validators) detect.Validators {
	if v.URL == s.resource && s.Hide(v.URL) != v.URL {
		v.URL = ""
	}
	if page := v.ETag + " " + v.URL; s.Hide(page) != page {
		return detect.Validators{}
	}
	return v
}

// hideInState redacts the links that a state keeps for its reports. Records are
// matched by hashes, which stay, so no verdict depends on it.
func (s Secrets) hideInState(state detect.State) detect.State {
	if state.Known != nil {
		state.Known = state.Known.WithAddresses(s.inAddresses.hide)
	}
	return state
}

// HideInError redacts the message of an error.
func (s Secrets) HideInError(err error) error {
	if err == nil {
		return nil
	}
	message := s.Hide(err.Error())
	if message == err.Error() {
		return err
	}
	return &redactedError{message, err}
}

// addressInText matches a word with a slash.
var addressInText = regexp.MustCompile(`\S*/\S*`)

// A redactedError keeps its cause for [errors.Is] and [errors.As].
type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.cause }

// HideInAddress redacts a link.
func (s Secrets) HideInAddress(link string) string { return s.inAddresses.hide(link) }
