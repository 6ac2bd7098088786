package health

import (
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/pack"
)

// A Memory is what the rules keep between the captures of one URL. The zero
// Memory knows nothing. It holds no text.
type Memory struct {
	// These describe the last usable capture, if known is set.
	known, framed  bool
	endsMidTag     bool
	headline, tail uint32
	// Before that, placeholders are those of a page that was refused as a shell.
	placeholders int

	// refusals counts the pages that have been refused since then. refused is
	// the hash of the last one's content, and steady says that it came twice.
	refusals int
	refused  uint32
	// refusedKind tells it from other pages that are refused; see Page.kind.
	refusedKind uint32
	steady      bool
}

// After returns the memory that follows a capture with that fault, or none.
// p is nil for a capture that has no page, or that was not read again.
func (m Memory) After(p *Page, fault Fault) Memory {
	switch {
	case fault == "" && p == nil:
		m.refusals, m.refused, m.refusedKind, m.steady = 0, 0, 0, false
	case fault == "":
		m = Memory{known: true, framed: p.framed, headline: p.headlineHash(), tail: p.tail, placeholders: p.placeholders.count}
		m.endsMidTag = p.Ending == markup.MidTag
	case p != nil && p.Total > 0:
		m.refusals++
		m.steady = p.hash == m.refused
		m.refused, m.refusedKind = p.hash, p.kind()
		if !m.known && fault == Shell {
			m.placeholders = p.placeholders.count
		}
	}
	return m
}

// Refused reports whether a page has been refused since the last usable capture.
func (m Memory) Refused() bool { return m.refusals > 0 }

// Edited reports whether p may be an edit of the page that has been refused:
// that stayed the same, and p differs. What differs every time is a trace of
// the request, and no edit. A first capture that was refused for its placeholders
// need not have come twice, if p has them too.
func (m Memory) Edited(p *Page) bool {
	if p == nil || p.hash == m.refused || p.kind() != m.refusedKind {
		return false
	}
	keepsPlaceholders := !m.known && m.placeholders > 0 && p.placeholders.count >= m.placeholders
	return m.steady || keepsPlaceholders && m.refusals == 1
}

// Code reads or writes the memory.
func (m *Memory) Code(c *pack.Codec) {
	var unused bool // stored states may have it set
	c.Flags(&m.known, &m.framed, &m.endsMidTag, &m.steady, &unused)
	pack.Int(c, &m.headline)
	pack.Int(c, &m.tail)
	pack.Int(c, &m.placeholders)
	pack.Int(c, &m.refusals)
	pack.Int(c, &m.refused)
	pack.Int(c, &m.refusedKind)
}
