// Package pdf reads the text of a PDF as paragraphs.
//
// A detector that has this engine and no selector reads every PDF with it. The
// words do not depend on how the file is set: lines are joined across columns and
// pages, hyphenated words and ligatures are restored, footnotes go to the end,
// page numbers are dropped, and running heads are treated as a web page's footer
// is. So a PDF that is printed again is no change, and an edited word is one.
//
// Text is read in the order in which the file draws it. What form fields and
// stamps draw follows the text of their page, and each field that is filled in is
// a paragraph at the end, as "name: value". Images are not read, and a scan with
// no text layer is refused.
//
// The reader is PDFium, run as WebAssembly with no access to files or the
// network. It is compiled when the first PDF is read, which takes some seconds,
// and is then kept for the life of the process. See [Engine.CacheDir].
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cif/cif"
)

// Engine is the [cif.Engine] for PDF. The zero value is ready to use.
//
// The file and its text may each have [cif.Limits.MaxBodyBytes], and reading may
// take [cif.Limits.MaxSelectTime] for every 10 pages. Past a limit, the error
// wraps [cif.ErrLimit].
type Engine struct {
	// MaxPages is the most pages that a PDF may have. The default is 2,000.
	MaxPages int
	// CacheDir is a folder in which the compiled reader is kept for the next
	// process. It holds machine code, so only you should be able to write to it. By
	// default, or if the folder cannot be used, nothing is kept. A process compiles
	// once, with the CacheDir of the first engine that reads a PDF.
	CacheDir string
}

const defaultMaxPages = 2000

var (
	errNoPDF     = errors.New("the body is no PDF")
	errCutShort  = errors.New("the PDF is damaged: its end is missing")
	errDamaged   = errors.New("the PDF is damaged")
	errEncrypted = errors.New("the PDF is encrypted, and needs a password")
	errNoText    = errors.New("the PDF has no text; it may be a scan")
	errNoLetters = errors.New("the PDF has no text that can be read: its fonts do not say which letters they draw")
)

// Kind implements [cif.Engine].
func (Engine) Kind() cif.SelectorKind { return cif.SelectPDF }

// Compile implements [cif.Engine]. The expression must be empty.
func (e Engine) Compile(expr string, limits cif.Limits) (cif.Extractor, error) {
	if expr != "" {
		return nil, errors.New("a PDF takes no expression")
	}
	if e.MaxPages < 0 {
		return nil, errors.New("MaxPages must not be negative")
	}
	b := bounds{pages: cmp.Or(e.MaxPages, defaultMaxPages), bytes: limits.MaxBodyBytes, time: limits.MaxSelectTime}
	return func(ctx context.Context, c cif.Capture) ([]cif.Fragment, error) { return e.extract(ctx, c.Body, b) }, nil
}

func (e Engine) extract(ctx context.Context, file []byte, b bounds) ([]cif.Fragment, error) {
	if len(file) > b.bytes {
		return nil, fmt.Errorf("%w: MaxBodyBytes is %d", cif.ErrLimit, b.bytes)
	}
	if err := checkWhole(file); err != nil {
		return nil, err
	}
	pages, err := readPages(ctx, compile(e.CacheDir), file, b)
	if err != nil {
		return nil, err
	}
	if err := checkLegible(pages); err != nil {
		return nil, err
	}
	d := readDocument(pages)
	if len(d.paragraphs) == 0 {
		return nil, errNoText
	}
	return d.fragments(), nil
}

func (d document) fragments() []cif.Fragment {
	var fragments []cif.Fragment
	for _, p := range d.paragraphs {
		if p.isHeading {
			fragments = append(fragments, cif.Fragment{Node: headingNode(p.text)})
		} else {
			fragments = append(fragments, cif.Fragment{Text: p.text})
		}
	}
	for _, head := range d.heads {
		fragments = append(fragments, cif.Fragment{Text: head, Chrome: true})
	}
	return fragments
}

func headingNode(text string) *html.Node {
	heading := &html.Node{Type: html.ElementNode, DataAtom: atom.H2, Data: atom.H2.String()}
	heading.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	return heading
}

// checkWhole refuses a file that was cut short. PDFium would repair it, and the
// pages that are lost would look like an edit.
func checkWhole(file []byte) error {
	const headerWithin = 1024 // as far as readers look for it
	if !bytes.Contains(file[:min(len(file), headerWithin)], []byte("%PDF-")) {
		return errNoPDF
	}
	// A file that was updated, or made for the web, has earlier ends too.
	end := bytes.LastIndex(file, []byte("%%EOF"))
	if end < 0 || bytes.Contains(file[end:], []byte(" obj")) {
		return errCutShort
	}
	return nil
}

// checkLegible refuses a text that is mostly glyphs with no known letter.
func checkLegible(pages []page) error {
	characters, unknown := 0, 0
	for _, p := range pages {
		for _, w := range p.words {
			for _, r := range w.text {
				characters++
				if r == unknownLetter || unicode.Is(unicode.Co, r) {
					unknown++
				}
			}
		}
	}
	if unknown > characters/2 {
		return errNoLetters
	}
	return nil
}
