package notify

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/digest"
	"github.com/cif/cif/internal/inert"
	"github.com/cif/cif/report"
)

// A message is an alert with the held ones that it takes along, or a digest of held ones.
type message struct {
	id   string
	time time.Time
	lead *cif.Alert // nil in a digest; its Earlier are in held
	held []cif.Alert
}

func alertMessage(a cif.Alert) message {
	held := a.Earlier
	a.Earlier = nil
	return message{id: a.ID, time: a.Result.Time, lead: &a, held: held}
}

func digestMessage(t time.Time, alerts []cif.Alert) message {
	var ids []string
	for _, a := range alerts {
		ids = append(ids, a.ID)
	}
	return message{id: digest.ID(ids), time: t, held: alerts}
}

// alerts returns all that the message covers, the lead last.
func (m message) alerts() []cif.Alert {
	if m.lead == nil {
		return m.held
	}
	return append(slices.Clone(m.held), *m.lead)
}

// without returns the message less some of its alerts.
func (m message) without(isKnown func(cif.Alert) bool) message {
	held := slices.DeleteFunc(slices.Clone(m.held), isKnown)
	keepsLead := m.lead != nil && !isKnown(*m.lead)
	isWhole := m.lead == nil && len(held) == len(m.held)
	if keepsLead || isWhole {
		m.held = held
		return m
	}
	return digestMessage(m.time, held)
}

func urlsOf(a cif.Alert) []string {
	if len(a.URLs) > 0 {
		return a.URLs
	}
	return []string{a.URL}
}

// urls lists each page of the message once.
func (m message) urls() (all []string) {
	seen := map[string]bool{}
	for _, a := range m.alerts() {
		for _, url := range urlsOf(a) {
			if !seen[url] {
				seen[url] = true
				all = append(all, url)
			}
		}
	}
	return all
}

const recoveredNote = "The page can be checked again"

func (m message) headline() string {
	switch {
	case m.lead == nil:
		return fmt.Sprintf("Digest: %s on %s", count(len(m.held), "minor change"), count(len(m.urls()), "page"))
	case m.lead.Recovered && !m.lead.Result.Changed && len(m.lead.URLs) > 1:
		return count(len(m.lead.URLs), "page") + " can be checked again"
	case m.lead.Recovered && !m.lead.Result.Changed:
		return recoveredNote
	}
	return inert.Line(report.Headline(m.lead.Result))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// body returns the lines that follow the headline.
func (m message) body(colour bool) string {
	var sections []string
	if m.lead != nil {
		sections = append(sections, details(*m.lead, colour))
	}
	if m.lead != nil && len(m.held) > 0 {
		sections = append(sections, "Minor, from earlier checks:\n")
	}
	for _, a := range m.held {
		sections = append(sections, section(a, colour))
	}
	return strings.Join(sections, "\n")
}

// section is an alert among others, under its own headline.
func section(a cif.Alert, colour bool) string {
	return alertMessage(a).headline() + "\n" + details(a, colour)
}

// details gives an alert's first page, its edits, and then its other pages, where
// hundreds of them push nothing out of sight.
func details(a cif.Alert, colour bool) string {
	var b strings.Builder
	urls := urlsOf(a)
	b.WriteString(inert.Line(urls[0]))
	if len(urls) > 1 {
		fmt.Fprintf(&b, " and %s", count(len(urls)-1, "more page"))
	}
	b.WriteString("\n")
	if a.Recovered && a.Result.Changed {
		fmt.Fprintln(&b, "!", recoveredNote)
	}
	if a.Dropped > 0 {
		fmt.Fprintln(&b, "! Earlier changes that were not delivered:", a.Dropped)
	}
	if a.Result.Summary != "" {
		fmt.Fprintln(&b, "!", inert.Line(a.Result.Summary))
	}
	if a.Result.Changed {
		if len(a.Edits) > 0 { // a stored result has lost its own
			a.Result.Edits = a.Edits
		}
		b.WriteString(report.Text(a.Result, colour))
	}
	for _, url := range urls[1:] {
		fmt.Fprintln(&b, "Also on", inert.Line(url))
	}
	return b.String()
}

const cutNote = "…\n! The rest did not fit in this message.\n"

// cut shortens text to size bytes, of which the last are then the note.
func cut(text string, size int, note string) string {
	if len(text) <= size {
		return text
	}
	return prefix(text, size-len(note)) + note
}

// prefix returns the whole characters in the first size bytes of a longer text.
func prefix(text string, size int) string {
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
