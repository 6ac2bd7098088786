package read

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/css"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// ErrSelectTime is returned when CSS selectors take more than Options.MaxSelectTime.
var ErrSelectTime = errors.New("input: the selector takes too long")

// A matcher applies CSS selectors until its time is up or its context ends.
// Its answers count only if err then returns nil.
type matcher struct {
	*css.Matcher
	ctx    context.Context
	cancel context.CancelFunc
}

func (r *reader) newMatcher() *matcher {
	limit := cmp.Or(r.opts.MaxSelectTime, time.Duration(math.MaxInt64))
	ctx, cancel := context.WithTimeoutCause(r.ctx, limit, ErrSelectTime)
	return &matcher{css.NewMatcher(ctx), ctx, cancel}
}

func (m *matcher) err() error { return context.Cause(m.ctx) }

// outermost appends the matches below n that are inside no other match, nor
// inside an element that is closed to selectors.
func (m *matcher) outermost(found []*html.Node, n *html.Node, selector css.Selector, isClosed func(*html.Node) bool) []*html.Node {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type != html.ElementNode:
		case m.Match(selector, c):
			found = append(found, c)
		case !isClosed(c):
			found = m.outermost(found, c, selector, isClosed)
		}
	}
	return found
}

func (r *reader) selectIn(root *html.Node, selector css.Selector) ([]*html.Node, error) {
	m := r.newMatcher()
	defer m.cancel()
	isClosed := func(n *html.Node) bool {
		return n.DataAtom == atom.Template && !markup.IsShadowRoot(n)
	}
	found := m.outermost(nil, root, selector, isClosed)
	return found, m.err()
}

// readSelected reads what the CSS selector picks, or with none the whole tree.
func (r *reader) readSelected(root *html.Node) error {
	if r.opts.CSS == nil {
		return r.readFragments([]Fragment{{Node: root}}, false)
	}
	found, err := r.selectIn(root, r.opts.CSS)
	if err != nil {
		return err
	}
	fragments := make([]Fragment, len(found))
	for i, n := range found {
		fragments[i].Node = n
	}
	return r.readFragments(fragments, true)
}

// readSelectedXML reads the elements of XML that the CSS selector picks.
func (r *reader) readSelectedXML() error {
	root, err := ParseXML(r.src.Body, r.opts.MaxNesting)
	if err != nil {
		return err
	}
	restore := lowerNames(root)
	found, err := r.selectIn(root, r.opts.CSSForXML)
	if err != nil {
		return err
	}
	ignored, err := r.selectIn(root, r.opts.Ignored)
	if err != nil {
		return err
	}
	restore()

	found, ignored = setAside(found, ignored)
	w := r.newDataWriter()
	xmlWriter{dataWriter: w}.siblings(found, nil, topSpot)
	w.Always = page.Excluded
	for _, n := range ignored {
		xmlWriter{dataWriter: w}.element(n, topSpot)
	}
	p, err := w.Page()
	if err == nil {
		r.setPart(&Part{Page: p, Selected: true, Matched: len(found)+len(ignored) > 0})
	}
	return err
}

// setAside takes the ignored elements out of those that were found, and returns
// what is left and what it took.
func setAside(found, ignored []*html.Node) (kept, taken []*html.Node) {
	if len(ignored) == 0 {
		return found, nil
	}
	isIgnored := map[*html.Node]bool{}
	for _, n := range ignored {
		isIgnored[n] = true
	}
	for _, n := range found {
		if isIgnored[n] {
			taken = append(taken, n)
			continue
		}
		kept = append(kept, n)
		for _, inner := range slices.Collect(n.Descendants()) {
			if isIgnored[inner] {
				inner.Parent.RemoveChild(inner)
				taken = append(taken, inner)
			}
		}
	}
	return kept, taken
}

// lowerNames puts the names of elements and attributes in lower case, as
// selectors are, and returns what puts them back.
func lowerNames(root *html.Node) (restore func()) {
	written := map[*string]string{}
	lower := func(name *string) {
		if lowered := strings.ToLower(*name); lowered != *name {
			written[name] = *name
			*name = lowered
		}
	}
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		lower(&n.Data)
		for i := range n.Attr {
			lower(&n.Attr[i].Key)
		}
	}
	return func() {
		for name, was := range written {
			*name = was
		}
	}
}
