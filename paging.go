package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/cif/cif/internal/crawl"
	"github.com/cif/cif/internal/css"
	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/paging"
	"github.com/cif/cif/internal/read"
)

// A RobotsReader is a [Fetcher] that can read robots.txt, as that of package httpfetch
// can. [Target.Pages] needs one on a site that has such a file.
type RobotsReader interface {
	// ReadRobots returns the test of whether the text allows cif to ask for a URL.
	ReadRobots(text []byte) (allows func(*url.URL) bool, err error)
}

// Why a list is not followed further, though it goes on.
var (
	errOtherSite  = errors.New("the next page is on another site")
	errDisallowed = errors.New("robots.txt disallows the next page")
)

// validatePaging says what is wrong with the target's fields for a list.
func (t *Target) validatePaging() error {
	switch {
	case t.Pages < 0:
		return errors.New("Target.Pages is negative")
	case t.Next == "":
		return nil
	case t.Pages == 0:
		return errors.New("Target.Next needs Target.Pages")
	}
	if _, err := css.Compile(t.Next); err != nil {
		return fmt.Errorf("Target.Next: %w", err)
	}
	return nil
}

// capturePage gets the target's page, which for a list is all of its parts in one.
func (c *check) capturePage(ctx context.Context, req Request, render bool) (Capture, error) {
	req.Confined = c.target.Confined
	isList := c.target.Pages > 1
	if isList { // those of the first part say nothing of the others
		req.Validators = Validators{}
	}
	first, err := c.request(ctx, req, render)
	if err == nil && c.target.Confined {
		err = crawl.CheckAnswer(req.URL, first.URL)
	}
	if err != nil {
		return Capture{Time: first.Time}, err
	}
	if !isList || !crawl.Succeeded(first.Status) {
		return first, nil
	}
	first.Validators = Validators{}
	list := listWalk{check: c, render: render}
	whole, err := list.follow(ctx, first)
	if err != nil {
		return Capture{Time: first.Time}, fmt.Errorf("cif: %w", err)
	}
	return whole, nil
}

// A listWalk gets the parts of a list that follow its first.
type listWalk struct {
	*check
	render bool
	home   *url.URL
	parts  []*paging.Part
	bytes  int
}

func (w *listWalk) follow(ctx context.Context, first Capture) (_ Capture, err error) {
	if w.home, err = url.Parse(w.target.URL); err != nil {
		return first, errors.New("the URL is invalid")
	}
	first.URL = cmp.Or(first.URL, w.target.URL)
	if err := w.add(ctx, first); err != nil {
		return first, err
	}
	for next := w.next(); next != nil; next = w.next() {
		if len(w.parts) == 1 && w.checkUsable(ctx, first) != nil {
			return first, ctx.Err() // the detector will say what is wrong with it
		}
		err := w.addNext(ctx, next)
		// To stop short of where the last check went would report the rest as removed.
		isBarred := errors.Is(err, errOtherSite) || errors.Is(err, errDisallowed)
		if isBarred && len(w.parts) >= w.exam.PartsBefore {
			w.Setback(ctx, "list not followed to its end", err)
			break
		}
		if err != nil {
			return first, fmt.Errorf("page %d of the list: %w", len(w.parts)+1, err)
		}
	}
	if len(w.parts) > 1 {
		w.exam.Parts = len(w.parts)
		first.Body, err = paging.Join(w.parts)
		first.ContentType = paging.ContentType
	}
	return first, err
}

// next returns the address of the next part, or nil at the end, the limit or a loop.
func (w *listWalk) next() *url.URL {
	next := w.parts[len(w.parts)-1].Next
	if next == nil || len(w.parts) == w.target.Pages || w.has(next) {
		return nil
	}
	return next
}

