package cif

import (
	"context"
	"time"

	"github.com/cif/cif/internal/detect"
)

// A Capture is one response for a URL. Only Body is required.
type Capture struct {
	// Body is HTML, JSON, XML or plain text. cif neither changes nor keeps it.
	Body []byte
	// ContentType is the header of that name. Its charset counts as it does in a
	// browser, so add "; charset=utf-8" for markup that does not declare its own.
	ContentType string
	// Status is the HTTP status. Zero means 200, and 304 the last usable body.
	Status int
	// URL is the address that answered.
	URL string
	// Time is when the page was fetched. Zero turns off the rules that need it.
	Time time.Time

	// Repeat marks a fetch made right after the last one. A difference between
	// the two is strong evidence of noise, and agreement on a change of news.
	Repeat bool
	// Rendered marks HTML that a browser has built by running the page's scripts.
	Rendered bool
	// Screenshot feeds the visual layer, if that is on.
	Screenshot *Screenshot

	// Validators let the next [Request] be conditional.
	Validators Validators
}

func (c *Capture) internal() *detect.Capture {
	return &detect.Capture{
		Body: c.Body, ContentType: c.ContentType, Status: c.Status, URL: c.URL, Time: c.Time, Repeat: c.Repeat,
		Rendered: c.Rendered, Screenshot: c.Screenshot.internal(), Validators: detect.Validators(c.Validators),
	}
}

func newCapture(c *detect.Capture) Capture {
	return Capture{
		Body: c.Body, ContentType: c.ContentType, Status: c.Status, URL: c.URL, Time: c.Time, Repeat: c.Repeat,
		Rendered: c.Rendered, Screenshot: newScreenshot(c.Screenshot), Validators: Validators(c.Validators),
	}
}

// A Request asks for one capture.
type Request struct {
	URL string
	// Validators are those of the last usable capture. A Fetcher may send them,
	// and answer with status 304.
	Validators Validators
	// Access says how to reach the page. Nil means a plain GET. A Fetcher or
	// Renderer does not change it.
	Access *Access
	// Confined asks a Fetcher to follow no redirect to another scheme, host or port,
	// but for the usual move to HTTPS.
	Confined bool

	// Screenshot asks a Renderer for one.
	Screenshot bool
	// Watch and Ignore are CSS selector lists, or empty. With a screenshot, a
	// Renderer reports the boxes of the elements that each of them matches.
	Watch, Ignore string
	// WatchXPath is like Watch, for a selector that is an XPath expression.
	WatchXPath string
}

// Access is what it takes to reach one page, as plain data. It may hold
// secrets, so cif never writes it into a state, an alert or an error, and sends
// the body, headers and cookies only to the host and port of the page's URL.
type Access struct {
	// Method is the HTTP method. The default is GET, or POST if there is a Body.
	Method string `json:"method,omitempty"`
	// Body is the request's body. Unless Headers names its Content-Type, it is
	// sent as JSON if it is a JSON object or array, and as a form otherwise.
	Body string `json:"body,omitempty"`
	// Headers are request headers by name.
	Headers map[string]string `json:"headers,omitempty"`
	// Cookies are cookie values by name.
	Cookies map[string]string `json:"cookies,omitempty"`
	// Proxy is the URL of an http, https or socks5 proxy, with a user and
	// password if it needs them. A private address must be allowed like any other.
	Proxy string `json:"proxy,omitempty"`

	// UserAgent replaces the adapter's user agent, towards every host.
	UserAgent string `json:"user_agent,omitempty"`
	// Locale is a language tag such as "de-DE". It is sent as Accept-Language, and
	// a browser also formats dates and numbers by it.
	Locale string `json:"locale,omitempty"`
	// Steps are what a browser does, in order, once the page has loaded and before
	// it is read. A Fetcher ignores them.
	Steps []Step `json:"steps,omitempty"`
}

// A Step is one thing that a browser does on a page. Exactly one of WaitFor,
// Click, Fill and Scroll is set, to a CSS selector. The step waits until an
// element that matches is shown, and fails the capture if none is in time.
// The selector also looks in open shadow roots and in frames of the page's origin.
type Step struct {
	// WaitFor only waits for the element.
	WaitFor string `json:"wait_for,omitempty"`
	// Click clicks the element.
	Click string `json:"click,omitempty"`
	// Fill replaces the text of a field with Value, or picks the option of a
	// select element that has Value as its value or label.
	Fill  string `json:"fill,omitempty"`
	Value string `json:"value,omitempty"`
	// Scroll scrolls to the end of the element. Use "body" for the page's end.
	Scroll string `json:"scroll,omitempty"`

	// Optional skips the step if its element is not there once the page is quiet,
	// as for a cookie wall that only some visits meet.
	Optional bool `json:"optional,omitempty"`
}

// Validators are the HTTP headers that make a request conditional.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	// URL is the address that gave them, after redirects. They say nothing about
	// any other, and are sent to no other. Empty means the request's own URL.
	URL string `json:"url,omitempty"`
}

// A Fetcher gets a page as the server sends it.
type Fetcher interface {
	// Fetch returns the response with its Time set, whatever its status. It
	// returns an error if there is no whole response.
	Fetch(ctx context.Context, r Request) (Capture, error)
}

// A Renderer gets a page as a browser builds it.
type Renderer interface {
	// Render is like Fetch, with the final HTML as the body.
	Render(ctx context.Context, r Request) (Capture, error)
}
