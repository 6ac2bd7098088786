package input

import (
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// An htmlSink is the markup.Sink that writes the text which a browser would show.
// It is the one normalizer for both a stream and a selector's tree.
type htmlSink struct {
	opts    *Options
	w       *page.Writer
	stack   []frame
	regions []page.Region // those that are open
	targets []string      // addresses to write after their links
	reveal  int           // so many levels of hiding are disregarded

	hidden, shown int  // bytes of unlinked text
	cellHasText   bool // the current table cell
	breakDue      bool // a block ended inside the current cell
	firstCell     bool // the next cell is the first of its row
	starts        bool // the next block is the first of a section element
	titled        bool
	scripted      bool
	lookHash      uint64
}

// frame is what an element passes on to its content.
type frame struct {
	path    uint32
	flags   page.Flags
	heading uint8
	hiding  uint8 // how many elements around are hidden
	after   boundary

	mute, style, linked, pre, inCell bool
	// These say that the element is the last in htmlSink.regions or htmlSink.targets.
	isRegion, hasTarget bool
}

// A boundary is what an element puts between its text and the text around it.
type boundary uint8

const (
	joined boundary = iota
	spaced
	soft // a new block, except at the edge of a table cell
	hard // a new block
)

// newHTMLSink returns a sink that writes to w. With reveal, the outermost hidden
// elements count as shown.
func newHTMLSink(w *page.Writer, opts *Options, reveal bool) *htmlSink {
	h := &htmlSink{opts: opts, w: w, stack: make([]frame, 1, 48), firstCell: true}
	if reveal {
		h.reveal = 1
	}
	return h
}

// mostlyHidden reports whether nearly all prose was in hidden elements, as on
// a page that a script shows once it has loaded.
func (h *htmlSink) mostlyHidden() bool { return h.hidden > 4*h.shown }

// Break ends the current block, between two trees.
func (h *htmlSink) Break() {
	h.w.Break()
	h.firstCell = true
}

// Open implements markup.Sink.
func (h *htmlSink) Open(e *markup.Element) {
	h.stack = append(h.stack, h.stack[len(h.stack)-1])
	c := &h.stack[len(h.stack)-1]
	c.after, c.isRegion, c.hasTarget = joined, false, false
	if h.opts.Look {
		h.look(e, c)
	}
	if c.mute || e.Atom == atom.Meta || e.Atom == atom.Link || e.Foreign && e.Name == "path" { // common, and never with text
		return
	}
	var a attributes
	a.read(e)
	if a.hides(e) && c.hiding < 255 {
		c.hiding++
	}
	if c.mute = h.unseen(e, &a); c.mute {
		return
	}
	if e.Atom == atom.A && a.href != nil || e.Atom == atom.Button || e.Atom == atom.Select {
		c.linked = true
	}
	if int(c.hiding) > h.reveal {
		return
	}
	h.lay(e, c)
	if named := a.class != "" || a.id != "" || a.role != ""; isLandmark(e.Atom) || named && (e.Block() || e.Atom == 0 && !e.Foreign) {
		c.isRegion = true
		h.regions = append(h.regions, page.Region{Atom: e.Atom, Role: a.role, Class: a.class, ID: a.id, First: int32(h.w.Len())})
	}
	if a.role == "timer" {
		c.flags |= page.Timer
	}
	h.content(e, &a, c)
}

// isLandmark reports whether an element tells of the layout by its name alone.
func isLandmark(a atom.Atom) bool {
	switch a {
	case atom.Main, atom.Nav, atom.Header, atom.Footer, atom.Aside, atom.Dialog, atom.Article, atom.Section, atom.Blockquote, atom.Figure:
		return true
	}
	return false
}

// unseen reports whether the element's content is never shown as text.
func (h *htmlSink) unseen(e *markup.Element, a *attributes) bool {
	switch e.Atom {
	case atom.Script:
		h.scripted = h.scripted || !strings.Contains(a.kind, "json")
		return true
	case atom.Style, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes, atom.Datalist, atom.Desc,
		atom.Audio, atom.Video, atom.Canvas, atom.Annotation:
		return true
	case atom.Template:
		return !a.shadowRoot
	case atom.Title:
		return e.Foreign || h.titled
	}
	return e.Foreign && (e.Name == "defs" || e.Name == "symbol" || e.Name == "metadata")
}

// lay places the element in the flow of text.
func (h *htmlSink) lay(e *markup.Element, c *frame) {
	if e.Block() {
		c.after, c.path = soft, c.path*31+uint32(e.Atom)
	}
	switch e.Atom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		c.heading = e.Name[1] - '0'
	case atom.Br:
		if c.heading != 0 || c.inCell && h.w.Pending() < 200 {
			c.after = spaced
		}
	case atom.Button, atom.Img, atom.Input, atom.Textarea:
		c.after = spaced
	case atom.Pre:
		c.pre = true
	case atom.Section:
		h.separate(c.after, c)
		h.starts = true
	case atom.Title:
		c.after, c.flags, h.titled = hard, c.flags|page.Title, true
	case atom.Table, atom.Tr, atom.Caption:
		c.after, c.inCell, h.firstCell = hard, false, true
	case atom.Td, atom.Th:
		if !h.firstCell {
			h.w.Cell()
		}
		c.after, c.inCell = joined, true
		h.firstCell, h.cellHasText, h.breakDue = false, false, false
	}
	h.separate(c.after, c)
}

