package page

import (
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// A Writer collects blocks. It folds white space, drops invisible characters
// and composes accents, so that text which looks the same is the same.
type Writer struct {
	// Always is set on every block written from now on.
	Always Flags

	maxBlocks int
	page      Page
	buf       []byte
	ends      []int32 // where each block ends in buf

	// The block being written.
	start   int
	block   Block
	space   bool // a space is due before the next character
	tabs    int  // so many cell boundaries are due
	compose bool // it may hold decomposed characters
}

// writers keeps buffers that have grown to the size of a page.
var writers = sync.Pool{New: func() any { return new(Writer) }}

// NewWriter returns an empty Writer for a page of at most maxBlocks.
func NewWriter(maxBlocks int) *Writer {
	w := writers.Get().(*Writer)
	*w = Writer{
		maxBlocks: maxBlocks, buf: w.buf[:0], ends: w.ends[:0],
		page: Page{Blocks: w.page.Blocks[:0], Regions: w.page.Regions[:0], Targets: w.page.Targets[:0]},
	}
	return w
}

// A writer that has grown past one of these is not used again, so that one huge
// page does not pin its memory.
const (
	mostBytesKept   = 4 << 20
	mostEntriesKept = 1 << 16
)

func (w *Writer) isHuge() bool {
	entries := max(cap(w.page.Blocks), cap(w.page.Regions), cap(w.page.Targets))
	return cap(w.buf) > mostBytesKept || entries > mostEntriesKept
}

// Release gives up the Writer, and with it the Regions of its page.
func (w *Writer) Release() {
	if w.isHuge() {
		return
	}
	clear(w.page.Regions) // they point into the source
	clear(w.page.Targets)
	writers.Put(w)
}

// Space puts a space before the next text of the current block.
func (w *Writer) Space() { w.space = true }

// Cell puts a cell boundary before the next text of the current block.
func (w *Writer) Cell() { w.tabs++ }

// Len returns the number of finished blocks.
func (w *Writer) Len() int { return len(w.page.Blocks) }

// Full reports whether the page is past its limit, so that writing more is vain.
func (w *Writer) Full() bool { return w.Len() > w.maxBlocks }

// Uncount keeps the current block from counting toward the limit.
func (w *Writer) Uncount() { w.maxBlocks++ }

// Pending returns the length of the current block's text.
func (w *Writer) Pending() int { return len(w.buf) - w.start }

// Current returns the current block, for the caller to set facts other than
// its text and targets.
func (w *Writer) Current() *Block { return &w.block }

// Finished returns a finished block, in the manner of Current.
func (w *Writer) Finished(i int) *Block { return &w.page.Blocks[i] }

// AddTarget gives an address to the current block, or to the next if the
// current one stays empty.
func (w *Writer) AddTarget(address string) { w.page.Targets = append(w.page.Targets, address) }

// AddRegion lists an element that has ended.
func (w *Writer) AddRegion(r *Region) { w.page.Regions = append(w.page.Regions, *r) }

// Break ends the current block, if it has any text.
func (w *Writer) Break() {
	w.tabs = 0
	if w.Pending() > 0 {
		w.finishBlock()
	}
}

func (w *Writer) finishBlock() {
	if w.Full() {
		w.buf = w.buf[:w.start]
		return
	}
	text := w.buf[w.start:]
	if w.compose && norm.NFC.QuickSpan(text) < len(text) {
		w.buf = append(w.buf[:w.start], norm.NFC.Bytes(text)...)
	}
	b := &w.block
	b.Flags |= w.Always
	b.EndTarget = int32(len(w.page.Targets))
	b.TargetHash = hashTargets(0, w.page.Targets[b.FirstTarget:])
	w.page.Blocks = append(Roomy(w.page.Blocks), *b)
	w.ends = append(w.ends, int32(len(w.buf)))
	w.buf = append(w.buf, '\n')
	w.start, w.compose, w.block = len(w.buf), false, Block{FirstTarget: b.EndTarget}
}

// Roomy returns s with room for another element. It doubles, where append would
// copy a long slice five times as often.
func Roomy[E any](s []E) []E {
	if len(s) < cap(s) {
		return s
	}
	return slices.Grow(s, len(s))
}

// hashTargets adds targets to the hash of those before them. The hash has 24
// bits, which states store, and is zero only for no targets.
func hashTargets(hash uint32, targets []string) uint32 {
	for _, target := range targets {
		hash = (hash*31+uint32(xxhash.Sum64String(target)))&0xffffff | 1
	}
	return hash
}

// Lines writes each line of plain text as a block.
func (w *Writer) Lines(s string) {
	start := 0
	for i := range len(s) {
		if s[i] == '\n' || s[i] == '\r' {
			w.Write(s[start:i])
			w.Break()
			start = i
		}
	}
	w.Write(s[start:])
	w.Break()
}

// Page ends the last block and returns them all. Only the page's Regions share
// memory with the Writer or with what was written. Write nothing after it.
func (w *Writer) Page() (*Page, error) {
	w.Break()
	if w.Full() {
		return nil, ErrTooManyBlocks
	}
	p := w.page
	p.Text, p.Blocks, p.Targets = string(w.buf), slices.Clone(p.Blocks), cloneAll(p.Targets)
	start := int32(0)
	for i, end := range w.ends {
		b := &p.Blocks[i]
		b.Text = p.Text[start:end]
		b.Hash = Hash(b.Text)
		b.Linked = min(b.Linked, end-start)
		start = end + 1
	}
	if w.isHuge() {
		w.page.Blocks, w.buf, w.ends, w.start = nil, nil, nil, 0 // they need not wait for Release
	}
	return &p, nil
}

// cloneAll copies strings into one piece of memory.
func cloneAll(texts []string) []string {
	all := strings.Join(texts, "")
	if len(texts) == 1 {
		all = strings.Clone(all) // Join returns a lone string itself
	}
	clones := make([]string, len(texts))
	for i, text := range texts {
		clones[i], all = all[:len(text)], all[len(text):]
	}
	return clones
}
