// Package crawl holds the rules for addresses that cif finds by itself.
package crawl

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// ErrLeavesSite is the error for an answer that a redirect has fetched from elsewhere.
var ErrLeavesSite = errors.New("a redirect leaves the site")

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func port(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }

// SameSite reports whether u has the scheme, host and port of home, or is the usual
// move from there to HTTPS. A subdomain is another site.
func SameSite(home, u *url.URL) bool {
	if !strings.EqualFold(home.Hostname(), u.Hostname()) {
		return false
	}
	if home.Scheme == u.Scheme {
		return port(home) == port(u)
	}
	return home.Scheme+port(home) == "http80" && u.Scheme+port(u) == "https443"
}

// CheckAnswer refuses the address that answered a request if it is of another site.
// An empty one stands for the address that was asked.
func CheckAnswer(asked, answered string) error {
	home, errHome := url.Parse(asked)
	u, err := url.Parse(cmp.Or(answered, asked))
	if errHome != nil || err != nil {
		return errors.New("the URL is invalid") // their errors quote it
	}
	if !SameSite(home, u) {
		return fmt.Errorf("%w, for %s://%s", ErrLeavesSite, u.Scheme, u.Host)
	}
	return nil
}

// Bare returns a copy of u without its user, password and fragment.
func Bare(u *url.URL) *url.URL {
	bare := *u
	bare.User, bare.Fragment, bare.RawFragment = nil, "", ""
	bare.Host = strings.ToLower(u.Host)
	bare.Path = cmp.Or(u.Path, "/")
	return &bare
}

// WithUser returns u with the user and password of home, which must be of its site.
func WithUser(home, u *url.URL) string {
	whole := *u
	whole.User = home.User
	return whole.String()
}

// RobotsURL returns the address of a site's robots.txt.
func RobotsURL(home *url.URL) *url.URL {
	return &url.URL{Scheme: home.Scheme, Host: home.Host, Path: "/robots.txt"}
}

// Succeeded reports whether a capture's status says that its body is what was asked for.
func Succeeded(status int) bool { return status == 0 || status >= 200 && status < 300 }

// RobotsText returns the rules in an answer for robots.txt. As in RFC 9309, a missing
// file has none, and one that the server fails to give allows nothing.
func RobotsText(status int, body []byte) ([]byte, error) {
	const firstRefusal, timeout, tooManyRequests, firstFailure = 400, 408, 429, 500
	switch {
	case Succeeded(status):
		return body, nil
	case status < firstRefusal, status == timeout, status == tooManyRequests, status >= firstFailure:
		return nil, fmt.Errorf("status %d", status)
	}
	return nil, nil
}