func (h *htmlSink) separate(b boundary, c *frame) {
	switch {
	case b == joined:
	case b == spaced:
		h.w.Space()
	case b == soft && c.inCell:
		h.breakDue = h.cellHasText
	default:
		h.w.Break()
		h.breakDue = false
	}
}

// content writes what the element shows by its attributes.
func (h *htmlSink) content(e *markup.Element, a *attributes, c *frame) {
	var target string
	switch {
	case a.email != "":
		if address, ok := page.DecodeEmail(a.email); ok {
			h.Text(address)
			c.mute = true
		}
	case e.Atom == atom.A && a.href != nil:
		if strings.Contains(a.rel, "sponsored") {
			c.flags |= page.Sponsored
		}
		target = page.CleanTarget(a.href.Value())
	case e.Atom == atom.Img:
		if a.alt != nil {
			h.Text(a.alt.Value())
		}
		if a.src != nil {
			target = page.CleanTarget(a.src.Value())
		}
	case a.role == "img" && a.label != nil && c.inCell: // the tick or cross of a table of features
		h.Text(a.label.Value())
		c.mute = true
	case e.Atom == atom.Button || e.Atom == atom.Select || a.role == "button":
		c.flags |= page.Control
	case e.Atom == atom.Input && a.value != nil && (strings.EqualFold(a.kind, "submit") || strings.EqualFold(a.kind, "button")):
		c.flags, c.linked = c.flags|page.Control, true
		h.Text(a.value.Value())
	}
	if target != "" && h.opts.InlineTargets {
		h.targets, c.hasTarget = append(h.targets, target), true
	} else if target != "" {
		h.w.AddTarget(target)
	}
}

// Text implements markup.Sink.
func (h *htmlSink) Text(s string) {
	c := &h.stack[len(h.stack)-1]
	switch {
	case c.style:
		h.lookHash = h.lookHash*31 + xxhash.Sum64String(s)
	case c.mute:
	case int(c.hiding) > h.reveal:
		if !c.linked {
			h.hidden += len(strings.TrimSpace(s))
		}
	case c.pre:
		for line := range strings.Lines(lineEnds.Replace(s)) {
			h.write(line, c)
			if strings.HasSuffix(line, "\n") {
				h.separate(soft, c)
			}
		}
	default:
		h.write(s, c)
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (h *htmlSink) write(s string, c *frame) {
	w := h.w
	if h.breakDue && strings.TrimSpace(s) != "" {
		h.separate(hard, c)
	}
	before := w.Pending()
	w.Write(s)
	n := w.Pending() - before
	if n == 0 {
		return
	}
	if before == 0 {
		w.Current().Path, w.Current().Heading = c.path, c.heading
	}
	w.Current().Flags |= c.flags
	if h.starts {
		w.Current().Flags |= page.Starts
	}
	h.cellHasText, h.starts = true, false
	if c.linked {
		w.Current().Linked += int32(n)
	} else if c.flags&page.Title == 0 {
		h.shown += n
	}
}

// Close implements markup.Sink.
func (h *htmlSink) Close() {
	c := &h.stack[len(h.stack)-1]
	if c.hasTarget {
		h.write(" <"+h.targets[len(h.targets)-1]+">", c)
		h.targets = h.targets[:len(h.targets)-1]
	}
	h.separate(c.after, c)
	if c.isRegion {
		h.closeRegion(&h.regions[len(h.regions)-1])
		h.regions = h.regions[:len(h.regions)-1]
	}
	h.stack = h.stack[:len(h.stack)-1]
}

// timerBlocks is the most blocks in a countdown: four numbers, their units and a caption.
const timerBlocks = 12

func (h *htmlSink) closeRegion(r *page.Region) {
	r.End = int32(h.w.Len())
	if r.First == r.End {
		return
	}
	h.w.AddRegion(r)
	if r.End-r.First <= timerBlocks && h.w.Finished(int(r.First)).Linked == 0 && strings.Contains(r.Class, "ountdown") {
		for i := r.First; i < r.End; i++ {
			h.w.Finished(int(i)).Flags |= page.Timer
		}
	}
}

// look adds to the hash of all that can change how the page looks.
func (h *htmlSink) look(e *markup.Element, c *frame) {
	c.style = e.Atom == atom.Style
	for i := range e.Attrs {
		a := &e.Attrs[i]
		switch a.Name {
		case "href":
			if e.Atom != atom.Link && !e.Foreign {
				continue
			}
		case "class", "style", "src", "srcset", "poster", "hidden", "width", "height", "disabled", "open", "fill", "stroke", "d":
		default:
			continue
		}
		h.lookHash = h.lookHash*31 + xxhash.Sum64String(a.Raw()) + uint64(len(a.Name))
	}
}
