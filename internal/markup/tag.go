package markup

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A Tag is an element name as one scanner knows it.
type Tag struct {
	Name string    // in lower case
	Atom atom.Atom // zero for names that the standard does not know

	traits trait
	top    int32 // stack position of the innermost open element of this name, or 0
}

// Block reports whether browsers put the element on lines of its own.
func (t *Tag) Block() bool { return t.traits&block != 0 }

func (t *Tag) is(traits trait) bool { return t.traits&traits != 0 }

type trait uint16

const (
	void        trait = 1 << iota // has no content and no end tag
	rawText                       // its content is not markup
	escapable                     // raw text in which character references count
	block                         // breaks the line
	closesP                       // ends an open paragraph
	special                       // an inline end tag cannot close it
	scope                         // end tags do not look past it
	formatting                    // may overlap blocks
	inHead                        // does not start the body
	optionalEnd                   // may be left open
	breakout                      // ends SVG or MathML content
	tablePart                     // means nothing outside a table
	heading
)

// traitsOf restates the element categories of the HTML standard, section 13.2.
var traitsOf = func() map[string]trait {
	const flow = "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption " +
		"figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p plaintext pre " +
		"search section summary table ul xmp"
	const parts = "caption col colgroup tbody td tfoot th thead tr"
	all := map[string]trait{}
	for traits, names := range map[trait]string{
		block | closesP | special:   flow,
		block | tablePart | special: parts,
		block:                       "body br legend optgroup option",
		void: "area base basefont bgsound br col embed frame hr image img input keygen link meta " +
			"param source track wbr",
		rawText:             "iframe noembed noframes noscript plaintext script style xmp",
		rawText | escapable: "textarea title",
		special:             "body button head html select",
		special | scope:     "applet caption foreignobject html marquee object table td template th",
		formatting:          "a b big code em font i nobr s small strike strong tt u",
		inHead:              "base basefont bgsound link meta noframes noscript script style template title",
		optionalEnd:         "body dd dt head html li optgroup option p rp rt " + parts,
		heading:             "h1 h2 h3 h4 h5 h6",
		breakout: "b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img " +
			"li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] |= traits
		}
	}
	return all
}()

// tagSet interns tags. A small cache in front of the map
// answers nearly every look-up with one string comparison.
type tagSet struct {
	cache  [256]*Tag
	byName map[string]*Tag
	spare  []Tag
}

func (s *tagSet) get(name string) *Tag {
	n := len(name)
	slot := &s.cache[byte(n)*31+name[0]*7+name[n-1]*13+name[n/2]]
	if t := *slot; t != nil && t.Name == name {
		return t
	}
	name = strings.ToLower(name)
	t := s.byName[name]
	if t == nil {
		if s.byName == nil {
			s.byName = make(map[string]*Tag, 64)
		}
		if len(s.spare) == 0 {
			s.spare = make([]Tag, 64)
		}
		name = strings.Clone(name) // the set outlives the source
		t, s.spare = &s.spare[0], s.spare[1:]
		*t = Tag{Name: name, Atom: atom.Lookup([]byte(name)), traits: traitsOf[name]}
		s.byName[name] = t
	}
	*slot = t
	return t
}
