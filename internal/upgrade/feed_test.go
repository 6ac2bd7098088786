package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
)

func TestAnItemThatWasStoredUnderItsSecondTitleIsAdopted(t *testing.T) {
	item := func(titles, text string) cif.Capture {
		return cif.Capture{Body: []byte("<rss><channel><item><guid>9</guid>" + titles + "<description>" + text + "</description></item></channel></rss>")}
	}
	for text, isEdit := range map[string]bool{"The mill is open": false, "The mill is shut": true} {
		p := newPupil(t, cif.Options{})
		var err error
		p.det, err = cif.NewDetector(cif.Options{}, feed.Engine{})
		require.NoError(t, err)
		p.see(item("<title>Episode nine</title>", "The mill is open"))
		p.age(2)
		r := p.see(item("<itunes:title>Episode nine</itunes:title><title>Live on Friday</title>", text))
		assert.Equal(t, isEdit, r.Changed, text)
		assert.Equal(t, isEdit, r.Importance == cif.Major, text)
	}
}
