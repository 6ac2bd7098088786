package match

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// A capture is written as parts with ";" between them. A part is a block, or a
// record: its link, ">", and its blocks with "|" between them, the title first.
func capture(script string) (slots []memory.Slot, ids []uint64, records []memory.Record, texts []string) {
	hash := func(text string) uint32 { return uint32(page.Hash(text)) * uint32(min(len(text), 1)) }
	for part := range strings.SplitSeq(script, ";") {
		link, rest, isRecord := strings.Cut(part, ">")
		blocks, number := []string{part}, 0
		if isRecord {
			blocks = strings.Split(rest, "|")
			records = append(records, memory.Record{List: 1, Link: hash(link), Title: hash(blocks[0])})
			number = len(records)
		}
		for i, text := range blocks {
			slot := memory.Slot{Record: int32(number), Place: memory.Place{Role: memory.Watched}}
			slot.Now = memory.Block{Hash: page.Hash(text), Size: int32(len(text)), Reading: new(form.Reader).Read(text, 0)}
			if isRecord {
				slot.Field = uint32(i + 1)
			}
			if isRecord && i == 0 {
				slot.Role |= memory.Title
			}
			slots, ids, texts = append(slots, slot), append(ids, slot.Now.ID()), append(texts, text)
		}
	}
	return slots, ids, records, texts
}

func pair(before, after string) pairing {
	in := &input{Reflows: true}
	in.Old, in.OldID, in.OldRecords, _ = capture(before)
	in.New, in.NewID, in.NewRecords, in.Texts = capture(after)
	return pairPage(in)
}

func TestPage(t *testing.T) {
	const none = None
	for _, c := range []struct {
		why, before, after string
		want               []int // each new block's old position
	}{
		{"an insertion shifts nothing", "Oars;Sails", "Oars;Masts;Sails", []int{0, none, 1}},
		{"an edit keeps its place", "Oars;Launch from the north beach;Sails", "Oars;New;Launch from the south beach;Sails", []int{0, none, 1, 2}},
		{"prices that trade places have changed", "Oars;$5;Sails;$9", "Oars;$9;Sails;$5", []int{0, 1, 2, 3}},
		{"a record goes by its link", "a>Oars|$5;b>Sails|$9", "b>Canvas|$5;a>Oars|$9", []int{2, 3, 0, 1}},
		{"or by its title", ">Oars|Red;>Sails|Blue", ">Sails|Red;>Oars|Blue", []int{2, 3, 0, 1}},
		{"another link is another record", "a>Flat|$500;b>Hut|$9", "c>Flat|$550;b>Hut|$9", []int{none, none, 2, 3}},
		{"unless all links are new", "a>Oars|$5;b>Sails|$9", "c>Oars|$6;d>Sails|$8", []int{0, 1, 2, 3}},
		{"equal titles go by their content", ">Clerk|Hull;>Clerk|York", ">Clerk|York", []int{2, 3}},
		{"a renamed record goes by its text", ">One|Boats are washed after each use;>Two|Keys", ">Two|Keys;>Care|Boats are washed after each use", []int{2, 3, 0, 1}},
		{"a lone entry becomes a list", "Oars;$5", "a>Oars|$5;b>Sails|$5", []int{0, 1, none, none}},
	} {
		assert.Equal(t, c.want, pair(c.before, c.after).OldOf, c.why)
	}
}

func TestTheSameWordsInOtherBlocksAreAReflow(t *testing.T) {
	pairs := pair("Oars;Launch from;the beach;Sails", "Oars;Launch from the beach;Sails")
	assert.Equal(t, Reflow, pairs.Ties[1])
	assert.False(t, pairs.Emptied(1))
	assert.NotEqual(t, Reflow, pair("Oars;1;25;Sails", "Oars;125;Sails").Ties[1], "two numbers are not one")
}

func TestTheFewestBlocksHaveMoved(t *testing.T) {
	pairs := pair("Oars;Sails;Masts;Ropes", "Ropes;Oars;Sails;Masts")
	assert.Equal(t, []int{0}, pairs.Moved(func(int) bool { return true }))
	assert.Nil(t, pairs.Moved(func(j int) bool { return j > 0 }))
}
