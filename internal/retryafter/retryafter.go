// Package retryafter reads the HTTP header Retry-After.
package retryafter

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// In returns how long a response asks its client to wait, from seconds or a
// date. It is zero for anything else, and for a date that has passed.
func In(header http.Header) time.Duration {
	const secondsBits = 31 // 68 years, which a Duration holds
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(value, 10, secondsBits)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	return max(time.Until(date), 0)
}
