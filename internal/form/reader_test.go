package form

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
)

var visit = time.Date(2026, time.March, 2, 8, 7, 9, 0, time.UTC)

func read(text string, flags page.Flags) Reading {
	return (&Reader{Visit: visit, Language: "en"}).Read(text, flags)
}

const token = "q3Zk8PwX1mT7vB2nL9cR4yH6sD0fG5jA8uE1oK3iW7x"

func TestProseIsItsOwnSkeleton(t *testing.T) {
	for _, text := range []string{"We sail (when it's dry) - and so may you.", "Oar\tash, well-dried", "価格は未定です。"} {
		r := read(text, 0)
		assert.Equal(t, page.Hash(text), r.Skeleton, text)
		assert.Nil(t, r.Values, text)
	}
}

func TestWhatAChangeTouches(t *testing.T) {
	for _, c := range []struct {
		before, after         string
		sameSkeleton, sameKey bool
	}{
		{"Posted 3 hours ago by Ann", "Posted a day ago by Ann", true, true},
		{"Oar $1,200", "Oar US$1200.00", true, true},
		{"Oar $1,200", "Oar $1,300", true, false},
		{"Room for 4", "Room for 12", true, false},
		{"Build 8f3a11", "Build facade", true, false},
		{"Key " + token + "==", "Key x" + token, true, false},
		{"Room for four", "Room for five", false, false},
	} {
		before, after := read(c.before, 0), read(c.after, 0)
		assert.Equal(t, c.sameSkeleton, before.Skeleton == after.Skeleton, c.after)
		assert.Equal(t, c.sameKey, before.Key(nil) == after.Key(nil), c.after)
	}
}

func TestNumerals(t *testing.T) {
	now := unixMinutes(visit)
	for _, c := range []struct {
		text    string
		kind    NumeralKind
		measure Measure
		value   int32
	}{
		{"1,204 reviews", Figure, Count, 1204},
		{"55m", Figure, Age, now - 55},
		{"2026-03-02T08:07:09Z", Clock, Stamp, now},
		{"1772438829000", Clock, Stamp, now},
		{"2 March 2026", Today, Date, now - 8*60 - 7},
		{"Deadline: 2 March 2026", Figure, Unmeasured, 0},
		{"9 March 2026, 08:07", Figure, Minute, now + 7*minutesPerDay},
		{"web7", ID, Unmeasured, 0},
		{token, ID, Unmeasured, 0},
	} {
		r := read(c.text, 0)
		require.Len(t, r.Get().Numerals, 1, c.text)
		n := r.Numerals[0]
		assert.Equal(t, []any{c.kind, c.measure, c.value}, []any{n.Kind, n.Measure, n.Value}, c.text)
	}
}

func TestAKeyMakesANumberAnID(t *testing.T) {
	assert.Equal(t, ID, read("orderId: 4815162", page.Keyed).Numerals[0].Kind)
	assert.Equal(t, Figure, read("paid: 4815162", page.Keyed).Numerals[0].Kind)
}

func TestAPatternIsCutOut(t *testing.T) {
	r := Reader{Patterns: []*regexp.Regexp{regexp.MustCompile(`node-\w+`)}}
	before, after := r.Read("From node-a with love", 0), r.Read("From node-b with love", 0)
	assert.Equal(t, page.Hash("From with love"), before.Skeleton)
	assert.Equal(t, before.Key(nil), after.Key(nil))
	assert.NotEqual(t, before.Noise[reason.Pattern], after.Noise[reason.Pattern])
}

func TestLikeness(t *testing.T) {
	const text = "Members may borrow any boat in the yard once they have shown that they can right it"
	whole, edited, other := read(text+" alone", 0), read(text+" quickly", 0), read("Soup and bread are served at noon", 0)
	assert.Greater(t, Likeness(&whole, &edited), SketchLanes/2)
	assert.Less(t, Likeness(&whole, &other), SketchLanes/2)
}

// FuzzRead checks that nothing starts at a term which the reader passes over as plain.
func FuzzRead(f *testing.F) {
	for _, text := range []string{
		"Posted an hour ago, for US $5 or ₸ 900 (a decade on)", "Request ID: abc-11", "On Monday 2 March, web7 is down.",
		"see /" + token + " and x-" + token, `userId: "4815162"`, "Good morning! Cart (2)", "昨日 3時間前",
	} {
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, isData bool) {
		r := Reader{Visit: visit, Language: "en"}
		r.Read(text, 0)
		c := &r.cell
		c.Record = isData
		c.Split(text)
		for i := range c.Terms {
			if plainEnd(c, i, openersOf(c)) == i {
				continue
			}
			r.values, r.namesID = Values{}, false
			require.Equal(t, i+1, r.step(i), c.Terms[i].Text)
			require.Zero(t, r.values, c.Terms[i].Text)
			require.False(t, r.namesID)
		}
	})
}