// has reports whether a part was asked for at u, or came from there.
func (w *listWalk) has(u *url.URL) bool {
	address, asked := u.String(), crawl.Bare(w.home)
	for _, p := range w.parts {
		if address == p.URL.String() || address == asked.String() {
			return true
		}
		asked = p.Next
	}
	return false
}

func (w *listWalk) addNext(ctx context.Context, u *url.URL) error {
	if !crawl.SameSite(w.home, u) {
		return errOtherSite
	}
	if err := w.checkRobots(ctx, u); err != nil {
		return err
	}
	part, err := w.get(ctx, u, w.render)
	if err != nil {
		return err
	}
	if err := w.checkUsable(ctx, part); err != nil {
		return err
	}
	answered, _ := url.Parse(part.URL) // get has parsed it
	if w.has(crawl.Bare(answered)) || !w.robotsAllow(answered) {
		return errors.New("it redirects to an earlier page, or to one that robots.txt disallows")
	}
	return w.add(ctx, part)
}

// get follows a link within the site, which is a GET whatever brought the first part.
func (w *listWalk) get(ctx context.Context, u *url.URL, render bool) (Capture, error) {
	req := Request{URL: crawl.WithUser(w.home, u), Confined: true}
	if w.target.Access != nil {
		access := *w.target.Access
		access.Method, access.Body = "", ""
		if !w.target.isRepeatable() {
			access.Steps = nil
		}
		req.Access = &access
	}
	capture, err := w.request(ctx, req, render)
	if err != nil {
		return capture, err
	}
	capture.URL = cmp.Or(capture.URL, u.String())
	return capture, crawl.CheckAnswer(req.URL, capture.URL)
}

func (w *listWalk) add(ctx context.Context, c Capture) error {
	limits := w.exam.Detector.Limits
	if w.bytes += len(c.Body); w.bytes > limits.MaxBodyBytes {
		return fail.Limit("MaxBodyBytes", limits.MaxBodyBytes)
	}
	next, err := css.Compile(cmp.Or(w.target.Next, paging.RelNext))
	if err != nil {
		return err
	}
	part, err := paging.Parse(ctx, &read.Source{Body: c.Body, ContentType: c.ContentType, URL: c.URL}, next, limits.MaxNesting)
	if err == nil {
		w.parts = append(w.parts, part)
	}
	return err
}

// checkUsable judges a part by itself: among the others, a bot check would pass for an edit.
func (w *listWalk) checkUsable(ctx context.Context, part Capture) error {
	part.Rendered = w.render
	r, _, err := w.exam.Detector.Detect(ctx, detect.State{}, part.internal())
	// A selector may well match on some parts only.
	if err == nil && r.Type == detect.TypeUnusable && r.Fault != detect.FaultNoMatch {
		return fmt.Errorf("%s: %s", r.Fault, r.Detail)
	}
	return err
}

// checkRobots asks for robots.txt once in a check.
func (w *listWalk) checkRobots(ctx context.Context, u *url.URL) (err error) {
	if w.robotsAllow == nil {
		if w.robotsAllow, err = w.readRobots(ctx, u); err != nil {
			return fmt.Errorf("robots.txt: %w", err)
		}
	}
	if !w.robotsAllow(u) {
		return errDisallowed
	}
	return nil
}

func (w *listWalk) readRobots(ctx context.Context, u *url.URL) (func(*url.URL) bool, error) {
	if w.Fetcher == nil {
		return nil, errors.New("the Monitor needs a Fetcher to get it")
	}
	capture, err := w.get(ctx, crawl.RobotsURL(u), false)
	if err != nil {
		return nil, err
	}
	text, err := crawl.RobotsText(capture.Status, capture.Body)
	if err != nil {
		return nil, err
	}
	if len(text) == 0 {
		return func(*url.URL) bool { return true }, nil
	}
	reader, ok := w.Fetcher.(RobotsReader)
	if !ok {
		return nil, errors.New("the Fetcher must be a cif.RobotsReader to obey it")
	}
	return reader.ReadRobots(text)
}
