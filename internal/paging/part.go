// Package paging makes one page of a list that runs over several. It finds the link to
// the next part, takes out the links between the parts, and puts the items of the later
// parts where the first has its own. An item that slides to another part thus stays put.
package paging

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cif/cif/internal/crawl"
	"github.com/cif/cif/internal/css"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/read"
)

// RelNext selects the link that HTML defines for the next part.
const RelNext = `a[rel~="next" i], link[rel~="next" i]`

// A Part is one page of a list.
type Part struct {
	// URL is the address that answered, and Next that of the next part, or nil.
	URL, Next *url.URL

	root *html.Node
}

// Parse reads a part. A body that is not HTML has no next part.
func Parse(ctx context.Context, src *read.Source, next css.Selector, maxDepth int) (*Part, error) {
	address, err := url.Parse(src.URL)
	if err != nil {
		return nil, err
	}
	p := &Part{URL: crawl.Bare(address), root: &html.Node{}}
	if read.Sniff(src).Format != read.HTML {
		return p, nil
	}
	if p.root, err = read.ParseHTML(src, maxDepth); err != nil {
		return nil, err
	}
	p.resolveLinks()
	matcher := css.NewMatcher(ctx)
	for n := range p.root.Descendants() {
		if p.Next == nil && n.Type == html.ElementNode && matcher.Match(next, n) {
			p.Next = linkIn(n)
		}
	}
	return p, ctx.Err()
}

// resolveLinks makes addresses absolute, so that they mean the same in another part.
func (p *Part) resolveLinks() {
	base := p.URL
	if n := find(p.root, "base"); n != nil {
		if declared, err := base.Parse(markup.Attribute(n, "href")); err == nil {
			base = declared
		}
	}
	for n := range p.root.Descendants() {
		for i, a := range n.Attr {
			ref := strings.TrimSpace(a.Val)
			isAddress := a.Key == "href" || a.Key == "src"
			if !isAddress || ref == "" || ref[0] == '#' {
				continue
			}
			if u, err := base.Parse(ref); err == nil {
				n.Attr[i].Val = u.String()
			}
		}
	}
}

func find(root *html.Node, tag string) *html.Node {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && n.Data == tag {
			return n
		}
	}
	return nil
}

// linkIn returns the web address that n links to, or else its first link does, or nil.
func linkIn(n *html.Node) *url.URL {
	if markup.Attribute(n, "href") == "" {
		if n = find(n, "a"); n == nil {
			return nil
		}
	}
	u, err := url.Parse(markup.Attribute(n, "href"))
	if err != nil || u.Host == "" {
		return nil
	}
	return crawl.Bare(u)
}

// position matches a text such as "Page 2 of 3" or "2/3".
var position = regexp.MustCompile(`^\PL*?(?:\pL+ )?(\d+)(?: \pL+ | ?/ ?)(\d+)\PL*$`)

// removePager takes out what tells only how the list is cut: the links to its other
// parts, and the part's own number. numbers holds those of all parts, by address.
func (p *Part) removePager(numbers map[string]int, number, total int) {
	own := strconv.Itoa(number)
	var pager []*html.Node
	for n := range p.root.Descendants() {
		if n.Type == html.TextNode {
			m := position.FindStringSubmatch(strings.TrimSpace(n.Data))
			if m != nil && m[1] == own && m[2] == strconv.Itoa(total) {
				pager = append(pager, n)
			}
		} else if n.Data == "a" && leadsToOtherPart(n, numbers, number) {
			pager = append(pager, n)
		}
	}
	var holders []*html.Node
	for _, n := range pager {
		holders = append(holders, n.Parent, n.Parent.Parent)
		n.Parent.RemoveChild(n)
	}
	isSeen := map[*html.Node]bool{nil: true}
	for _, n := range holders {
		if !isSeen[n] && n.Parent != nil && n.Data != "body" && saysOnly(n, own) {
			n.Parent.RemoveChild(n)
		}
		isSeen[n] = true
	}
}

func leadsToOtherPart(a *html.Node, numbers map[string]int, own int) bool {
	href := markup.Attribute(a, "href")
	if to := numbers[href]; to != 0 {
		return to != own
	}
	return own > 1 && slices.Contains(strings.Fields(markup.Attribute(a, "rel")), "prev")
}

// saysOnly reports whether n holds nothing but a number, and marks such as "|".
func saysOnly(n *html.Node, number string) bool {
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for d := range n.Descendants() {
		text := strings.TrimFunc(d.Data, isMark)
		if d.Type == html.TextNode && text != "" && text != number || d.Data == "img" {
			return false
		}
	}
	return true
}
