package monitor

import (
	"context"
	"errors"
	"time"
)

// A caller's deadline ends a check's requests. What they brought is still judged,
// stored and delivered, or a page that is always slow would never alert.
const (
	// readingGrace is how long past the deadline a capture may be read. Most take
	// milliseconds.
	readingGrace = 2 * time.Second
	// ArchivingGrace leaves time to store the check after an Archiver that hangs.
	ArchivingGrace = 4 * time.Second
	// CheckGrace is when storing and delivering end too.
	CheckGrace = 10 * time.Second
)

// WithGrace returns a context that outlasts the deadline of ctx by grace. If ctx
// is cancelled before its deadline, so is the result.
func WithGrace(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	deadline, hasDeadline := ctx.Deadline()
	if !hasDeadline || IsCancelled(ctx) {
		return ctx, func() {}
	}
	longer, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline.Add(grace))
	stop := context.AfterFunc(ctx, func() {
		if IsCancelled(ctx) {
			cancel()
		}
	})
	return longer, func() {
		stop()
		cancel()
	}
}

// IsCancelled reports whether the caller has called the work off, which unlike a
// deadline says nothing about the page.
func IsCancelled(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }
