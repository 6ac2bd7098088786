// Package xpath selects parts of HTML and XML by XPath 1.0.
//
// An expression may give elements, attributes, text or a scalar. Zero, false
// and the empty string are values; only an empty node set matches nothing. In
// XML, names are local: //entry/title needs no prefix for a default namespace,
// and any prefix in the expression is disregarded.
package xpath

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xpath"
	"golang.org/x/net/html"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/read"
)

// Engine is the [cif.Engine] for [cif.SelectXPath].
type Engine struct{}

// Kind implements [cif.Engine].
func (Engine) Kind() cif.SelectorKind { return cif.SelectXPath }

// prefixed matches a string literal, or a name with a prefix (and no axis).
var prefixed = regexp.MustCompile(`("[^"]*"|'[^']*')|[\pL_][\pL\d_.-]*:([\pL_*])`)

// Compile implements [cif.Engine].
func (Engine) Compile(expr string, limits cif.Limits) (cif.Extractor, error) {
	expr = prefixed.ReplaceAllString(expr, "$1$2")
	if _, err := xpath.Compile(expr); err != nil {
		return nil, err
	}
	return func(ctx context.Context, c cif.Capture) ([]cif.Fragment, error) {
		root, isXML, err := parse(&read.Source{Body: c.Body, ContentType: c.ContentType}, limits.MaxNesting)
		if err != nil {
			return nil, err
		}
		tooSlow := fmt.Errorf("%w: Limits.MaxSelectTime is %v", cif.ErrLimit, limits.MaxSelectTime)
		ctx, cancel := context.WithTimeoutCause(ctx, limits.MaxSelectTime, tooSlow)
		defer cancel()
		return evaluate(ctx, expr, root, isXML)
	}, nil
}

func parse(src *read.Source, maxDepth int) (root *html.Node, isXML bool, err error) {
	if read.Sniff(src).Format == read.XML {
		root, err = read.ParseXML(read.XMLBody(src), maxDepth)
		return root, true, err
	}
	root, err = read.ParseHTML(src, maxDepth)
	return root, false, err
}

func evaluate(ctx context.Context, expr string, root *html.Node, isXML bool) (found []cif.Fragment, err error) {
	defer func() { // the library reports by panic, and has no other way to be stopped
		if p := recover(); p != nil {
			found, err = nil, context.Cause(ctx)
			if err == nil {
				err = fmt.Errorf("xpath: %v", p)
			}
		}
	}()
	// A compiled expression keeps state while it runs, so each run has its own.
	switch v := xpath.MustCompile(expr).Evaluate(&navigator{*htmlquery.CreateXPathNavigator(root), ctx}).(type) {
	case *xpath.NodeIterator:
		return collect(v, isXML), nil
	case float64:
		return []cif.Fragment{{Text: strconv.FormatFloat(v, 'f', -1, 64)}}, nil
	default:
		return []cif.Fragment{{Text: fmt.Sprint(v)}}, nil
	}
}

// collect lists the matches, but for elements inside one that is listed.
func collect(matches *xpath.NodeIterator, isXML bool) (found []cif.Fragment) {
	listed := map[*html.Node]bool{}
	inside := func(n *html.Node) bool {
		for n != nil && !listed[n] {
			n = n.Parent
		}
		return n != nil
	}
	for matches.MoveNext() {
		at := matches.Current().(*navigator)
		n, kind := at.Current(), at.NodeType()
		switch {
		case kind != xpath.ElementNode && kind != xpath.RootNode:
			found = append(found, cif.Fragment{Text: at.Value()})
		case inside(n):
		case isXML:
			listed[n], found = true, append(found, cif.Fragment{Text: lines(n)})
		default:
			listed[n], found = true, append(found, cif.Fragment{Node: n})
		}
	}
	return found
}

// lines returns the text in an XML element, each element's on a line.
func lines(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(strings.Join(strings.Fields(d.Data), " ") + "\n")
		}
	}
	return text.String()
}
