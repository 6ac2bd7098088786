package ciftest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/cif/cif"
)

// A Generator makes a page, and then visits of it with noise and edits.
type Generator struct {
	*rand.Rand
	Now     time.Time
	Content []string // the blocks that edits go to
	Noise   []Noise
}

// Noise is a block that differs by itself. Its text starts with its mark.
type Noise struct {
	Mark   string
	Before int // the content block that it precedes
	Text   func() string
}

// NewGenerator returns the same page and visits for the same seed.
func NewGenerator(seed uint64) *Generator {
	g := &Generator{Rand: rand.New(rand.NewPCG(seed, 7)), Now: Start}
	for range 30 {
		g.Content = append(g.Content, g.Sentence())
	}
	for range 3 {
		g.Content[g.IntN(len(g.Content))] = fmt.Sprintf("%s costs $%d", g.Word(), 10+g.IntN(80))
	}
	variants, turn := [2]string{g.Sentence(), g.Sentence()}, 0
	flip := func() int { // in turn at first, and then by chance, in runs under five
		turn++
		if turn > 4 && turn%4 > 1 {
			return g.IntN(2)
		}
		return turn % 2
	}
	kinds := []func() string{
		func() string { return fmt.Sprintf("Updated %d minutes ago", 2+g.IntN(50)) },
		func() string { return fmt.Sprintf("· %d comments", 1+2*g.IntN(400)) },
		func() string { return "$9.50, " + g.Now.Format(time.DateTime) },
		func() string { return fmt.Sprintf("build a%xf0 of the site", g.Uint64()) },
		func() string { return variants[flip()] },
		g.Sentence,
	}
	for i, kind := range kinds {
		if g.IntN(4) > 0 {
			g.Noise = append(g.Noise, Noise{fmt.Sprintf("Noise%c", 'A'+i), 2 + 5*i, kind})
		}
	}
	return g
}

// Word returns a word of no language.
func (g *Generator) Word() string {
	word := make([]byte, 5+g.IntN(4))
	for i := range word {
		word[i] = "bcdfghklmnprstvz"[g.IntN(16)]
	}
	return string(word)
}

// Sentence returns six words or more.
func (g *Generator) Sentence() string {
	words := make([]string, 6+g.IntN(9))
	for i := range words {
		words[i] = g.Word()
	}
	return strings.Join(words, " ") + "."
}

// Edit changes the content, and returns text that the diff must hold.
func (g *Generator) Edit() string {
	i := g.IntN(len(g.Content))
	switch old := g.Content[i]; {
	case strings.Contains(old, "$"):
		g.Content[i] = old + "9"
	case g.IntN(4) == 0:
		g.Content[i] += "</p><p>" + g.Sentence()
		return g.Content[i][len(old)+7:]
	case g.IntN(4) == 0 && old != "" && !strings.Contains(old, "<"):
		g.Content[i] = ""
		return old
	default:
		word := g.Word()
		g.Content[i] = word + " " + old
		return word
	}
	return g.Content[i][strings.LastIndex(g.Content[i], "$"):]
}

// Capture returns the page as it is now, with fresh noise.
func (g *Generator) Capture() cif.Capture {
	var b strings.Builder
	fmt.Fprintf(&b, `<nav><a href="/">Home</a> <a href="/%s">%s</a></nav><main class="%s">`, g.Word(), []string{"Sale", "News"}[g.IntN(2)], g.Word())
	for i, block := range g.Content {
		if i%10 == 0 {
			fmt.Fprintf(&b, "<h2>Part %c</h2>", 'A'+i/10)
		}
		for _, n := range g.Noise {
			if n.Before == i {
				fmt.Fprintf(&b, "<p>Above %c</p><p>%s %s</p><p>Below %[1]c</p>", 'a'+i, n.Mark, n.Text())
			}
		}
		fmt.Fprintf(&b, "<div><p>%s</p></div>\n", block)
	}
	c := Capture(b.String() + "</main>")
	c.Time = g.Now
	return c
}

// WarmUp is how many visits noise may take to be learned.
const WarmUp = 5
