package cif

import "time"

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

const (
	statusNotModified = 304
	statusNotFound    = 404
	statusGone        = 410
)

// failed reports whether the status says that the body is not the page.
func (c *Capture) failed() bool {
	const firstSuccess, lastSuccess = 200, 299
	return c.Status != 0 && (c.Status < firstSuccess || c.Status > lastSuccess)
}

// absent reports whether the status says that there is no such page.
func (c *Capture) absent() bool { return c.Status == statusNotFound || c.Status == statusGone }
