// Package access checks a request and its [cif.Access] for both adapters, and
// says which URLs may be sent its secrets. No error quotes the URL or a value of
// the Access.
package access

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/netguard"
)

// A Plan is a checked request, with its defaults filled in.
type Plan struct {
	URL    *url.URL
	Method string
	Body   string
	// BodyType is the Content-Type that goes with the first request's body.
	BodyType string
	// Header and Cookies are for the URLs that IsHome accepts. Header has no Cookie.
	Header  http.Header
	Cookies []Cookie
	// Proxy is nil if the request names none.
	Proxy *url.URL

	UserAgent string
	// Locale is a canonical language tag, or empty.
	Locale string
	Steps  []cif.Step
}

// A Cookie is sent as it is. Unlike an [http.Cookie], it keeps the quotes that
// sites put in their values.
type Cookie struct{ Name, Value string }

// Parse checks a request. It leaves the steps to the adapter that takes them.
func Parse(r cif.Request) (*Plan, error) {
	address, err := netguard.ParseURL(r.URL)
	if err != nil {
		return nil, err
	}
	a := cmp.Or(r.Access, &cif.Access{})
	p := &Plan{URL: address, Body: a.Body, UserAgent: a.UserAgent, Steps: a.Steps}
	err = errors.Join(p.setHeaders(a), p.setMethod(a), p.setCookies(a), p.setProxy(a), p.setLocale(a))
	if err != nil {
		return nil, fmt.Errorf("invalid Access: %w", err)
	}
	return p, nil
}

func (p *Plan) setHeaders(a *cif.Access) error {
	p.Header = http.Header{}
	for _, name := range slices.Sorted(maps.Keys(a.Headers)) {
		if !httpguts.ValidHeaderFieldName(name) {
			return errors.New("a header's name has a space, a colon or another character that HTTP forbids")
		}
		if !httpguts.ValidHeaderFieldValue(a.Headers[name]) {
			return fmt.Errorf("the header %s has a line end or a control character", name)
		}
		p.Header.Add(name, a.Headers[name])
	}
	if !httpguts.ValidHeaderFieldValue(a.UserAgent) {
		return errors.New("the user agent has a line end or a control character")
	}
	return nil
}

func (p *Plan) setMethod(a *cif.Access) error {
	p.Method = http.MethodGet
	if a.Body != "" {
		p.Method = http.MethodPost
		p.BodyType = cmp.Or(p.Header.Get("Content-Type"), bodyType(a.Body))
		p.Header.Del("Content-Type")
	}
	p.Method = cmp.Or(strings.ToUpper(a.Method), p.Method)
	if !httpguts.ValidHeaderFieldName(p.Method) { // both are tokens
		return errors.New("the method is not one word")
	}
	return nil
}

func bodyType(body string) string {
	body = strings.TrimSpace(body)
	isContainer := strings.HasPrefix(body, "{") || strings.HasPrefix(body, "[")
	if isContainer && json.Valid([]byte(body)) {
		return "application/json"
	}
	return "application/x-www-form-urlencoded"
}

// setCookies joins Access.Cookies with those of a Cookie header, which is how
// they come when copied from a browser.
func (p *Plan) setCookies(a *cif.Access) error {
	values := map[string]string{}
	for _, cookie := range SplitCookies(p.Header) {
		values[cookie.Name] = cookie.Value
	}
	p.Header.Del("Cookie")
	maps.Copy(values, a.Cookies)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		badName := name == "" || strings.ContainsAny(name, "=; ")
		badValue := strings.Contains(values[name], ";")
		if badName || badValue || !httpguts.ValidHeaderFieldValue(name+values[name]) {
			return errors.New("a cookie has no name, a space or = in its name, a semicolon or a control character")
		}
		p.Cookies = append(p.Cookies, Cookie{name, values[name]})
	}
	return nil
}

// SplitCookies returns the cookies of a request's header, in order.
func SplitCookies(header http.Header) []Cookie {
	var cookies []Cookie
	for _, line := range header.Values("Cookie") {
		for pair := range strings.SplitSeq(line, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			if name != "" {
				cookies = append(cookies, Cookie{name, value})
			}
		}
	}
	return cookies
}

func (p *Plan) setProxy(a *cif.Access) (err error) {
	if a.Proxy != "" {
		p.Proxy, err = netguard.ParseProxy(a.Proxy)
	}
	return err
}

func (p *Plan) setLocale(a *cif.Access) error {
	if a.Locale == "" {
		return nil
	}
	tag, err := language.Raw.Parse(a.Locale)
	if err != nil {
		return errors.New("the locale is no language tag such as de-DE")
	}
	p.Locale = tag.String()
	return nil
}

// idempotentMethods are those of RFC 9110, section 9.2.2.
var idempotentMethods = []string{http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, http.MethodPut, http.MethodDelete}

// IsIdempotent reports whether sending the request twice does no more than
// sending it once.
func (p *Plan) IsIdempotent() bool { return slices.Contains(idempotentMethods, p.Method) }

// IsHome reports whether a URL may be sent the plan's body, headers and cookies:
// it has the scheme, host and port of the page, or is the usual move from there
// to HTTPS. A subdomain is another host.
func (p *Plan) IsHome(u *url.URL) bool {
	if u.Scheme == p.URL.Scheme {
		return netguard.HostPort(u) == netguard.HostPort(p.URL)
	}
	secure := p.SecureURL()
	return secure != nil && u.Scheme == secure.Scheme && netguard.HostPort(u) == netguard.HostPort(secure)
}

// SecureURL returns the HTTPS site of a page on port 80, and nil for any other.
func (p *Plan) SecureURL() *url.URL {
	host, onPort80 := strings.CutSuffix(netguard.HostPort(p.URL), ":80")
	if p.URL.Scheme != "http" || !onPort80 {
		return nil
	}
	return &url.URL{Scheme: "https", Host: host}
}

// ErrBodyLeaves is the error for a redirect with status 307 or 308 to another
// host. Following it without the body would give some other page.
var ErrBodyLeaves = errors.New("a redirect would send the request's body to another host; use the URL that it leads to")
