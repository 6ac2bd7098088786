package site

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/crawl"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/redact"
	"github.com/cif/cif/internal/robots"
)

const (
	// maxDepth is how many sitemaps may lead to a page. The protocol allows two.
	maxDepth = 4
	// maxSitemaps and maxListed bound a discovery's requests, and the stored list.
	maxSitemaps, maxListed = 1000, 100_000
	// maxURLBytes is the protocol's bound on an address.
	maxURLBytes = 2048
)

// A discovery is one reading of a site's sitemaps.
type discovery struct {
	// pages holds those that the filter takes, whatever robots.txt says of them.
	pages map[string]bool
	// err is the first failure. With one, pages may lack any number.
	err    error
	filter filter
	takes  func(page string) bool

	fetcher  cif.Fetcher
	access   *cif.Access
	delay    time.Duration
	home     *url.URL
	rules    *robots.Rules
	sitemaps map[string]bool // those that were asked for
	// Of the entries for pages, filtered or not, onSite counts the site's own, and
	// elsewhere is the origin of another.
	onSite    int
	elsewhere string
}

func discover(ctx context.Context, f cif.Fetcher, s Site, home *url.URL, delay time.Duration) *discovery {
	d := &discovery{
		pages: map[string]bool{}, sitemaps: map[string]bool{}, fetcher: f, delay: delay, home: home,
		filter: filter{folderOf(home), s.Include, s.Exclude},
	}
	passes := d.filter.compile()
	d.takes = func(page string) bool { return d.resolve(home, page) != nil && passes(page) }
	if s.Target.Access != nil {
		access := *s.Target.Access
		access.Method, access.Body, access.Steps = "", "", nil
		d.access = &access
	}
	if err := d.readRobots(ctx); err != nil {
		d.fail(fmt.Errorf("robots.txt: %w", err))
		return d
	}
	for _, u := range d.roots() {
		d.walk(ctx, u, 1)
	}
	switch {
	case d.onSite == 0 && d.elsewhere != "":
		d.fail(fmt.Errorf("its sitemaps list only other sites, such as %s", d.elsewhere))
	case d.onSite == 0:
		d.fail(errors.New("its sitemaps list no page"))
	case len(d.pages) == 0:
		d.fail(fmt.Errorf("none of the %d pages in its sitemaps has a path that is watched", d.onSite))
	}
	return d
}

func (d *discovery) fail(err error) {
	if d.err == nil {
		d.err = fmt.Errorf("site %s: %w", redact.URL(d.home.String()), err)
	}
}

func (d *discovery) allows(page string) bool {
	u, err := url.Parse(page)
	return err == nil && d.rules.Allows(u)
}

func (d *discovery) readRobots(ctx context.Context) error {
	c, err := d.get(ctx, crawl.RobotsURL(d.home))
	if err != nil {
		return err
	}
	text, err := crawl.RobotsText(c.Status, c.Body)
	if err == nil {
		d.rules, err = robots.Parse(text)
	}
	return err
}

// roots returns the sitemaps to start from.
func (d *discovery) roots() (roots []*url.URL) {
	if isSitemap(d.home) {
		return []*url.URL{crawl.Bare(d.home)}
	}
	base := crawl.RobotsURL(d.home)
	for _, named := range d.rules.Sitemaps {
		if u := d.resolve(base, named); u != nil {
			roots = append(roots, u)
		}
	}
	if len(roots) == 0 {
		return []*url.URL{d.resolve(base, "/sitemap.xml")}
	}
	return roots
}

// resolve returns the address of an entry, or nil if it is none of the site's.
func (d *discovery) resolve(base *url.URL, entry string) *url.URL {
	u, err := base.Parse(entry)
	if err != nil || entry == "" || len(entry) > maxURLBytes {
		return nil
	}
	if !crawl.SameSite(d.home, u) {
		d.elsewhere = u.Scheme + "://" + u.Host
		return nil
	}
	return crawl.Bare(u)
}

// walk reads a sitemap, and those that it names.
func (d *discovery) walk(ctx context.Context, u *url.URL, depth int) {
	if d.sitemaps[u.String()] {
		return
	}
	file, err := d.read(ctx, u, depth)
	if err != nil {
		d.fail(fmt.Errorf("sitemap %s: %w", u.EscapedPath(), err))
		return
	}
	for _, entry := range file.Pages {
		if page := d.resolve(u, entry); page != nil {
			d.add(page.String())
		}
	}
	for _, entry := range file.Sitemaps {
		if child := d.resolve(u, entry); child != nil {
			d.walk(ctx, child, depth+1)
		}
	}
}

func (d *discovery) add(page string) {
	d.onSite++
	switch {
	case d.pages[page] || !d.takes(page):
	case len(d.pages) == maxListed:
		d.fail(fail.Limit("the number of listed pages", maxListed))
	default:
		d.pages[page] = true
	}
}

func (d *discovery) read(ctx context.Context, u *url.URL, depth int) (sitemap, error) {
	switch {
	case depth > maxDepth:
		return sitemap{}, fail.Limit("the depth of sitemaps", maxDepth)
	case len(d.sitemaps) == maxSitemaps:
		return sitemap{}, fail.Limit("the number of sitemaps", maxSitemaps)
	}
	d.sitemaps[u.String()] = true
	c, err := d.get(ctx, u)
	if err != nil {
		return sitemap{}, err
	}
	if !crawl.Succeeded(c.Status) {
		return sitemap{}, fmt.Errorf("status %d", c.Status)
	}
	return parseSitemap(c.Body)
}

// get asks for a file of the site, and then leaves its host alone for the delay.
func (d *discovery) get(ctx context.Context, u *url.URL) (_ cif.Capture, err error) {
	defer fail.CatchPanic(&err)
	req := cif.Request{URL: crawl.WithUser(d.home, u), Access: d.access, Confined: true}
	c, err := d.fetcher.Fetch(ctx, req)
	select {
	case <-time.After(d.delay):
	case <-ctx.Done():
	}
	if err != nil {
		return c, err
	}
	return c, crawl.CheckAnswer(req.URL, c.URL)
}
