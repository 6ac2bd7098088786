package webhook

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/redact"
)

const (
	// leastSecretBytes spares the parts of a hook's URL such as "api" and "v1".
	leastSecretBytes = 6
	// reasonBytes holds a sentence, or a short error in JSON.
	reasonBytes = 200
)

// secretsOf returns a replacer for what an answer must not repeat, the longest first.
// Whoever has a hook's URL can post to it, and any part after the host may be its token.
func secretsOf(hook *url.URL, signingSecret string) *strings.Replacer {
	password, _ := hook.User.Password()
	all := []string{hook.RequestURI(), hook.Path, hook.User.Username(), password, strings.TrimPrefix(signingSecret, "whsec_")}
	all = append(all, strings.Split(hook.Path, "/")...)
	all = append(all, strings.Split(hook.EscapedPath(), "/")...)
	for parameter := range strings.SplitSeq(hook.RawQuery, "&") {
		value := parameter[strings.Index(parameter, "=")+1:]
		plain, _ := url.QueryUnescape(value) // empty if it is malformed
		all = append(all, value, plain)
	}
	all = slices.DeleteFunc(all, func(part string) bool { return len(part) < leastSecretBytes })
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range all {
		pairs = append(pairs, secret, redact.Mark)
	}
	return strings.NewReplacer(pairs...)
}

// withReason adds to a failure, which may be nil, what the receiver said of it.
func (n *Notifier) withReason(failure error, answer string) error {
	if failure == nil {
		return nil
	}
	isCut := len(answer) == answerBytes
	answer = n.secrets.Replace(answer)
	words := strings.FieldsFunc(redact.Text(answer), func(r rune) bool {
		return r == ' ' || r == utf8.RuneError || !unicode.IsPrint(r)
	})
	if isCut && len(words) > 1 {
		words = words[:len(words)-1] // it may be the start of a secret
	}
	if len(words) == 0 {
		return failure
	}
	reason, _ := excerpt(strings.Join(words, " "), 0, reasonBytes)
	return fmt.Errorf("%w: %s", failure, reason)
}

// withoutCredentials redacts an alert that has not come straight from a Monitor,
// such as one that an older release put in a caller's queue.
func withoutCredentials(a cif.Alert) cif.Alert {
	a.URLs = slices.Clone(a.URLs)
	for i, address := range a.URLs {
		a.URLs[i] = redact.URL(address)
	}
	shown := redact.URL(a.URL)
	if shown == a.URL {
		return a
	}
	r := &a.Result
	a.URL, r.MonitorID, r.Detail = shown, redact.URL(r.MonitorID), redact.Text(r.Detail)
	a.Edits, r.Edits, r.DiffEdits = withRedactedLinks(a.Edits), withRedactedLinks(r.Edits), withRedactedLinks(r.DiffEdits)
	r.Events = slices.Clone(r.Events)
	for i := range r.Events {
		r.Events[i].Link = redact.URL(r.Events[i].Link)
	}
	return a
}

func withRedactedLinks(edits []cif.Edit) []cif.Edit {
	edits = slices.Clone(edits)
	for i, e := range edits {
		if e.Record != nil {
			edits[i].Record = &cif.Record{Title: e.Record.Title, Link: redact.URL(e.Record.Link)}
		}
	}
	return edits
}
