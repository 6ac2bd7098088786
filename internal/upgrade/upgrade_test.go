package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/detect"
)

// age makes the pupil's baseline one of an earlier reading.
func (p *pupil) age(reading uint8) {
	s, err := detect.Open(ciftest.Marshal(p.T, p.state), func(options []byte) (detect.Recipe, error) {
		return detect.Recipe{Options: options}, nil
	})
	require.NoError(p, err)
	s.Known.Reading = reading
	require.NoError(p, p.state.UnmarshalJSON(ciftest.Marshal(p.T, s)))
}

func TestOnlyTheSameWordsAreAdopted(t *testing.T) {
	const quiet, doubt, edit = "quiet", "doubt", "edit"
	for name, c := range map[string]struct {
		reading             uint8
		before, after, want string
	}{
		"other blocks":            {2, "<p>Oars for hire<p>Ask the crew", "<p>Oars for<p>hire Ask the crew", quiet},
		"other cells":             {2, "<p>Oars £5", "<table><tr><td>Oars<td>£5</table>", quiet},
		"lines of a cell":         {2, "<table><tr><td>Oars Sails<td>£5</table>", "<p>Oars<p>Sails<p>£5", quiet},
		"a mark that is new":      {1, "<p><button>Book now</button>", "<p><button disabled>Book now</button>", quiet},
		"a mark that was read":    {2, "<p><button>Book now</button>", "<p><button disabled>Book now</button>", doubt},
		"the level of an item":    {2, "<ul><li>Oars<li>Short ones</ul>", "<ul><li>Oars<ul><li>Short ones</ul></ul>", quiet},
		"indentation":             {2, "<pre>tls:\nstrict</pre>", "<pre>tls:\n  strict</pre>", quiet},
		"the file of a link":      {2, "<p><a href=/a>Fees</a>", "<p><a href=/a.pdf>Fees</a>", quiet},
		"a gauge":                 {2, "<p>Berths taken", "<p>Berths taken <meter value=0.4></meter>", quiet},
		"a mark and a figure":     {1, "<p>Oars £5 a day", "<p>Oars <s>£6</s> a day", edit},
		"text that was not read":  {2, "<p>Oars for hire", "<p>Oars for hire<p>Ask the crew", doubt},
		"a number before an item": {2, "<p>Oars for hire", "<p>4. Oars for hire", doubt},
		"a line that was chrome":  {2, "<p>Oars are for hire at the quay</p><nav>by the day</nav>", "<p>Oars are for hire by the day at the quay", doubt},
		"that line and a word":    {2, "<p>Oars are for hire at the quay</p><nav>by the day</nav>", "<p>Oars are for hire by the day at the mill", edit},
		"a word":                  {2, "<p>Dogs are allowed on the quay", "<p>Dogs are banned on the quay", edit},
		"a word more":             {2, "<p>Dogs are allowed on the quay", "<p>Dogs are not allowed on the quay", edit},
		"a digit more":            {2, "<p>Oars cost £5", "<p>Oars cost £50", edit},
		"figures that join":       {2, "<p>Berths: 1<p>2 are free", "<p>Berths: 12 are free", edit},
		"a sign":                  {2, "<p>The low is 5 degrees", "<p>The low is -5 degrees", edit},
		"a paragraph less":        {2, "<p>Oars for hire<p>Refunds are given in full", "<p>Oars for hire", edit},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPupil(t, cif.Options{})
			p.see(capture(0, c.before))
			p.age(c.reading)
			o := p.state.Field().Observe(cif.Sectionize(ciftest.Normalize(t, capture(1, c.after), cif.Options{})))
			assert.Equal(t, c.want != quiet, o.Changed)
			assert.Equal(t, c.want == doubt, o.Reason == cif.MinorUpgrade)

			r := p.see(capture(1, c.after))
			require.Equal(t, c.want != quiet, r.Changed)
			switch c.want {
			case quiet:
				assert.Equal(t, cif.ReasonUpgrade, r.Ignored[0].Reason)
			case doubt:
				assert.Equal(t, cif.Minor, r.Importance)
				assert.Equal(t, cif.MinorUpgrade, r.Edits[0].Reason)
				assert.Contains(t, r.Detail, "upgrade")
			case edit:
				assert.Equal(t, cif.Major, r.Importance)
			}
			assert.False(t, p.see(capture(2, c.after+" ")).Changed)
		})
	}
}

func TestAHeldEditOutlastsAnUpgrade(t *testing.T) {
	p := newPupil(t, cif.Options{})
	p.see(capture(0, "<p>Oars cost £5"))
	p.det = ciftest.Detector(t, cif.Options{Sensitivity: 0.9})
	require.False(t, p.see(capture(1, "<p>Oars cost £6")).Changed)
	p.age(1)
	p.det = ciftest.Detector(t, cif.Options{})
	r := p.see(capture(2, "<p>Oars cost <s>£6</s>"))
	require.Len(t, r.Edits, 1)
	assert.Equal(t, "Oars cost £5", r.Edits[0].Before)
	assert.Equal(t, cif.Major, r.Importance)
}

func TestThePathOfAnImageThatIsNoLongerReadIsInDoubt(t *testing.T) {
	p := newPupil(t, cif.Options{})
	p.see(capture(0, "<p>Oars for hire<p>/img/oar.svg"))
	p.age(2)
	r := p.see(capture(1, "<p>Oars for hire<p><img alt=/img/oar.svg>"))
	require.Len(t, r.Edits, 1)
	assert.Equal(t, cif.MinorUpgrade, r.Edits[0].Reason)
}
