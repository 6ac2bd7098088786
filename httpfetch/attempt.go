package httpfetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/access"
	"github.com/cif/cif/internal/contentcoding"
	"github.com/cif/cif/internal/crawl"
	"github.com/cif/cif/internal/netguard"
	"github.com/cif/cif/internal/retryafter"
)

const (
	defaultUserAgent = "Mozilla/5.0 (compatible; cif)"
	// accept names HTML for the servers that insist on it, and JSON beside it so
	// that an API does not answer with a page for people.
	accept = "text/html, application/json, */*"
)

// publicHeaders are those of Options.Header that any host may see.
var publicHeaders = []string{"User-Agent", "Accept", "Accept-Language", "Cache-Control"}

// An attempt is one request and its redirects. It is the transport of its own
// client, so it sets the headers of each hop, and the client has none to copy to
// the next.
type attempt struct {
	fetcher    *Fetcher
	plan       *access.Plan
	validators cif.Validators
	confined   bool
	next       http.RoundTripper

	jar jar
	// renewed holds the names of the cookies that the page's host has set.
	renewed map[string]bool
	// last is the latest hop, as it was sent.
	last *http.Request
}

// A response is a capture, and how long its server asks to be left alone.
type response struct {
	capture    cif.Capture
	retryAfter time.Duration
}

func newAttempt(f *Fetcher, plan *access.Plan, validators cif.Validators) *attempt {
	return &attempt{fetcher: f, plan: plan, validators: validators, jar: newJar(), renewed: map[string]bool{}}
}

func (a *attempt) run(ctx context.Context, base *http.Client) (response, error) {
	ctx, cancel := context.WithTimeout(ctx, a.fetcher.opts.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, a.plan.Method, a.plan.URL.String(), strings.NewReader(a.plan.Body))
	if err != nil {
		return response{}, err
	}
	client := *base
	a.next = client.Transport
	client.Transport = a
	resp, err := client.Do(req)
	if err != nil {
		return response{}, err
	}
	defer resp.Body.Close()
	return a.read(resp)
}

// RoundTrip sends one hop.
func (a *attempt) RoundTrip(req *http.Request) (*http.Response, error) {
	isHome := a.plan.IsHome(req.URL)
	if a.confined && !isHome {
		return nil, crawl.ErrLeavesSite
	}
	hasBody := req.ContentLength > 0
	if hasBody && !isHome {
		return nil, access.ErrBodyLeaves
	}
	req = req.Clone(req.Context())
	limitReferer(req, a.last)
	a.last = req
	if refusal := a.fetcher.pauses.refusal(req, a.plan.Proxy); refusal != nil {
		return refusal, nil
	}
	a.setHeaders(req, isHome)
	if hasBody {
		req.Header.Set("Content-Type", a.plan.BodyType)
	}
	a.setValidators(req)

	resp, err := a.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if hasBrokenLocation(resp) {
		resp.Body.Close()
		return nil, errors.New("the server redirects to an invalid URL") // the client's error would quote it
	}
	for _, name := range a.jar.keep(req.URL, resp.Header) {
		if isHome {
			a.renewed[name] = true
		}
	}
	a.fetcher.pauses.note(req.URL, a.plan.Proxy, resp, a.fetcher.opts.MaxRetryAfter)
	return resp, nil
}

// limitReferer leaves only the origin in a Referer that goes to another origin.
func limitReferer(req, previous *http.Request) {
	if req.Referer() == "" {
		return
	}
	from, to := previous.URL, req.URL
	if from.Scheme != to.Scheme || netguard.HostPort(from) != netguard.HostPort(to) {
		origin := url.URL{Scheme: from.Scheme, Host: from.Host, Path: "/"}
		req.Header.Set("Referer", origin.String())
	}
}

func hasBrokenLocation(resp *http.Response) bool {
	isRedirect := resp.StatusCode >= http.StatusMultipleChoices && resp.StatusCode < http.StatusBadRequest
	_, err := url.Parse(resp.Header.Get("Location"))
	return isRedirect && err != nil
}

