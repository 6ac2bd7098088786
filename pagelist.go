package cif

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/monitor"
	"github.com/cif/cif/internal/redact"
)

// A ListUpdate is what has become of a list of pages, for [Monitor.UpdateList].
type ListUpdate struct {
	// Memo is the caller's own account of the list.
	Memo json.RawMessage
	// Added and Removed are the URLs to report. Each becomes a major edit with a [Record].
	Added, Removed []string
}

// ListMemo returns the memo that [Monitor.UpdateList] has stored, or nil.
func (m *Monitor) ListMemo(ctx context.Context, t Target) (json.RawMessage, error) {
	return m.keeper().Memo(ctx, t.internal())
}

func (c *check) updateList(ctx context.Context, update func(json.RawMessage) (ListUpdate, error)) error {
	keeper, target := c.keeper(), c.target.internal()
	var failure error
	stored, err := keeper.UpdateState(ctx, target, func(stored *record) error {
		var u ListUpdate
		u, failure = update(stored.Memo)
		c.enterListing(stored, u, failure)
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	return errors.Join(failure, keeper.DeliverAt(ctx, target, stored.Outbox, c.began))
}

// enterListing puts an update in the record, with the alerts that it calls for.
func (c *check) enterListing(stored *record, u ListUpdate, failure error) {
	edits := append(pageEdits(u.Added, EditAdded), pageEdits(u.Removed, EditRemoved)...)
	stored.Checks++
	stored.URL = c.target.shownURL()
	stored.NoteCheck(c.began, len(edits) > 0)

	seen := detect.Result{Type: detect.TypeUnchanged, Time: c.began}
	if failure != nil {
		seen.Type, seen.Fault, seen.Detail = detect.TypeUnusable, detect.FaultCheckFailed, failure.Error()
	}
	isNotice, recovered := stored.NoteListing(seen, monitor.Notices(c.Notices))
	limit := Limits{}.withDefaults().MaxDiffBytes
	if isNotice {
		c.enqueueListing(stored, newResult(seen, limit), recovered)
	}
	if len(edits) > 0 {
		r := newResult(detect.Result{Changed: true, Type: detect.TypeStructureChange, Time: c.began}, limit)
		r.Edits, r.Blocks = edits, BlockCounts{Added: len(u.Added), Removed: len(u.Removed)}
		r.setDiff(limit)
		c.enqueueListing(stored, r, false)
	}
	if u.Memo != nil {
		stored.Memo = u.Memo
	}
}

func (c *check) enqueueListing(stored *record, r Result, recovered bool) {
	if c.Notifier == nil {
		return
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", c.target.shownKey(), stored.Checks, c.began.UnixNano(), r.Type))
	r.CheckID, r.MonitorID = fmt.Sprintf("chk_%x", sum[:checkIDBytes]), c.target.shownKey()
	hideInResult(c.secrets, &r) // which also gives it its headline
	alert := &storedAlert{ID: r.CheckID, URL: c.target.shownURL(), Result: r, Edits: r.Edits, Recovered: recovered}
	c.keeper().Enqueue(&stored.Outbox, alert, c.began, c.MaxOutbox)
}

func pageEdits(pages []string, kind EditKind) (edits []Edit) {
	for _, page := range pages {
		page = redact.URL(page)
		e := Edit{Kind: kind, Importance: Major, Record: &Record{Title: page, Link: page}}
		if kind == EditAdded {
			e.Category, e.After = CategoryNewEntry, page
		} else {
			e.Category, e.Before = CategoryRemovedEntry, page
		}
		edits = append(edits, e)
	}
	return edits
}
