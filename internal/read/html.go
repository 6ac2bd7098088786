package read

import (
	"math"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// ParseHTML builds the tree of a source for a selector to search.
func ParseHTML(src *Source, maxDepth int) (*html.Node, error) {
	source, err := Decode(src.Body, src.ContentType)
	if err != nil {
		return nil, err
	}
	b := markup.NewBuilder()
	_, err = markup.Dialect{MaxDepth: maxDepth, XHTML: Sniff(src).IsXHTML}.Scan(source, b)
	return b.Root(), err
}

// readHTML streams the page, and builds a tree only if that is needed.
func (r *reader) readHTML() (err error) {
	r.markup, err = Decode(r.src.Body, r.src.ContentType)
	if err != nil {
		return err
	}
	defer r.releaseTree()
	selects := r.extract == nil && (r.opts.CSS != nil || r.opts.Ignored != nil)
	root, err := r.readWhole(selects)
	switch {
	case err != nil:
		return err
	case r.extract != nil:
		return r.readExtracted()
	case selects:
		return r.readSelected(root)
	}
	return nil
}

func (r *reader) scan(sink markup.Sink) (err error) {
	r.Ending, err = markup.Dialect{MaxDepth: r.opts.MaxNesting, XHTML: r.kind.IsXHTML}.Scan(r.markup, sink)
	return err
}

// readWhole sets r.Whole. It returns the tree if that is wanted, or else may return nil.
func (r *reader) readWhole(wantsTree bool) (root *html.Node, err error) {
	build := func() error {
		b := r.newBuilder()
		err := r.scan(b)
		root = b.Root()
		return err
	}
	// The whole page only tells of its health if a part is watched.
	isWatched := !wantsTree && r.extract == nil
	sink := r.newSink(isWatched, true)
	produce := func() error { return r.scan(sink) }
	if wantsTree {
		b := r.newBuilder()
		err = r.scan(markup.Tee{Builder: b, Other: sink})
		root = b.Root()
	} else {
		err = produce()
	}
	if err != nil {
		return nil, err
	}
	if sink.needsTree {
		if root == nil {
			_ = build() // the same source has just been scanned
		}
		produce = func() error {
			(&markup.Walker{Sink: sink, Compose: true}).Walk(root)
			return nil
		}
		r.restart(sink, reveal{})
		_ = produce()
	}
	if err := r.revealIfNeeded(sink, produce); err != nil {
		return nil, err
	}
	r.base = r.base.Within(sink.base)
	r.Whole, err = r.pageOf(sink)
	return root, err
}

// newBuilder returns a builder whose tree lasts until releaseTree.
func (r *reader) newBuilder() *markup.Builder {
	r.builder = markup.NewBuilder()
	return r.builder
}

func (r *reader) releaseTree() {
	if r.builder != nil {
		r.builder.Release()
	}
}

// pageOf returns a sink's page, which gets its lists when all has been read.
func (r *reader) pageOf(sink *htmlSink) (*page.Page, error) {
	p, err := sink.page()
	r.outlined = append(r.outlined, outlinedPage{p, sink})
	return p, err
}

// revealIfNeeded goes over the markup again, if nearly all of it was hidden, as
// if it were shown.
func (r *reader) revealIfNeeded(sink *htmlSink, produce func() error) error {
	needed := sink.revealNeeded()
	if needed == (reveal{}) {
		return nil
	}
	r.restart(sink, needed)
	return produce()
}

// sinks keeps stacks and outlines that have grown to the size of a page.
var sinks = sync.Pool{New: func() any { return new(htmlSink) }}

// newSink returns a sink with a writer of its own. One that is not watched
// spares itself the hidden text. Only that of a whole page makes a tree.
func (r *reader) newSink(isWatched, isWhole bool) *htmlSink {
	h := sinks.Get().(*htmlSink)
	h.opts, h.isWatched, h.isWhole = r.opts, isWatched, isWhole
	r.restart(h, reveal{})
	r.sinks = append(r.sinks, h)
	return h
}

func (r *reader) restart(h *htmlSink, revealed reveal) {
	h.reset(r.newWriter(), revealed)
	if h.isWhole {
		h.tree, h.top().inTree = page.NewTree(), true
		r.trees = append(r.trees, h.tree)
	}
}

// reset makes the sink write a new page to w.
func (h *htmlSink) reset(w *page.Writer, revealed reveal) {
	if h.hidden != nil {
		h.hidden.Release()
	}
	*h = htmlSink{
		w: w, opts: h.opts, isWatched: h.isWatched, isWhole: h.isWhole, firstCell: true,
		stack: append(h.stack[:0], frame{}), regions: h.regions[:0], outline: h.outline, lists: h.lists,
		visibility: visibility{reveal: revealed, hidden: page.NewWriter(math.MaxInt)},
	}
	h.outline.reset()
}

// release gives up the sink, but not its writer.
func (h *htmlSink) release() {
	const mostKept = 1 << 15 // elements
	h.hidden.Release()
	if max(cap(h.stack), cap(h.outline.boxes), cap(h.outline.links), cap(h.lists.owners)) > mostKept {
		return
	}
	clear(h.stack[:cap(h.stack)]) // these point into the source
	clear(h.regions[:cap(h.regions)])
	clear(h.outline.links)
	*h = htmlSink{stack: h.stack, regions: h.regions, outline: h.outline, lists: h.lists}
	sinks.Put(h)
}

// page returns all that the sink has received, but for the lists.
func (h *htmlSink) page() (*page.Page, error) {
	h.Break()
	h.outline.stop()
	if dropped := h.joinSplitPrices(h.repeatedAlts()); len(dropped) > 0 && !h.w.Full() {
		moved := h.w.Drop(dropped)
		h.outline.move(moved)
		h.moveSigns(moved)
		h.moveNotes(moved)
		for i := range h.hidden.Len() {
			b := h.hidden.Finished(i)
			b.ShownBefore = moved[min(int(b.ShownBefore), len(moved)-1)]
		}
	}
	p, err := h.w.Page()
	if err != nil {
		return nil, err
	}
	p.Language, p.Scripted, p.Look = primaryLanguage(h.language), h.scripted, h.look
	p.Reloads, p.Passwords, p.Busy = h.reloads, h.passwords, h.busy
	p.FromNoscript = h.reveal.noscript
	if h.tree != nil {
		h.tree.End()
		p.Tree, h.tree.Language = h.tree, strings.TrimSpace(h.language)
	}
	if h.isWatched {
		hidden, _ := h.hidden.Page() // it has no limit
		p.Hidden = h.noteSwitchedPrices(p.Blocks, hidden.Blocks)
	}
	return p, nil
}

// ShownText returns the text of the markup that produce sends, a block to a
// line. The size of that markup bounds it, so it has no limits and cannot fail.
func ShownText(produce func(markup.Sink)) string {
	w := page.NewWriter(math.MaxInt)
	defer w.Release()
	h := sinks.Get().(*htmlSink)
	defer h.release()
	h.opts = &unlimited
	h.reset(w, reveal{})
	produce(h)
	p, _ := h.page()
	return p.Text
}

var unlimited = Options{MaxBlocks: math.MaxInt, MaxNesting: math.MaxInt}
