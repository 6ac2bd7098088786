package webhook

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/retryafter"
)

// A BusyError says that the receiver has asked for a pause with Retry-After.
type BusyError struct {
	// Status is that of the answer that asked.
	Status int
	// Until is when the pause ends, at most a day after that answer.
	Until time.Time
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("status %d, and no more requests until %s", e.Status, e.Until.UTC().Format(time.RFC3339))
}

// longestPause keeps one wrong header from stopping alerts for good.
const longestPause = 24 * time.Hour

// A statusError is an answer that is no success.
type statusError int

// refusals are the answers that another try soon after would get too. Others, such
// as 401 and 404, are no fault of the alert, which waits at the head of its outbox.
var refusals = []statusError{
	http.StatusBadRequest,
	http.StatusGone,
	http.StatusRequestEntityTooLarge,
	http.StatusUnsupportedMediaType,
	http.StatusUnprocessableEntity,
}

func (e statusError) Error() string { return fmt.Sprintf("status %d", int(e)) }

func (e statusError) Is(target error) bool {
	return target == cif.ErrRejected && slices.Contains(refusals, e)
}

// A receiver remembers what the other side has asked of later deliveries.
type receiver struct {
	mu    sync.Mutex
	pause BusyError
}

// ready returns nil if a request may be sent now.
func (r *receiver) ready(now time.Time) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.Before(r.pause.Until) {
		return new(r.pause)
	}
	return nil
}

// answered takes note of an answer, and returns nil if it is a success.
func (r *receiver) answered(resp *http.Response, now time.Time) error {
	status := resp.StatusCode
	if http.StatusOK <= status && status < http.StatusMultipleChoices {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	wait := retryafter.In(resp.Header)
	if wait > 0 {
		r.pause = BusyError{Status: status, Until: now.Add(min(wait, longestPause))}
		return new(r.pause)
	}
	return statusError(status)
}
