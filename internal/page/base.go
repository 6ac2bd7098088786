package page

import (
	"net/url"
	"strings"
)

// A Base is the address against which links are resolved. The zero Base leaves
// them as they are.
type Base struct {
	url    *url.URL
	origin string // its scheme and host
}

// NewBase returns the Base of an absolute address, and the zero Base for any
// other. It keeps no user name or password.
func NewBase(address string) Base {
	u, err := url.Parse(address)
	if err != nil || u.Scheme == "" || u.Host == "" {
		return Base{}
	}
	u.User = nil
	return Base{url: u, origin: u.Scheme + "://" + u.Host}
}

// longestBase is the most bytes in a base that a document declares. Every relative
// link repeats it, so past this they stay relative.
const longestBase = 500

// Within returns the Base that a document declares, where b is its own.
func (b Base) Within(declared string) Base {
	if declared == "" {
		return b
	}
	address := b.Resolve(strings.TrimSpace(declared))
	if len(address) > longestBase {
		return Base{}
	}
	inner := NewBase(address)
	if inner.url == nil {
		return b
	}
	return inner
}

// Resolve makes a link absolute. The result shares no memory with link.
func (b Base) Resolve(link string) string {
	isAbsolute := strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "http://")
	if b.url == nil || link == "" || isAbsolute {
		return strings.Clone(link)
	}
	startsAtRoot := link[0] == '/' && !strings.HasPrefix(link, "//")
	if startsAtRoot && !strings.Contains(link, "/.") {
		return b.origin + link // most links, with no need to parse
	}
	resolved, err := b.url.Parse(link)
	if err != nil {
		return strings.Clone(link)
	}
	return resolved.String()
}
