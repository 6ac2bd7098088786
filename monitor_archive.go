package cif

import (
	"context"
	"errors"
	"fmt"
)

// An Archiver keeps the versions of pages. Package warc has one.
type Archiver interface {
	// Archive gets the target's URL without its credentials, a whole capture and its
	// result, before the check is stored. It returns nil once the capture is safe. It
	// may get the same version again after a crash or a race, and must not change
	// what it gets.
	Archive(ctx context.Context, url string, c Capture, r Result) error
}

// ErrUnarchived is returned when the [Archiver] failed. The result that comes
// with it is valid and stored, and the next usable capture is archived instead.
var ErrUnarchived = errors.New("cif: capture not archived")

// archiveIsBehind reports whether the Archiver lacks the accepted version of the
// page: it has failed, or was not there when that version came.
func (c *check) archiveIsBehind(stored *storedTarget) bool {
	return c.Archiver != nil && !stored.Archived
}

// archive hands a usable capture to the Archiver, if that lacks its version.
func (c *check) archive(ctx context.Context, stored *storedTarget, seen observation) error {
	isBaseline := c.result.Type == TypeInitial || c.result.Type == TypeRebaselined
	if isBaseline || c.result.Changed || seen.isNewVersion {
		stored.Archived = false
	}
	if c.archiveIsBehind(stored) && seen.capture.Status != statusNotModified {
		if err := c.handToArchiver(ctx, seen.capture); err != nil {
			return fmt.Errorf("%w: %w", ErrUnarchived, err)
		}
		stored.Archived = true
	}
	if seen.capture.Rendered != seen.next.rendered { // the baseline has moved to the other source
		stored.Archived = false
	}
	return nil
}

func (c *check) handToArchiver(ctx context.Context, capture Capture) (err error) {
	defer catchPanic(&err)
	ctx, cancel := withGrace(ctx, archivingGrace)
	defer cancel()
	return c.Archiver.Archive(ctx, c.target.shownURL(), capture, c.result)
}
