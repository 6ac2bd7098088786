package read

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// signs are the positions of what has no text, and tells that a page asks for a
// sign-in or is still loading.
type signs struct {
	passwords, busy []int32
	loaders         page.Memo[bool] // by class
}

// loaderClasses are parts of the class names of what stands in for content that is loading.
var loaderClasses = strings.Fields("pinner keleton oader oading himmer animate-pulse placeholder-glow placeholder-wave")

// credentials are what a browser fills in to sign in, other than a password.
var credentials = strings.Fields("username one-time-code")

func (h *htmlSink) openSigns(e *markup.Element, a *attributes, f *frame) {
	switch e.Atom {
	case atom.Input:
		if a.hasType("password") || containsAny(attribute(e, "autocomplete"), credentials) {
			h.passwords = append(h.passwords, f.start.Block)
		}
	case atom.Img, atom.Iframe, atom.Body, atom.Html:
	default:
		if a.busy || isEndlessProgress(e, a) {
			h.busy = append(h.busy, f.start.Block)
		} else if a.class != "" && !e.Foreign || e.Atom == atom.Svg {
			f.ends |= endsLoader
		}
	}
}

// isEndlessProgress reports whether e is a progress bar with no value, which is a spinner.
func isEndlessProgress(e *markup.Element, a *attributes) bool {
	isBar := e.Atom == atom.Progress || a.role == "progressbar"
	return isBar && attribute(e, "value") == "" && attribute(e, "aria-valuenow") == ""
}

// closeLoader notes an element that has a class, if it is empty and named as a loader.
func (h *htmlSink) closeLoader(f *frame) {
	if h.w.Mark() == f.start && h.loaders.Of(f.class, namesLoader) {
		h.busy = append(h.busy, f.start.Block)
	}
}

func namesLoader(classes string) bool {
	return containsAny(classes, loaderClasses) && !containsAny(classes, transferClasses)
}

// transferClasses are parts of class names that hold one of loaderClasses by chance.
var transferClasses = strings.Fields("pload ownload")

// moveSigns renumbers the positions, after blocks have been dropped.
func (s *signs) moveSigns(moved []int32) {
	for _, positions := range [][]int32{s.passwords, s.busy} {
		for i, position := range positions {
			positions[i] = moved[position]
		}
	}
}