// setHeaders applies the defaults, the fetcher's headers and the request's, each
// over the one before. What the client has set, such as a URL's password, stays.
func (a *attempt) setHeaders(req *http.Request, isHome bool) {
	own := http.Header{"User-Agent": {defaultUserAgent}, "Accept": {accept}}
	for name, values := range a.fetcher.opts.Header {
		if isHome || slices.Contains(publicHeaders, name) {
			own[name] = values
		}
	}
	if a.plan.UserAgent != "" {
		own.Set("User-Agent", a.plan.UserAgent)
	}
	if a.plan.Locale != "" {
		own.Set("Accept-Language", a.plan.Locale)
	}
	var given []access.Cookie
	if isHome {
		maps.Copy(own, a.plan.Header)
		given = a.givenCookies(own)
	}
	fromClientJar := access.SplitCookies(req.Header)
	own.Del("Cookie")
	if cookies := joinCookies(given, a.jar.cookies(req.URL), fromClientJar); cookies != "" {
		own.Set("Cookie", cookies)
	}
	maps.Copy(req.Header, own)
	req.Header.Set("Accept-Encoding", contentcoding.Accept)
}

// givenCookies returns the cookies of the plan and of the fetcher's header. Each
// holds until the host sets that cookie anew.
func (a *attempt) givenCookies(header http.Header) (cookies []access.Cookie) {
	given := map[string]bool{}
	for _, cookie := range slices.Concat(a.plan.Cookies, access.SplitCookies(header)) {
		if !a.renewed[cookie.Name] && !given[cookie.Name] {
			given[cookie.Name] = true
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}

// setValidators makes a hop conditional if it is a GET of the URL that gave the
// validators. Another file's date says nothing about this one.
func (a *attempt) setValidators(req *http.Request) {
	source := cmp.Or(a.validators.URL, resource(a.plan.URL))
	if req.Method != http.MethodGet || resource(req.URL) != source {
		return
	}
	if a.validators.ETag != "" {
		req.Header.Set("If-None-Match", a.validators.ETag)
	}
	if a.validators.LastModified != "" {
		req.Header.Set("If-Modified-Since", a.validators.LastModified)
	}
}

// resource returns a URL without its user, password and fragment.
func resource(u *url.URL) string {
	bare := *u
	bare.User, bare.Fragment, bare.RawFragment = nil, "", ""
	return bare.String()
}

func (a *attempt) read(resp *http.Response) (response, error) {
	if err := checkAskedFor(resp, a.last.Header); err != nil {
		return response{}, err
	}
	body, contentType, err := readBody(resp, a.fetcher.opts.MaxBodyBytes)
	if err != nil {
		return response{}, err
	}
	c := cif.Capture{Body: body, ContentType: contentType, Status: resp.StatusCode, URL: a.last.URL.String(), Time: time.Now()}
	validators := cif.Validators{ETag: resp.Header.Get("ETag"), LastModified: resp.Header.Get("Last-Modified")}
	if validators != (cif.Validators{}) {
		validators.URL = resource(a.last.URL)
		c.Validators = validators
	}
	return response{capture: c, retryAfter: retryafter.In(resp.Header)}, nil
}

// checkAskedFor refuses a response that stands for a page without being one,
// unless the request's header asked for that.
func checkAskedFor(resp *http.Response, sent http.Header) error {
	switch resp.StatusCode {
	case http.StatusPartialContent:
		whole := fmt.Sprintf("bytes 0-%d/%d", resp.ContentLength-1, resp.ContentLength)
		if sent.Get("Range") == "" && resp.Header.Get("Content-Range") != whole {
			return errors.New("the server sent a part of the page (status 206), and no part was asked for")
		}
	case http.StatusNotModified:
		if sent.Get("If-None-Match") == "" && sent.Get("If-Modified-Since") == "" {
			return errors.New("the server sent no page (status 304), and the request was not conditional")
		}
	}
	return nil
}
