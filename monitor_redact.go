package cif

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cif/cif/internal/redact"
)

// hide redacts a message, such as an error's.
func (s secrets) hide(message string) string { return redact.Text(s.inMessages.hide(message)) }

// addressInText matches a word with a slash.
var addressInText = regexp.MustCompile(`\S*/\S*`)

// hideInPageText redacts texts of the page in place.
func (s secrets) hideInPageText(texts ...*string) {
	for _, text := range texts {
		if s.inAddresses.hide(*text) != *text {
			*text = addressInText.ReplaceAllStringFunc(s.inPageText.hide(*text), s.inAddresses.hide)
		}
	}
}

// hideInCapture redacts the final URL before the page's links are resolved against
// it. They then stay the same when the secret is replaced.
func (s secrets) hideInCapture(c Capture) Capture {
	c.Validators = s.hideInValidators(c.Validators)
	path, query, hasQuery := strings.Cut(c.URL, "?")
	c.URL = s.inAddresses.hide(path)
	if hasQuery {
		c.URL += "?" + s.inMessages.hide(query)
	}
	c.URL = redact.URL(c.URL)
	return c
}

// hideInValidators drops validators that hold a secret, since they would be stored.
// Those of the target's own URL can do without it.
func (s secrets) hideInValidators(v Validators) Validators {
	if v.URL == s.resource && s.hide(v.URL) != v.URL {
		v.URL = ""
	}
	if stored := v.ETag + " " + v.URL; s.hide(stored) != stored {
		return Validators{}
	}
	return v
}

// hideInState redacts the links that a state keeps for its reports. Records are
// matched by hashes, which stay, so no verdict depends on it.
func (s secrets) hideInState(state State) State {
	if state.known != nil {
		state.known = state.known.WithAddresses(s.inAddresses.hide)
	}
	return state
}

// hideInResult redacts a result's messages, links and texts in place.
func (s secrets) hideInResult(r *Result) {
	s.ignoreRedaction(r)
	r.Detail = s.hide(r.Detail)
	r.MonitorID = redact.URL(r.MonitorID)
	s.hideInPageText(&r.Summary)
	s.hideInEdits(r.Edits)
	s.hideInEdits(r.DiffEdits)
	s.hideInDiff(r.Diff)
	for i := range r.Events {
		e := &r.Events[i]
		e.Link = s.inAddresses.hide(e.Link)
		s.hideInPageText(&e.ID, &e.Title, &e.Text, &e.Extra)
	}
	for i := range r.Ignored {
		s.hideInPageText(&r.Ignored[i].Before, &r.Ignored[i].After)
	}
	for i := range r.Muted {
		s.hideInPageText(&r.Muted[i].Text)
	}
}

// ignoreRedaction moves the edits that redaction alone has made to the ignored. The
// text of a feed's item has its resolved link, which a baseline may hold unredacted.
func (s secrets) ignoreRedaction(r *Result) {
	isRedaction := func(e Edit) bool {
		return e.Kind == EditModified && e.Before != e.After && s.inAddresses.hide(e.Before) == e.After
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
	r.Edits, r.Diff = kept, newResult(r.Type).Diff
	r.DiffEdits, r.Diff.Truncated = capEdits(kept, room)
	r.Diff.fill(r.DiffEdits)
	r.setIgnored(r.Ignored, room)
	r.SectionsChanged = slices.DeleteFunc(r.SectionsChanged, func(id string) bool { return !sections[id] })
	if r.Changed && len(kept) == 0 && r.Visual == nil {
		r.Changed, r.Type = false, TypeUnchanged
	}
}

func (s secrets) hideInEdits(edits []Edit) {
	for i := range edits {
		e := &edits[i]
		s.hideInPageText(&e.Before, &e.After, &e.Heading, &e.Column)
		if e.Record != nil {
			e.Record.Link = s.inAddresses.hide(e.Record.Link)
			s.hideInPageText(&e.Record.Title)
		}
	}
}

func (s secrets) hideInDiff(d Diff) {
	for _, texts := range [][]string{d.Added, d.Removed, d.Moved} {
		for i := range texts {
			s.hideInPageText(&texts[i])
		}
	}
	for i := range d.Changed {
		s.hideInPageText(&d.Changed[i].Before, &d.Changed[i].After)
	}
}

// hideSecrets redacts a target's alerts in place. One from an older release has
// its URL whole, which may have other credentials than the target's has now.
func (o outbox) hideSecrets(t Target) {
	for i := range o {
		p := &o[i]
		ofThen := secretsOf(Target{URL: p.URL})
		for _, s := range []secrets{secretsOf(t), ofThen} {
			s.hideInResult(&p.Result)
			s.hideInEdits(p.Edits)
			p.LastError = s.hide(p.LastError)
		}
		p.URL = redact.URL(p.URL)
	}
}

func (s secrets) hideInError(err error) error {
	if err == nil {
		return nil
	}
	message := s.hide(err.Error())
	if message == err.Error() {
		return err
	}
	return &redactedError{message, err}
}

// A redactedError keeps its cause for [errors.Is] and [errors.As].
type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.cause }
