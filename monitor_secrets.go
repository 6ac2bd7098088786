package cif

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/cif/cif/internal/redact"
)

// The adapters quote nothing of an Access, but a server may: it can redirect to a
// URL with the key in it, and that URL then stands in an error or with the
// validators. A caller's own Fetcher may quote anything. So a Monitor takes the
// values of an Access out of all that it gets back, but for the page itself.

const (
	// leastSecretBytes spares values such as "1" and "de", which any message may hold.
	leastSecretBytes = 6
	hiddenSecret     = "REDACTED"
)

// shownURL is the target's URL without its credentials.
func (t *Target) shownURL() string { return redact.URL(t.URL) }

// shownKey is the target's key without credentials. Only the Store gets the key itself.
func (t *Target) shownKey() string { return redact.URL(t.key()) }

// secrets are the values of a target's Access, the longest first.
type secrets []string

// secretsOf leaves out what the target's URL shows anyway, as an Origin header does.
func secretsOf(t Target) secrets {
	if t.Access == nil {
		return nil
	}
	var all secrets
	for _, value := range accessValues(t.Access) {
		if len(value) >= leastSecretBytes && !strings.Contains(t.URL, value) {
			all = append(all, value, url.QueryEscape(value), url.PathEscape(value))
		}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return all
}

// publicHeaders say what kind of answer is wanted, and not who asks.
var publicHeaders = []string{"accept", "accept-encoding", "accept-language", "content-type", "user-agent"}

// accessValues returns each value whole, and the parts that may be repeated alone.
func accessValues(a *Access) []string {
	values := append(bodyValues(a.Body), a.Body, a.Proxy)
	for name, value := range a.Headers {
		if !slices.Contains(publicHeaders, strings.ToLower(name)) {
			values = append(values, value)
			values = append(values, headerValues(value)...)
		}
	}
	for _, value := range a.Cookies {
		values = append(values, value)
	}
	for _, step := range a.Steps {
		values = append(values, step.Value)
	}
	if proxy, err := url.Parse(a.Proxy); err == nil {
		password, _ := proxy.User.Password()
		values = append(values, proxy.User.Username(), password)
	}
	return values
}

// headerValues returns the token of "Bearer TOKEN", and the values of "a=1; b=2".
func headerValues(header string) (values []string) {
	for part := range strings.SplitSeq(header, ";") {
		part = strings.TrimSpace(part)
		_, afterScheme, _ := strings.Cut(part, " ")
		_, afterName, _ := strings.Cut(part, "=")
		values = append(values, afterScheme, afterName)
	}
	return values
}

// bodyValues returns the strings of a JSON body, or the values of a form.
func bodyValues(body string) (values []string) {
	var decoded any
	if json.Unmarshal([]byte(body), &decoded) == nil {
		return appendStrings(nil, decoded)
	}
	form, _ := url.ParseQuery(body) // with the fields that are well formed
	for _, field := range form {
		values = append(values, field...)
	}
	return values
}

// appendStrings appends the strings in decoded JSON, without the names of members.
func appendStrings(values []string, decoded any) []string {
	switch decoded := decoded.(type) {
	case string:
		values = append(values, decoded)
	case []any:
		for _, element := range decoded {
			values = appendStrings(values, element)
		}
	case map[string]any:
		for _, member := range decoded {
			values = appendStrings(values, member)
		}
	}
	return values
}

func (s secrets) hide(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, hiddenSecret)
	}
	return text
}

// hideInCapture drops validators that hold a secret, since they would be stored.
// Of the final URL it changes only the query: the page's links need its path.
func (s secrets) hideInCapture(c Capture) Capture {
	stored := c.Validators.ETag + " " + c.Validators.URL
	if s.hide(stored) != stored {
		c.Validators = Validators{}
	}
	if path, query, hasQuery := strings.Cut(c.URL, "?"); hasQuery {
		c.URL = path + "?" + s.hide(query)
	}
	return c
}

// hideInResult takes the secrets out of a result's links and messages.
func (s secrets) hideInResult(r *Result) {
	r.Detail = s.hide(r.Detail)
	r.MonitorID = redact.URL(r.MonitorID)
}

func (s secrets) hideInError(err error) error {
	if err == nil {
		return nil
	}
	message := s.hide(err.Error())
	if message == err.Error() {
		return err
	}
	return &redactedError{message, err}
}

// A redactedError keeps its cause for [errors.Is] and [errors.As].
type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.cause }
