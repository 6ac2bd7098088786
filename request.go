package cif

import "context"

// A Request asks for one capture.
type Request struct {
	URL string
	// Validators are those of the last usable capture. A Fetcher may send them,
	// and answer with status 304.
	Validators Validators
	// Screenshot asks a Renderer for one.
	Screenshot bool
}

// Validators are the HTTP headers that make a request conditional.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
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
