package lexicon

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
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
	c := compiler{classes: classNames(), byKey: map[uint64]*draft{}, drafts: []*draft{{}}}
	for _, pattern := range []string{"words/*.txt", "cldr/*.txt"} {
		files, err := fs.Glob(root, pattern)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if err := c.read(root, file); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	phrases, senses := c.rows()
	if max(len(c.drafts), len(senses)/senseSize) > math.MaxUint16 {
		return nil, errors.New("too many phrases for the tables")
	}
	return map[string][]byte{
		"index.bin": c.index(), "phrases.bin": phrases, "senses.bin": senses, "lists.txt": c.listLines(),
	}, nil
}

type compiler struct {
	classes map[string]Class
	drafts  []*draft // by Phrase
	byKey   map[uint64]*draft
	lists   [numLists][]string
}

// A draft is a row of the phrase table before it is written.
type draft struct {
	key             uint64
	classes, onward Class
	senses          []Sense
}

// A header is a line in brackets.
type header struct {
	name string
	Sense
}

// read adds the phrases of one file.
func (c *compiler) read(root fs.FS, file string) error {
	text, err := fs.ReadFile(root, file)
	if err != nil {
		return err
	}
	languages := c.language(strings.TrimSuffix(path.Base(file), ".txt"))
	if languages == 0 {
		return errors.New("too many languages for a set")
	}
	var h header
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			h = c.parseHeader(line, languages)
			continue
		}
		for _, phrase := range splitPhrases(line) {
			if err := c.add(h, phrase); err != nil {
				return err
			}
		}
	}
	return nil
}

// language returns the set for a file's name.
func (c *compiler) language(tag string) Languages {
	if tag == "common" {
		return AllLanguages
	}
	tags := &c.lists[languageTags]
	if !slices.Contains(*tags, tag) {
		*tags = append(*tags, tag)
	}
	return 1 << slices.Index(*tags, tag)
}

func (c *compiler) parseHeader(line string, languages Languages) header {
	line, local := strings.CutPrefix(strings.Trim(line, "[]"), "local ")
	name, value, _ := strings.Cut(line, " ")
	return header{name, Sense{Class: c.classes[name], Value: value, Languages: languages, Local: local}}
}

func splitPhrases(line string) []string {
	phrases := strings.Split(strings.ReplaceAll(line, `\,`, "\x00"), ", ")
	for i, phrase := range phrases {
		phrases[i] = strings.ReplaceAll(phrase, "\x00", ",")
	}
	return phrases
}

// add puts a phrase into the list or the class that the header names.
func (c *compiler) add(h header, phrase string) error {
	if list := slices.Index(listNames[:languageTags], h.name); list >= 0 {
		c.lists[list] = append(c.lists[list], strings.ToLower(phrase))
		return nil
	}
	if h.Class == 0 {
		return fmt.Errorf("no class or list is named %q", h.name)
	}
	if h.Class == CurrencyCode && h.Value == "" {
		h.Value = phrase
	}
	if len(h.Value) > senseSize-senseValue {
		return fmt.Errorf("the value %q is too long", h.Value)
	}
	c.addSense(phrase, h.Sense)
	if h.Class&AnyCurrency != 0 {
		c.draftOf(extend(0, Fold(words.Last(phrase)))).classes |= CurrencyEnd
	}
	if h.Class&joinable != 0 {
		c.addSense(strings.ReplaceAll(phrase, " ", ""), h.Sense)
	}
	return nil
}

// addSense makes a draft for the phrase and for each of its starts.
func (c *compiler) addSense(phrase string, s Sense) {
	d := c.drafts[0]
	for token := range words.All(phrase) {
		d.onward |= s.Class
		hash := Fold(phrase[token.Start:token.End])
		if token.Kind == words.Number {
			hash = AnyNumber
		}
		d = c.draftOf(extend(d.key, hash))
	}
	d.classes |= s.Class
	for i := range d.senses {
		known := &d.senses[i]
		if known.Class == s.Class && known.Value == s.Value && known.Local == s.Local {
			known.Languages |= s.Languages
			return
		}
	}
	d.senses = append(d.senses, s)
}

func (c *compiler) draftOf(key uint64) *draft {
	if c.byKey[key] == nil {
		c.byKey[key] = &draft{key: key}
		c.drafts = append(c.drafts, c.byKey[key])
	}
	return c.byKey[key]
}

func (c *compiler) index() []byte {
	// Most words of a page are unknown, and a half-empty table says so quickly.
	slots := 1 << bits.Len(uint(2*len(c.drafts)))
	index := make([]byte, slots*slotSize)
	for phrase := 1; phrase < len(c.drafts); phrase++ {
		key := c.drafts[phrase].key
		slot := int(key) & (slots - 1)
		for binary.LittleEndian.Uint16(index[slot*slotSize+slotPhrase:]) != 0 {
			slot = (slot + 1) & (slots - 1)
		}
		binary.LittleEndian.PutUint16(index[slot*slotSize+slotPhrase:], uint16(phrase))
		binary.LittleEndian.PutUint16(index[slot*slotSize+slotCheck:], checkOf(key))
	}
	return index
}

func (c *compiler) rows() (phrases, senses []byte) {
	for _, d := range c.drafts {
		var row [rowSize]byte
		binary.LittleEndian.PutUint64(row[rowKey:], d.key)
		binary.LittleEndian.PutUint64(row[rowClasses:], uint64(d.classes))
		binary.LittleEndian.PutUint64(row[rowOnward:], uint64(d.onward))
		binary.LittleEndian.PutUint16(row[rowFirstSense:], uint16(len(senses)/senseSize))
		binary.LittleEndian.PutUint16(row[rowSenses:], uint16(len(d.senses)))
		phrases = append(phrases, row[:]...)
		for _, s := range d.senses {
			senses = append(senses, s.encode()...)
		}
	}
	return phrases, senses
}

func (s Sense) encode() []byte {
	encoded := make([]byte, senseSize)
	binary.LittleEndian.PutUint64(encoded[senseLanguages:], uint64(s.Languages))
	encoded[senseClass] = uint8(bits.TrailingZeros64(uint64(s.Class)))
	if s.Local {
		encoded[senseLocal] = 1
	}
	copy(encoded[senseValue:], s.Value)
	return encoded
}

func (c *compiler) listLines() (lines []byte) {
	for list, phrases := range c.lists {
		if List(list) != languageTags {
			phrases = slices.Compact(slices.Sorted(slices.Values(phrases)))
		}
		lines = fmt.Appendln(lines, strings.Join(phrases, "\t"))
	}
	return lines
}
