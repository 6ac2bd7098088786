package cif

import (
	"slices"

	"github.com/cif/cif/internal/monitor"
	"github.com/cif/cif/internal/redact"
)

// A storedAlert is an Alert as an outbox holds it. It implements [monitor.Alert].
type storedAlert Alert

// exported gives the result all of its edits back.
func (a *storedAlert) exported() Alert {
	alert := Alert(*a)
	if a.Edits != nil {
		alert.Result.Edits = a.Edits
	}
	if r := &alert.Result; r.Headline == "" { // as an earlier release stored it
		r.Headline = r.headlineOf(r.DiffEdits)
	}
	return alert
}

func exportAlerts(stored []*storedAlert) (alerts []Alert) {
	for _, a := range stored {
		alerts = append(alerts, a.exported())
	}
	return alerts
}

func (a *storedAlert) Facts() monitor.Facts {
	return monitor.Facts{
		ID: a.ID, URL: a.URL, Changed: a.Result.Changed, Minor: a.Result.Importance == Minor,
		Recovered: a.Recovered, HasSummary: a.Result.Summary != "", Dropped: a.Dropped, Time: a.Result.Time,
	}
}

func (a *storedAlert) AddDropped(n int)             { a.Dropped += n }
func (a *storedAlert) ShedEdits()                   { a.Edits = nil }
func (a *storedAlert) CopyResult(from *storedAlert) { a.Result = from.Result }

func (a *storedAlert) EditBytes() (size int) {
	for _, e := range a.Edits {
		size += len(e.Before) + len(e.After) + len(e.Section) + len(e.Key) + e.contextBytes(e.Record != nil)
	}
	return size
}

func (a *storedAlert) Redact(s monitor.Secrets) {
	hideInResult(s, &a.Result)
	hideInEdits(s, a.Edits)
	a.URL = redact.URL(a.URL)
}

// hideInResult redacts a result's messages, links and texts in place.
func hideInResult(s monitor.Secrets, r *Result) {
	ignoreRedaction(s, r)
	r.Detail = s.Hide(r.Detail)
	r.MonitorID = redact.URL(r.MonitorID)
	s.HideInPageText(&r.Summary)
	hideInEdits(s, r.Edits)
	hideInEdits(s, r.DiffEdits)
	hideInDiff(s, r.Diff)
	if len(r.Edits) > 0 { // it may have cut a secret, which would then not be found
		r.Headline = r.headlineOf(r.Edits)
	}
	s.HideInPageText(&r.Headline)
	for i := range r.Events {
		e := &r.Events[i]
		e.Link = s.HideInAddress(e.Link)
		s.HideInPageText(&e.ID, &e.Title, &e.Text, &e.Extra)
	}
	for i := range r.Ignored {
		s.HideInPageText(&r.Ignored[i].Before, &r.Ignored[i].After)
	}
	for i := range r.Muted {
		s.HideInPageText(&r.Muted[i].Text)
	}
}

// ignoreRedaction moves the edits that redaction alone has made to the ignored. The
// text of a feed's item has its resolved link, which a baseline may hold unredacted.
func ignoreRedaction(s monitor.Secrets, r *Result) {
	isRedaction := func(e Edit) bool {
		return e.Kind == EditModified && e.Before != e.After && s.HideInAddress(e.Before) == e.After
	}
	if !slices.ContainsFunc(r.Edits, isRedaction) {
		return
	}
	room := 0 // what the diff has filled is within its limit
	for _, e := range r.DiffEdits {
		room += e.size()
	}
	var kept []Edit
	sections := map[string]bool{}
	for _, e := range r.Edits {
		if isRedaction(e) {
			r.Blocks.Modified--
			e.Before = e.After
			r.Ignored = append(r.Ignored, e.ignoredAs(ReasonTarget))
		} else {
			kept, sections[e.Section] = append(kept, e), true
		}
	}
	r.Edits = kept
	r.setDiff(room)
	r.setIgnored(r.Ignored, room)
	r.SectionsChanged = slices.DeleteFunc(r.SectionsChanged, func(id string) bool { return !sections[id] })
	if r.Changed && len(kept) == 0 && r.Visual == nil {
		r.Changed, r.Type, r.Importance = false, TypeUnchanged, ""
	}
}

func hideInEdits(s monitor.Secrets, edits []Edit) {
	for i := range edits {
		e := &edits[i]
		s.HideInPageText(&e.Before, &e.After, &e.Heading, &e.Column)
		if e.Record != nil {
			e.Record.Link = s.HideInAddress(e.Record.Link)
			s.HideInPageText(&e.Record.Title)
		}
	}
}

func hideInDiff(s monitor.Secrets, d Diff) {
	for _, texts := range [][]string{d.Added, d.Removed, d.Moved} {
		for i := range texts {
			s.HideInPageText(&texts[i])
		}
	}
	for i := range d.Changed {
		s.HideInPageText(&d.Changed[i].Before, &d.Changed[i].After)
	}
}
