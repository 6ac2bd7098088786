package cif

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/page"
)

// normalizerVersion rises whenever the same bytes may give other blocks or
// labels. It is part of the fingerprint, so an upgrade renews baselines quietly.
const normalizerVersion = 1

// A Document is a capture as a reader sees it: blocks of text, free of markup,
// encoding and white space. It is immutable.
type Document struct {
	page     page.Page
	parts    []part
	embedded []bool
	items    []Item // of a feed, one for each block
	judge    *judge // the options that it was made with

	time             time.Time
	repeat, rendered bool
	notModified      bool
	body, text       uint64 // quick hashes of the raw bytes, and of the blocks with all that is known of them
	fingerprint      uint64
	shot             *shot

	// fault is what rules the capture out with no history, and detail explains it.
	fault  Fault
	detail string
	// health describes a whole page, and is nil for a selection from JSON or XML.
	health            *health.Page
	selected, matched bool
}

// A Block is a paragraph, a heading, a list item, a table row with tabs between
// its cells, a line of plain text, or a JSON value with its path.
type Block struct {
	Text string
	// Targets are the addresses of its links and images, without the parameters
	// that track, carry a session or defeat a cache.
	Targets []string
}

// Normalize turns a capture into blocks. It fails with [ErrOption], [ErrBinary]
// or [ErrLimit]. A capture that is text but no version of the page, such as an
// error page, gives a document whose [Document.Fault] says so.
//
// To normalize many captures, use [Detector.Normalize], which compiles once.
func Normalize(c Capture, opts Options, engines ...Engine) (*Document, error) {
	d, err := NewDetector(opts, engines...)
	if err != nil {
		return nil, err
	}
	return d.Normalize(context.Background(), c)
}

// Blocks returns all blocks, chrome included, in the page's order.
func (d *Document) Blocks() []Block { return d.blocks(0, len(d.page.Blocks)) }

func (d *Document) blocks(first, end int) []Block {
	blocks := make([]Block, 0, end-first)
	for _, b := range d.page.Blocks[first:end] {
		blocks = append(blocks, Block{b.Text, slices.Clone(d.page.Targets[b.FirstTarget:b.EndTarget])})
	}
	return blocks
}

// Fault returns why the capture is no version of its page, with a sentence for
// people if there is more to say, or "" if it looks sound. A [Detector] also
// judges by the URL's history.
func (d *Document) Fault() (fault Fault, detail string) { return d.check(health.History{}), d.detail }

func (d *Document) check(h health.History) Fault {
	if d.health == nil {
		return d.fault
	}
	fault := Fault(health.Check(d.health, h))
	switch {
	case !d.selected:
	case d.matched && (fault == FaultScriptShell || fault == FaultEmpty) && len(d.page.Blocks) > 0:
		return "" // the selector reaches data that the page does not show
	case d.matched && fault == FaultCollapsed && len(d.page.Blocks) > 0:
		return ""
	case d.matched && len(d.page.Blocks) == 0 && h.Size == 0 && d.health.Scripted && !d.rendered:
		return FaultScriptShell // a script has yet to fill the element
	}
	return cmp.Or(fault, d.fault)
}

// A normalizer holds the compiled options that turn bytes into blocks.
type normalizer struct {
	limits               Limits
	page                 page.Options
	css, ignored         cascadia.SelectorGroup
	extract              Extractor // of a selector that is not CSS
	feed                 Extractor
	allowMissing, isFeed bool
	// prints are the fingerprints of fetched and of rendered captures.
	prints [2]uint64
}

func newNormalizer(o *Options, engines []Engine) (*normalizer, error) {
	n := &normalizer{limits: o.Limits.withDefaults(), allowMissing: o.AllowMissing, isFeed: o.Selector.Kind == SelectFeed}
	n.page = page.Options{MaxBlocks: n.limits.MaxBlocks, InlineTargets: o.Targets, Look: o.Visual != ""}
	var err error
	if n.ignored, err = compileCSS("IgnoreSelectors", o.IgnoreSelectors...); err != nil {
		return nil, err
	}
	s := Selector{cmp.Or(o.Selector.Kind, SelectCSS), o.Selector.Expr}
	switch {
	case o.Selector == Selector{}:
		n.feed, err = compileEngine(Selector{Kind: SelectFeed}, n.limits, engines)
	case s.Kind == SelectCSS:
		n.css, err = compileCSS("Selector", s.Expr)
	default:
		if n.extract, err = compileEngine(s, n.limits, engines); err == nil && n.extract == nil {
			err = optionError("Selector", fmt.Errorf("no engine for the kind %q was given", s.Kind))
		}
	}
	n.setPrints(o, normalizerVersion)
	return n, err
}

