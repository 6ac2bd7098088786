// Package site watches all the pages that a site's sitemaps list.
//
// The sitemaps are those that robots.txt names, or else /sitemap.xml. A site is one
// scheme, host and port: entries for any other are skipped, and so are the pages that
// robots.txt disallows. Each page is a [cif.Target] with a state and an outbox of its
// own, and one more record holds the list of pages and the alerts about it.
package site

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/crawl"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/redact"
)

// DefaultMaxPages keeps a round to about a quarter of an hour, at five requests a second.
const DefaultMaxPages = 5000

// A Site is a set of pages to watch.
type Site struct {
	// Target's URL is the site's, and its other fields hold for each page. A URL with a
	// path keeps to the pages in that folder. One that ends in .xml or .xml.gz is the sitemap.
	Target cif.Target `json:"target"`
	// Include and Exclude are patterns for paths. As in robots.txt, a pattern matches the
	// start of a path, * is any text, and a last $ is the path's end. A page must match
	// none of Exclude, and one of Include if that has any.
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// MaxPages is how many pages are checked. Zero means [DefaultMaxPages]. A site that
	// has more gives [cif.ErrLimit], after that many have been checked.
	MaxPages int `json:"max_pages,omitempty"`
}

// List returns the target whose record holds the site's list of pages, and the alerts
// about it. It serves every method of a [cif.Monitor] but those that check.
func (s Site) List() cif.Target {
	return cif.Target{ID: cmp.Or(s.Target.ID, s.Target.URL) + "#sitemap", URL: s.Target.URL, Access: s.Target.Access}
}

// Pages finds the pages of a site. If a sitemap fails or there are more than MaxPages,
// it returns an error together with the pages that it has.
func Pages(ctx context.Context, f cif.Fetcher, s Site) ([]cif.Target, error) {
	home, err := s.validate(f)
	if err != nil {
		return nil, err
	}
	found := discover(ctx, f, s, home, 0)
	next, _, _ := roster{}.next(found, s.maxPages())
	return s.targets(home, next.Watched), errors.Join(found.err, s.checkLimit(next))
}

// Check finds the pages of a site, reports those that are new or have vanished since
// the last time, and checks them all in one [cif.Monitor.Round]. While a sitemap fails,
// no page vanishes and the known ones are checked. The error joins all that went wrong.
//
// The first round reports nothing, so the pages of a sitemap that failed in it are new
// once it answers. Another filter or robots.txt makes no page new or vanished. A vanished
// page's alerts are still sent, and its state stays, so an edit is found if it comes back.
func Check(ctx context.Context, m *cif.Monitor, s Site, o cif.RoundOptions) error {
	home, err := s.validate(m.Fetcher)
	if err != nil {
		return err
	}
	listErr := m.UpdateList(ctx, s.List(), func(memo json.RawMessage) (cif.ListUpdate, error) {
		return s.update(ctx, m, home, memo, o.Delay)
	})
	now, err := s.load(ctx, m)
	if err != nil {
		return errors.Join(listErr, err)
	}
	errs := []error{listErr, s.checkLimit(now)}
	for _, t := range s.targets(home, now.Leaving) {
		errs = append(errs, flush(ctx, m, t))
	}
	return errors.Join(append(errs, m.Round(ctx, s.targets(home, now.Watched), o))...)
}

// Stored returns the pages of the last round, without a request.
func Stored(ctx context.Context, m *cif.Monitor, s Site) ([]cif.Target, error) {
	home, err := s.home()
	if err != nil {
		return nil, err
	}
	r, err := s.load(ctx, m)
	return s.targets(home, r.Watched), err
}

// update reads the sitemaps, and compares them with the stored roster.
func (s Site) update(ctx context.Context, m *cif.Monitor, home *url.URL, memo json.RawMessage, delay time.Duration) (cif.ListUpdate, error) {
	old, err := decodeRoster(memo)
	if err != nil {
		return cif.ListUpdate{}, err
	}
	found := discover(ctx, m.Fetcher, s, home, delay)
	if len(found.pages) == 0 && found.err != nil {
		return cif.ListUpdate{}, found.err
	}
	next, added, removed := old.next(found, s.maxPages())
	for _, page := range old.leftOutOf(next) {
		if waiting, err := m.Outbox(ctx, s.target(home, page)); err != nil || len(waiting) > 0 {
			next.Leaving = append(next.Leaving, page)
		}
	}
	memo, err = json.Marshal(next)
	return cif.ListUpdate{Memo: memo, Added: added, Removed: removed}, errors.Join(found.err, err)
}

// flush sends the alerts of a page that is in no round any more. That includes those
// which were held or set aside, since no later check will come for them.
func flush(ctx context.Context, m *cif.Monitor, t cif.Target) error {
	waiting, err := m.Outbox(ctx, t)
	for _, a := range waiting {
		switch failure := m.Retry(ctx, t, a.ID); {
		case errors.Is(failure, cif.ErrRejected):
			err = failure
		case failure != nil && !errors.Is(failure, cif.ErrNotFound): // it may have gone with an earlier one
			return failure
		}
	}
	return err
}

func (s Site) load(ctx context.Context, m *cif.Monitor) (roster, error) {
	memo, err := m.ListMemo(ctx, s.List())
	if err != nil {
		return roster{}, err
	}
	return decodeRoster(memo)
}

func (s Site) maxPages() int { return cmp.Or(s.MaxPages, DefaultMaxPages) }

func (s Site) checkLimit(r roster) error {
	if r.Unwatched == 0 {
		return nil
	}
	return fmt.Errorf("site %s: %w: MaxPages is %d, so %d of its pages are not checked",
		redact.URL(s.Target.URL), cif.ErrLimit, s.maxPages(), r.Unwatched)
}

func (s Site) home() (*url.URL, error) {
	u, err := url.Parse(s.Target.URL)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fail.Option("Site", errors.New("its URL must be one of http or https"))
	}
	return u, nil
}

func (s Site) validate(f cif.Fetcher) (*url.URL, error) {
	var problem error
	switch {
	case f == nil:
		problem = errors.New("it needs a Fetcher")
	case s.MaxPages < 0:
		problem = errors.New("MaxPages is negative")
	default:
		problem = errors.Join(checkPatterns(s.Include), checkPatterns(s.Exclude))
	}
	if problem != nil {
		return nil, fail.Option("Site", problem)
	}
	return s.home()
}

// targets leaves out the pages that were stored while the site had another URL.
func (s Site) targets(home *url.URL, pages []string) (all []cif.Target) {
	for _, page := range pages {
		if t := s.target(home, page); t.URL != "" {
			all = append(all, t)
		}
	}
	return all
}

// target has no URL if the page is not of the site.
func (s Site) target(home *url.URL, page string) cif.Target {
	t := s.Target
	t.URL, t.Confined = "", true
	if u, err := url.Parse(page); err == nil && crawl.SameSite(home, u) {
		t.URL = crawl.WithUser(home, u)
	}
	if t.ID != "" {
		t.ID += " " + redact.URL(page)
	}
	return t
}
