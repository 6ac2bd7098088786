package lexicon

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/cif/cif/internal/words"
)

// Compile reads the files of words under root, which is this package's folder,
// and returns the contents of each file of the folder "compiled", by name.
func Compile(root fs.FS) (map[string][]byte, error) {
	files, err := fs.Glob(root, "words/*.txt")
	if err != nil {
		return nil, err
	}
	c := compiler{phrases: map[uint64]*draft{}}
	for _, file := range files {
		text, err := fs.ReadFile(root, file)
		if err != nil {
			return nil, err
		}
		language := c.language(strings.TrimSuffix(path.Base(file), ".txt"))
		if err := c.read(string(text), language); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	phrases, senses := c.tables()
	if len(senses)/senseSize > math.MaxUint16 {
		return nil, errors.New("too many senses for a slot to point to")
	}
	return map[string][]byte{"phrases.bin": phrases, "senses.bin": senses, "lists.txt": c.listLines()}, nil
}

type compiler struct {
	phrases   map[uint64]*draft // by key
	lists     [numLists][]string
	languages []string
}

// A draft is a slot of the phrase table before it is written.
type draft struct {
	classes   Class
	senses    []sense
	continues bool
}

// A sense is what a phrase means in some languages.
type sense struct {
	class     Class
	value     string
	languages uint64
}

// language returns the bit of a language, or all bits for the common file.
func (c *compiler) language(tag string) uint64 {
	if tag == "common" {
		return math.MaxUint64
	}
	if !slices.Contains(c.languages, tag) {
		c.languages = append(c.languages, tag)
	}
	return 1 << slices.Index(c.languages, tag)
}

// read adds the phrases of one file.
func (c *compiler) read(text string, languages uint64) error {
	var name, value string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			name, value, _ = strings.Cut(strings.Trim(line, "[]"), " ")
			continue
		}
		for _, phrase := range splitPhrases(line) {
			if err := c.add(name, phrase, sense{classNamed(name), value, languages}); err != nil {
				return err
			}
		}
	}
	return nil
}

func splitPhrases(line string) []string {
	phrases := strings.Split(strings.ReplaceAll(line, `\,`, "\x00"), ", ")
	for i, phrase := range phrases {
		phrases[i] = strings.ReplaceAll(phrase, "\x00", ",")
	}
	return phrases
}

// add puts a phrase into the list or the class of that name.
func (c *compiler) add(name, phrase string, s sense) error {
	if list := slices.Index(listNames[:], name); list >= 0 {
		c.lists[list] = append(c.lists[list], strings.ToLower(phrase))
		return nil
	}
	if s.class == 0 {
		return fmt.Errorf("no class or list is named %q", name)
	}
	if s.class == Currency && s.value == "" {
		s.value = phrase
	}
	if len(s.value) > senseSize-senseValue {
		return fmt.Errorf("the value %q is too long", s.value)
	}
	c.draftOf(phrase).add(s)
	if s.class&joinable != 0 {
		c.draftOf(strings.ReplaceAll(phrase, " ", "")).add(s)
	}
	return nil
}

// draftOf returns the draft of a phrase, and makes one for each of its starts.
func (c *compiler) draftOf(phrase string) *draft {
	var key uint64
	last := &draft{}
	for token := range words.All(phrase) {
		last.continues = true
		key = extend(key, Fold(phrase[token.Start:token.End]))
		if c.phrases[key] == nil {
			c.phrases[key] = &draft{}
		}
		last = c.phrases[key]
	}
	return last
}

func (d *draft) add(s sense) {
	d.classes |= s.class
	for i := range d.senses {
		if known := &d.senses[i]; known.class == s.class && known.value == s.value {
			known.languages |= s.languages
			return
		}
	}
	d.senses = append(d.senses, s)
}

func (c *compiler) tables() (phrases, senses []byte) {
	// Most words of a page are unknown, and a half-empty table says so quickly.
	slots := uint64(1) << bits.Len(uint(2*len(c.phrases)))
	phrases = make([]byte, slots*slotSize)
	for _, key := range slices.Sorted(maps.Keys(c.phrases)) {
		i := key & (slots - 1)
		for binary.LittleEndian.Uint64(phrases[i*slotSize+slotKey:]) != 0 {
			i = (i + 1) & (slots - 1)
		}
		slot, d := phrases[i*slotSize:], c.phrases[key]
		binary.LittleEndian.PutUint64(slot[slotKey:], key)
		binary.LittleEndian.PutUint64(slot[slotClasses:], uint64(d.classes))
		binary.LittleEndian.PutUint16(slot[slotFirstSense:], uint16(len(senses)/senseSize))
		slot[slotSenses] = uint8(len(d.senses))
		if d.continues {
			slot[slotContinues] = 1
		}
		for _, s := range d.senses {
			senses = append(senses, s.encode()...)
		}
	}
	return phrases, senses
}

func (s sense) encode() []byte {
	encoded := make([]byte, senseSize)
	binary.LittleEndian.PutUint64(encoded[senseLanguages:], s.languages)
	encoded[senseClass] = uint8(bits.TrailingZeros64(uint64(s.class)))
	copy(encoded[senseValue:], s.value)
	return encoded
}

func (c *compiler) listLines() (lines []byte) {
	for _, phrases := range c.lists {
		slices.Sort(phrases)
		lines = fmt.Appendln(lines, strings.Join(slices.Compact(phrases), "\t"))
	}
	return lines
}
