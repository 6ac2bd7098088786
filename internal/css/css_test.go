package css

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

const sample = `<div class="a 10" id=x><h2>T</h2> <p title="a > b">1<p class=a>2<b>3</b><!-- c --><p>4</p><div><p><b class="x:y">5</b></div></div>
	<ul><li>6<li class=a><p>7<li><h2>8</h2><p>9<li><li></ul>`

func parse(t testing.TB, source string) *html.Node {
	root, err := html.Parse(strings.NewReader(source))
	require.NoError(t, err)
	return root
}

// agree holds a selector to cascadia on every element.
func agree(t *testing.T, root *html.Node, expr string) {
	theirs, theirErr := cascadia.ParseGroup(expr)
	ours, err := Compile(expr)
	require.Equal(t, theirErr, err)
	m := NewMatcher(t.Context())
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			require.Equal(t, theirs.Match(n), m.Match(ours, n), "%q on %s", expr, n.Data)
		}
	}
}

func TestSelectorsMatchAsInCascadia(t *testing.T) {
	compounds := strings.Split(`p|div|*|.a|li|h2|b|#x|[title="a > b"]|.\31 0|.x\:y|p:contains("2")|:first-child|:not(.a)|li:not(h2 ~ p, .a)|`+
		`:has(h2 + p)|div:HAS( p b )|:haschild(b)|:nth-child(odd)|li:nth-child(n + 2)|:nth-last-child(-n+2)|p:nth-of-type(2n)|`+
		`:nth-last-of-type(even).a|:nth-child(2)|:nth-child(0n+1)|:matches(^[(4])|p/* > */`, "|")
	joiners := []string{" ", " > ", ">", "+", " ~ ", ", ", "\n"}
	root, random := parse(t, sample), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		expr := compounds[random.IntN(len(compounds))]
		for range random.IntN(3) {
			expr += joiners[random.IntN(len(joiners))] + compounds[random.IntN(len(compounds))]
		}
		agree(t, root, expr)
	}
}

func FuzzSelector(f *testing.F) {
	f.Add(`div:has(h2 ~ p) > p:not([title='a,b']):nth-child(2n+1), .\31 0 b`)
	root := parse(f, sample)
	f.Fuzz(func(t *testing.T, expr string) {
		if len(expr) < 200 { // cascadia is exponential in the nesting of :has
			agree(t, root, expr)
		}
	})
}

// A countingContext counts how often it is asked, which is once for each element tested.
type countingContext struct {
	context.Context
	asked int
}

func (c *countingContext) Err() error {
	c.asked++
	return c.Context.Err()
}

func TestWorkIsLinear(t *testing.T) {
	const elements = 2000
	root := parse(t, strings.Repeat("<div>", 100)+strings.Repeat("<p>x</p>", elements))
	for _, expr := range []string{"h2 ~ p", "h2 ~ p ~ p ~ p", "h2 div div p", "div:has(h2 ~ p)", "p:not(h2 ~ p) ~ h2", "div:has(h2) > p"} {
		s, err := Compile(expr)
		require.NoError(t, err)
		ctx := &countingContext{Context: t.Context()}
		m := NewMatcher(ctx)
		for n := range root.Descendants() {
			assert.False(t, m.Match(s, n))
		}
		assert.Greater(t, ctx.asked, elements, expr)
		assert.Less(t, ctx.asked, 5*elements, expr)
	}
}
