package monitor

import (
	"slices"

	"github.com/cif/cif/internal/detect"
)

// Notices say what to tell of a run of failures, as cif.Notices describes.
type Notices struct {
	AfterFailures                  int
	NoBaseline, NewCause, Recovery bool
}

// defaultNotices let a single failure pass, since most are over by the next check.
var defaultNotices = Notices{AfterFailures: 2, NoBaseline: true, NewCause: true, Recovery: true}

// A failureRun is the checks that have failed or been unusable since the last
// usable one.
type failureRun struct {
	Failures  int    `json:"failures,omitempty"`
	LastFault string `json:"last_fault,omitempty"`
	// Notified holds the causes that have been notified.
	Notified []string `json:"notified,omitempty"`
	// Failing is all that format 1 kept of a run. It is only read.
	Failing bool `json:"failing,omitempty"`
}

// addFailure counts an unusable result, and reports whether to notify it.
func (run *failureRun) addFailure(r detect.Result, n Notices, hasBaseline bool) bool {
	cause := string(r.Fault)
	if r.Fault == detect.FaultStatus {
		cause = r.Detail
	}
	run.upgrade(cause, hasBaseline)
	run.Failures++
	run.LastFault = string(r.Fault)

	var notify bool
	if len(run.Notified) == 0 {
		notify = run.Failures >= n.AfterFailures && (hasBaseline || n.NoBaseline)
	} else {
		notify = n.NewCause && !slices.Contains(run.Notified, cause)
	}
	if notify {
		run.Notified = append(run.Notified, cause)
	}
	return notify
}

// endRun ends the run with a usable check, and reports whether it had been notified.
func (run *failureRun) endRun(hasBaseline bool) bool {
	run.upgrade("", hasBaseline)
	wasNotified := len(run.Notified) > 0
	*run = failureRun{}
	return wasNotified
}

// upgrade takes over a run of format 1, which was notified at once if there was
// a baseline. Its cause was not kept, and is taken to be the present one.
func (run *failureRun) upgrade(cause string, hasBaseline bool) {
	if !run.Failing {
		return
	}
	*run = failureRun{Failures: 1}
	if hasBaseline {
		run.Notified = []string{cause}
	}
}