func (n *normalizer) setPrints(o *Options, version int) {
	parts := []string{
		strconv.Itoa(version), string(cmp.Or(o.Selector.Kind, SelectCSS)), o.Selector.Expr,
		strconv.FormatBool(o.Scope == ScopePage), strconv.FormatBool(o.Targets),
	}
	fetched := xxhash.Sum64String(strings.Join(append(parts, o.IgnoreSelectors...), "\x00"))
	n.prints = [2]uint64{fetched, ^fetched}
}

func (n *normalizer) fingerprint(rendered bool) uint64 {
	if rendered {
		return n.prints[1]
	}
	return n.prints[0]
}

// normalize fills a document from the capture's body.
func (n *normalizer) normalize(ctx context.Context, d *Document, c *Capture) error {
	err := n.read(ctx, d, c)
	if cause := cmp.Or(ctx.Err(), n.limits.explain(err)); cause != nil {
		return cause
	} else if errors.Is(err, page.ErrBinary) {
		return fmt.Errorf("%w: %w", ErrBinary, err)
	} else if err != nil {
		d.fault, d.detail = FaultUnreadable, err.Error()
		d.page, d.items = page.Page{}, nil // what was read before the error is in no section
	}
	return nil
}

// contentHash takes a tenth of a detection's time, so it is computed only when
// the text has changed.
func (d *Document) contentHash() [32]byte { return sha256.Sum256([]byte(d.page.Text)) }

func (n *normalizer) read(ctx context.Context, d *Document, c *Capture) error {
	f, isFeed, err := page.Sniff(c.Body, c.ContentType)
	if err != nil {
		return err
	}
	extract := n.extract
	if isFeed && n.feed != nil {
		extract = n.feed
	}
	if d.selected = extract != nil || n.css != nil; f == page.FormatHTML || n.css != nil {
		return page.WithDecoded(c.Body, c.ContentType, func(source string) error { return n.readHTML(ctx, d, c, source, extract) })
	}
	if extract != nil {
		fragments, err := extract(ctx, *c)
		if err != nil {
			return err
		}
		return n.readFragments(d, fragments, n.isFeed || isFeed && n.feed != nil)
	}
	w := page.NewWriter(n.page)
	defer w.Release()
	if f, err = n.readData(w, c, f); err != nil {
		return err
	}
	if err := d.setPage(w); err != nil {
		return err
	}
	d.divide(layout.Labels{})
	d.health = describe(&d.page, make([]layout.Type, len(d.page.Blocks)), len(d.page.Text)-len(d.page.Blocks))
	d.health.Data = f != page.FormatPlain
	return nil
}

// readData writes JSON, XML or plain text, and returns which it was.
func (n *normalizer) readData(w *page.Writer, c *Capture, f page.Format) (page.Format, error) {
	switch f {
	case page.FormatXML:
		root, err := page.ParseXML(c.Body, n.limits.MaxNesting)
		if err == nil {
			w.XML(root)
		}
		return f, err
	case page.FormatJSON, page.FormatMaybeJSON:
		values, err := page.DecodeJSON(c.Body, n.limits.MaxJSONDepth)
		for _, v := range values {
			w.JSON(v)
		}
		if err == nil || f == page.FormatJSON || page.IsBrokenJSON(c.Body, err) {
			return f, err
		}
	}
	text, err := page.Decode(c.Body, c.ContentType)
	w.Lines(text)
	return page.FormatPlain, err
}

func (d *Document) setPage(w *page.Writer) error {
	p, err := w.Page()
	if err == nil {
		d.page = *p
	}
	return err
}
