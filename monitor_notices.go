package cif

import "slices"

// Notices say what a [Notifier] hears of a run of checks that fail or are
// unusable. The zero value stands for all three kinds of notice, after two
// failures in a row. Any other value asks for just what it sets.
type Notices struct {
	// AfterFailures is how many such checks in a row it takes. Zero means one.
	AfterFailures int
	// NoBaseline also notifies a target that has never had a usable check, as
	// with a mistyped URL or selector.
	NoBaseline bool
	// NewCause notifies a run again for each other [Fault] or HTTP status, as when
	// a 503 becomes a 410. No cause is notified twice in one run.
	NewCause bool
	// Recovery notifies the usable check that ends a notified run, with
	// [Alert.Recovered] set.
	Recovery bool
}

// defaultNotices let a single failure pass, since most are over by the next check.
var defaultNotices = Notices{AfterFailures: 2, NoBaseline: true, NewCause: true, Recovery: true}

// A failureRun is the checks that have failed or been unusable since the last
// usable one.
type failureRun struct {
	Failures int `json:"failures,omitempty"`
	// Notified holds the causes that have been notified.
	Notified []string `json:"notified,omitempty"`
	// Failing is all that format 1 kept of a run. It is only read.
	Failing bool `json:"failing,omitempty"`
}

// addFailure counts an unusable result, and reports whether to notify it.
func (run *failureRun) addFailure(r Result, n Notices, hasBaseline bool) bool {
	cause := string(r.Fault)
	if r.Fault == FaultStatus {
		cause = r.Detail
	}
	run.upgrade(cause, hasBaseline)
	run.Failures++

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
