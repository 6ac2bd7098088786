package page

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// A Writer collects blocks. It folds white space, drops invisible characters
// and composes accents, so that text which looks the same is the same.
type Writer struct {
	opts Options
	page Page
	buf  []byte
	ends []int32 // where each block ends in buf

	// The block being written.
	start   int
	block   Block
	space   bool // a space is due before the next character
	tabs    int  // so many cell boundaries are due
	compose bool // it may hold decomposed characters

	// Always is set on every block written from now on.
	Always Flags
}

// NewWriter returns an empty Writer.
func NewWriter(opts Options) *Writer {
	w := writers.Get().(*Writer)
	*w = Writer{
		opts: opts, buf: w.buf[:0], ends: w.ends[:0],
		page: Page{Blocks: w.page.Blocks[:0], Regions: w.page.Regions[:0], Targets: w.page.Targets[:0]},
	}
	return w
}

// largestKept is the size, in bytes, past which a buffer is not used again.
const largestKept = 4 << 20

// writers keeps buffers that have grown to the size of a page.
var writers = sync.Pool{New: func() any { return new(Writer) }}

// Release gives up the Writer, and with it the Regions of its page.
func (w *Writer) Release() {
	if cap(w.buf) < largestKept && cap(w.page.Regions) < largestKept/64 && cap(w.page.Targets) < largestKept/16 {
		clear(w.page.Regions) // they point into the source
		clear(w.page.Targets)
		writers.Put(w)
	}
}

// plain marks the bytes that are copied as they are.
var plain = func() (p [256]bool) {
	for b := '!'; b <= '~'; b++ {
		p[b] = true
	}
	return p
}()

// plainRun returns how much of s is plain bytes with single spaces between them.
// Prose is nearly all that, so it tests eight bytes at a time.
func plainRun(s string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(s); i += 7 { // overlapping by one, to see every pair
		x := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
		unprintable := (x | (x + ones) | ^(x + (0x80-' ')*ones)) & highs
		spaces := ^(x + (0x80-'!')*ones) & highs
		if unprintable|spaces&(spaces>>8) != 0 {
			break
		}
	}
	for i < len(s) && (plain[s[i]] || s[i] == ' ' && s[i-1] != ' ') {
		i++
	}
	if s[i-1] == ' ' {
		i--
	}
	return i
}

// Write adds text to the current block.
func (w *Writer) Write(s string) {
	for i := 0; i < len(s); {
		start := i
		if plain[s[i]] {
			i += plainRun(s[i:])
			w.put(s[start:i])
			continue
		}
		for i < len(s) && (s[i] == ' ' || s[i]-'\t' <= '\r'-'\t') {
			i++
		}
		if i > start {
			w.space = true
			continue
		}
		r, n := utf8.DecodeRuneInString(s[i:])
		i += n
		switch {
		case r == utf8.RuneError:
			w.put("\ufffd")
		case unicode.IsSpace(r):
			w.space = true
		case !invisible(r):
			w.compose = w.compose || r >= 0x300 && (r < 0x2010 || r > 0x20bf)
			w.put(s[start:i])
		}
	}
}

// invisible reports whether r is a control, a soft hyphen, a zero-width
// character or a mark of direction.
func invisible(r rune) bool {
	return r < 0xa0 || r == 0xad || 0x200b <= r && r <= 0x200f || 0x202a <= r && r <= 0x202e ||
		0x2060 <= r && r <= 0x2069 || r == 0xfeff || r == 0x61c || r == 0x180e
}

func (w *Writer) put(s string) {
	if w.space && w.tabs == 0 && !w.empty() {
		w.buf = append(w.buf, ' ')
	}
	for ; w.tabs > 0; w.tabs-- {
		w.buf = append(w.buf, '\t')
	}
	w.space = false
	w.buf = append(w.buf, s...)
}

func (w *Writer) empty() bool { return len(w.buf) == w.start }

// Cell puts a cell boundary before the next text.
func (w *Writer) Cell() { w.tabs++ }

// Len returns the number of finished blocks.
func (w *Writer) Len() int { return len(w.page.Blocks) }

// Break ends the current block, if it has any text.
func (w *Writer) Break() {
	w.tabs = 0
	if w.empty() {
		return
	}
	if w.full() {
		w.buf = w.buf[:w.start]
		return
	}
	if text := w.buf[w.start:]; w.compose && norm.NFC.QuickSpan(text) < len(text) {
		w.buf = append(w.buf[:w.start], norm.NFC.Bytes(text)...)
	}
	b := &w.block
	b.Flags |= w.Always
	b.EndTarget = int32(len(w.page.Targets))
	for _, target := range w.page.Targets[b.FirstTarget:] {
		b.TargetHash = (b.TargetHash*31+uint32(xxhash.Sum64String(target)))&0xffffff | 1
	}
	w.page.Blocks = append(w.page.Blocks, *b)
	w.ends = append(w.ends, int32(len(w.buf)))
	w.buf = append(w.buf, '\n')
	w.start, w.compose, w.block = len(w.buf), false, Block{FirstTarget: b.EndTarget}
}

func (w *Writer) full() bool { return w.Len() > w.opts.MaxBlocks }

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

// Page ends the last block and returns them all.
func (w *Writer) Page() (*Page, error) {
	w.Break()
	if w.full() {
		return nil, ErrTooManyBlocks
	}
	p := w.page
	p.Text, p.Blocks, p.Targets = string(w.buf), slices.Clone(p.Blocks), slices.Clone(p.Targets)
	all := strings.Join(append(p.Targets, ""), "") // a copy, so that the source can go
	for i, target := range p.Targets {
		p.Targets[i], all = all[:len(target)], all[len(target):]
	}
	start := int32(0)
	for i, end := range w.ends {
		b := &p.Blocks[i]
		b.Text = p.Text[start:end]
		b.Hash = Hash(b.Text)
		b.Linked = min(b.Linked, end-start)
		start = end + 1
	}
	return &p, nil
}
