package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// A label says whether a block is in the core.
type label int8

const (
	unknown label = iota
	inCore
	outside
)

// A labelledPage has a label for each of its blocks.
type labelledPage struct {
	site
	page   *page.Page
	labels []label
}

var unlimited = read.Options{MaxBlocks: math.MaxInt32, MaxNesting: math.MaxInt32, MaxJSONDepth: math.MaxInt32}

func sourceOf(c cif.Capture) *read.Source {
	return &read.Source{Body: c.Body, ContentType: c.ContentType, URL: c.URL}
}

// readHTML returns nil for a capture that is something else.
func readHTML(c cif.Capture) *page.Page {
	reading, err := read.Read(context.Background(), sourceOf(c), &unlimited)
	if err != nil || reading.Format != read.HTML {
		return nil
	}
	return reading.Whole // never released, so that it keeps its regions
}

func loadBenchmark(folder string) (pages []labelledPage, err error) {
	names, _ := filepath.Glob(filepath.Join(folder, "*.html"))
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no pages", folder)
	}
	for _, name := range names {
		var truth struct {
			URL     string `json:"url"`
			Content string `json:"main_content"`
		}
		body, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		labels, err := os.ReadFile(strings.TrimSuffix(name, ".html") + ".json")
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(labels, &truth); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if p := readHTML(cif.Capture{Body: body, ContentType: "text/html; charset=utf-8", URL: truth.URL}); p != nil {
			pages = append(pages, labelledPage{siteOf(truth.URL), p, labelByText(p, truth.Content)})
		}
	}
	return pages, nil
}

// letters returns the letters and digits of a text, in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// distinctive is the fewest letters that do not stand in a text by chance.
const distinctive = 30

// labelByText labels the blocks of a page, given the text of its core. A short block,
// which a menu may repeat, is in the core if it lies between two long ones that are.
func labelByText(p *page.Page, core string) []label {
	core = letters(core)
	labels := make([]label, len(p.Blocks))
	first, last := len(labels), -1
	for i := range p.Blocks {
		text := letters(p.Blocks[i].Text)
		head, tail := text[:min(len(text), distinctive)], text[max(len(text)-distinctive, 0):]
		switch {
		case text == "" || p.Blocks[i].Flags&page.Title != 0:
		case !strings.Contains(core, head) && !strings.Contains(core, tail):
			labels[i] = outside
		case len(text) >= distinctive:
			labels[i], first, last = inCore, min(first, i), i
		default:
			labels[i] = inCore
		}
	}
	if last < 0 {
		return make([]label, len(labels)) // the page does not show its core without scripts
	}
	labelByChance(p, labels, first, last)
	return labels
}

// labelByChance corrects the short blocks that are in the text of the core only by chance.
func labelByChance(p *page.Page, labels []label, first, last int) {
	const margin = 4 // blocks, for a headline and a byline
	found := slices.Clone(labels)
	isOutside := func(i int) bool { return i < 0 || i >= len(found) || found[i] == outside }
	for i := range labels {
		isShortMatch := found[i] == inCore && len(letters(p.Blocks[i].Text)) < distinctive
		isFar := i < first-margin || i > last+margin
		switch {
		case p.Blocks[i].Heading == 1 && p.Blocks[i].Linked == 0 && i <= last:
			labels[i] = inCore
		case !isShortMatch:
		case isFar && p.Blocks[i].Linked > 0:
			labels[i] = outside
		case isFar, isOutside(i-1) && isOutside(i+1):
			labels[i] = unknown
		}
	}
}

// squash writes a text as the labels of a series do.
func squash(text string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(text))), "")
}

// labelByRange labels the blocks of a document whose labels say where its prose starts
// and ends. It returns nil if the page has no such range.
func labelByRange(p *page.Page, truth eval.Truth) []label {
	first, last := -1, -1
	for i := range p.Blocks {
		text := squash(p.Blocks[i].Text)
		if first < 0 && strings.Contains(text, truth.ContentFrom) {
			first = i
		}
		if strings.Contains(text, truth.ContentTo) {
			last = i
		}
	}
	if first < 0 || last < first {
		return nil
	}
	const margin = 4 // blocks that may be a title, a date or an address
	labels := make([]label, len(p.Blocks))
	for i := range labels {
		switch {
		case first <= i && i <= last:
			labels[i] = inCore
		case i < first-margin || i > last+margin:
			labels[i] = outside
		}
	}
	return labels
}

// isNamed reports whether a text holds one that the labels give as added or removed.
func isNamed(text string, truth eval.Truth) bool {
	text = squash(text)
	return slices.ContainsFunc(slices.Concat(truth.Added, truth.Removed), func(s string) bool { return strings.Contains(text, squash(s)) })
}

// labelByEdit labels the blocks of a page that another version lacks, or returns nil.
// Those of a real edit are in the core. Other words that changed are not, while a
// clock or a counter may stand anywhere.
func labelByEdit(p, other *page.Page, truth eval.Truth) (labels []label) {
	withoutDigits := func(text string) string { return strings.Join(strings.FieldsFunc(letters(text), unicode.IsDigit), "") }
	hashes, wordings := map[uint64]bool{}, map[string]bool{}
	var differing []int
	for _, b := range other.Blocks {
		hashes[b.Hash] = true
	}
	for i, b := range p.Blocks {
		if !hashes[b.Hash] {
			differing = append(differing, i)
		}
	}
	if differing == nil {
		return nil
	}
	for _, b := range other.Blocks {
		wordings[withoutDigits(b.Text)] = true
	}
	for _, i := range differing {
		text := p.Blocks[i].Text
		var l label
		switch {
		case truth.Label == eval.LabelChanged && (len(differing) == 1 || isNamed(text, truth)):
			l = inCore
		case truth.Label == eval.LabelSame && !wordings[withoutDigits(text)]:
			l = outside
		default:
			continue
		}
		if labels == nil {
			labels = make([]label, len(p.Blocks))
		}
		labels[i] = l
	}
	return labels
}
