package detect

import (
	"time"
)

// A Capture is one response for a URL, as cif.Capture describes it.
type Capture struct {
	Body             []byte
	ContentType, URL string
	Status           int
	Time             time.Time
	Repeat, Rendered bool
	Screenshot       *Screenshot
	Validators       Validators
}

// Validators are the HTTP headers that make a request conditional.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	URL          string `json:"url,omitempty"`
}

// The statuses with a meaning of their own.
const (
	StatusNotModified = 304
	statusNotFound    = 404
	statusGone        = 410
)

// Failed reports whether the status says that the body is not the page.
func (c *Capture) Failed() bool {
	const firstSuccess, lastSuccess = 200, 299
	return c.Status != 0 && (c.Status < firstSuccess || c.Status > lastSuccess)
}

// absent reports whether the status says that there is no such page.
func (c *Capture) absent() bool { return c.Status == statusNotFound || c.Status == statusGone }
