// Package rendered reads the HTML that package chromium returns.
//
// To any HTML parser, that HTML holds what the browser showed, in the order
// shown. cif also needs what it did not show: to list changes in hidden text,
// to let selectors match the page's own tree, and to compare with baselines
// that hold such text. So the rest is kept in comments:
//
//	<!--cif-rendered-->                 follows the doctype, and announces the others
//	<!--cif-folded BASE64-->            markup that belongs here, and is not shown here
//	<!--cif-copy-->…<!--/cif-copy-->    a slot's copy of markup that is folded elsewhere
//	<!--cif-frame-->…<!--/cif-frame-->  the content of a frame, as <div data-cif-frame>
//
// Folded markup may hold frames, but no folds or copies. Copies hold no marks,
// and a frame holds no marks of frames.
package rendered

import (
	"bytes"
	"encoding/base64"
)

const (
	prefix     = "<!DOCTYPE html><!--cif-rendered-->"
	foldStart  = "<!--cif-folded "
	foldEnd    = "-->"
	copyStart  = "<!--cif-copy-->"
	copyEnd    = "<!--/cif-copy-->"
	frameStart = "<!--cif-frame-->"
	frameEnd   = "<!--/cif-frame-->"
)

// Unfold returns the page's own tree. Each outermost hidden element has the
// attribute data-cif-hidden, shadow roots are declarative, and the content of a
// frame follows it in <div data-cif-frame>. Any other body is returned as it
// is, at no cost. The result is never longer than body.
func Unfold(body []byte) []byte {
	if !bytes.HasPrefix(body, []byte(prefix)) {
		return body
	}
	body = replace(body, copyStart, copyEnd, drop)
	return replace(body, foldStart, foldEnd, decode)
}

// WithoutFrames is like [Unfold], and leaves out the content of frames. The
// result has the elements and text that the first release rendered. The body
// may have been unfolded already.
func WithoutFrames(body []byte) []byte {
	if !bytes.HasPrefix(body, []byte(prefix)) {
		return body
	}
	return replace(Unfold(body), frameStart, frameEnd, drop)
}

func drop([]byte) []byte { return nil }

// decode gives nothing for a damaged fold, which is then the comment that it
// looks like.
func decode(folded []byte) []byte {
	markup, err := base64.StdEncoding.AppendDecode(nil, folded)
	if err != nil {
		return nil
	}
	return markup
}

// replace puts with(inside) in the place of each start, inside, end.
func replace(body []byte, start, end string, with func(inside []byte) []byte) []byte {
	out := make([]byte, 0, len(body))
	for {
		before, rest, _ := bytes.Cut(body, []byte(start))
		inside, after, closed := bytes.Cut(rest, []byte(end))
		if !closed {
			return append(out, body...)
		}
		out = append(out, before...)
		out = append(out, with(inside)...)
		body = after
	}
}
