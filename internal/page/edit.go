package page

import (
	"slices"
	"strings"
)

// A Mark is a place in what a Writer has written.
type Mark struct {
	// Block is the position that the block has once it is finished, and Offset
	// the length of its text before the mark.
	Block, Offset int32
}

// Mark returns the place of the next text.
func (w *Writer) Mark() Mark { return Mark{int32(w.Len()), int32(w.Pending())} }

// Around returns the current block's text before and after a mark, which is
// valid until the next write. Both are nil if the mark is not in that block.
func (w *Writer) Around(m Mark) (before, after []byte) {
	if int(m.Block) != w.Len() || int(m.Offset) > w.Pending() {
		return nil, nil
	}
	text := w.buf[w.start:]
	return text[:m.Offset], text[m.Offset:]
}

// Replace puts text in the place of the bytes from one offset of the current
// block up to another. The caller keeps the block's spaces single.
func (w *Writer) Replace(from, to int, text string) {
	w.buf = slices.Replace(w.buf, w.start+from, w.start+to, []byte(text)...)
}

// Extend adds text that needs no folding to the last finished block. The current
// block must be empty.
func (w *Writer) Extend(text string) {
	last := len(w.ends) - 1
	w.buf = append(append(w.buf[:w.ends[last]], text...), '\n')
	w.ends[last], w.start = int32(len(w.buf)-1), len(w.buf)
}

// Text returns the text of a finished block, which is valid until the next write.
func (w *Writer) Text(i int) []byte {
	start := int32(0)
	if i > 0 {
		start = w.ends[i-1] + 1
	}
	return w.buf[start:w.ends[i]]
}

// Join puts text in the place of the finished blocks from first up to end. It needs
// no folding, and is no longer than they are with the line feeds between them.
// The first block takes it, and the others must go in the next [Writer.Drop].
func (w *Writer) Join(first, end int, text string) {
	start := w.ends[first] - int32(len(w.Text(first)))
	copy(w.buf[start:], text+"\n")
	w.ends[first] = start + int32(len(text))
	for i := first + 1; i < end; i++ {
		w.ends[i] = max(w.ends[i], w.ends[first])
	}
	if w.Finished(first).Linked > 0 {
		w.Finished(first).Linked = int32(len(text))
	}
}

// Drop removes the finished blocks at the given positions, which ascend. Their
// targets pass to the next block. It returns the new position for each old one,
// and for the end. The current block must be empty.
func (w *Writer) Drop(positions []int32) (moved []int32) {
	blocks := w.page.Blocks
	moved = make([]int32, len(blocks)+1)
	var kept, size, start int32
	for i, end := range w.ends {
		text := w.buf[start : end+1]
		start = end + 1
		moved[i] = kept
		if len(positions) > 0 && positions[0] == int32(i) {
			positions = positions[1:]
			w.passOn(i)
			continue
		}
		size += int32(copy(w.buf[size:], text))
		blocks[kept], w.ends[kept] = blocks[i], size-1
		kept++
	}
	moved[len(blocks)] = kept
	w.page.Blocks, w.ends, w.buf, w.start = blocks[:kept], w.ends[:kept], w.buf[:size], int(size)

	for i := range w.page.Regions {
		r := &w.page.Regions[i]
		r.First, r.End = moved[r.First], moved[r.End]
	}
	w.page.Regions = slices.DeleteFunc(w.page.Regions, func(r Region) bool { return r.First == r.End })
	return moved
}

// passOn gives the next block what it would have had without block i.
func (w *Writer) passOn(i int) {
	if i+1 == w.Len() {
		return
	}
	dropped, next := w.Finished(i), w.Finished(i+1)
	next.Flags |= dropped.Flags & Starts
	next.FirstTarget = dropped.FirstTarget
	next.TargetHash = hashTargets(dropped.TargetHash, w.page.Targets[dropped.EndTarget:next.EndTarget])
}

// Fold returns text as a block would hold it.
func Fold(text string) string {
	isFolded := text == "" || isGraphic(text[0]) && plainRun(text) == len(text)
	if isFolded {
		return text
	}
	w := NewWriter(1)
	defer w.Release()
	w.Write(text)
	w.Break()
	return strings.TrimSuffix(string(w.buf), "\n")
}
