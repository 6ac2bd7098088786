package value_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/value"
)

func split(language, text string) *value.Cell {
	c := &value.Cell{Language: language}
	c.Split(text)
	return c
}

func describeStamp(s value.Stamp) (text string) {
	if s.HasDate {
		text = fmt.Sprintf("%d-%02d-%02d", s.Year, s.Month, s.Day)
	}
	if s.EitherWay {
		text += "?"
	}
	if s.HasTime {
		text += fmt.Sprintf(" %02d:%02d", s.Minute/60, s.Minute%60)
	}
	if s.HasSeconds {
		text += fmt.Sprintf(":%02d", s.Second)
	}
	if s.HasZone {
		text += fmt.Sprintf(" %+d", s.Offset)
	}
	return strings.TrimSpace(text)
}

func TestStamp(t *testing.T) {
	for _, c := range []struct{ language, text, want string }{
		{"", "2026-03-02T08:07:09.123+05:30", "2026-03-02 08:07:09 +330"},
		{"", "2026-03-02T08:07:09Z", "2026-03-02 08:07:09 +0"},
		{"", "20260302T080709Z", "2026-03-02 08:07:09 +0"},
		{"", "20260302-080709", "2026-03-02 08:07:09"},
		{"", "2026-03-02_08-07-09", "2026-03-02 08:07:09"},
		{"", "02-MAR-26 08:07", "26-03-02 08:07"},
		{"", "3/2 08:07", "0-02-03? 08:07"},
		{"de", "21.03., 08:07", "0-03-21? 08:07"},
		{"", "17.05.", "0-05-17?"},
		{"de", "So., 17.5.", "0-05-17?"},
		{"fi", "17.05. klo 8.07", "0-05-17? 08:07"},
		{"cs", "17. 5.", "0-05-17?"},
		{"cs", "17. 5. 2026", "2026-05-17?"},
		{"", "8.07pm", "20:07"},
		{"", "2026-03-02-08-07-09", "2026-03-02 08:07:09"},
		{"", "202603020807", "2026-03-02 08:07"},
		{"", "20260302", "2026-03-02"},
		{"", "Mon, 02 Mar 2026 08:07:09 -0500", "2026-03-02 08:07:09 -300"},
		{"", "Mon Mar 2 08:07:09 UTC 2026", "2026-03-02 08:07:09 +0"},
		{"", "March 2nd, 2026 at 3:07 p.m. GMT+1", "2026-03-02 15:07 +60"},
		{"", "Mar 2", "0-03-02"},
		{"", "2nd of March", "0-03-02"},
		{"", "02/03/26", "26-03-02?"},
		{"", "12:05 am", "00:05"},
		{"", "8h07", "08:07"},
		{"", "2026年3月2日(月) 8時07分", "2026-03-02 08:07"},
		{"", "2 mrt 2026", "2026-03-02"},
		{"nl", "2 mrt", "0-03-02"},
		{"", "2. marts 2026 kl. 15.07", "2026-03-02 15:07"},
		{"", "২ মার্চ, ২০২৬", "2026-03-02"},
		{"", "2 มีนาคม 2569", "2026-03-02"},
		{"", "۱۱ اسفند ۱۴۰۴", "2026-03-02"},
		{"ko", "26. 3. 2. 오후 3:07", "26-03-02 15:07"},
	} {
		cell := split(c.language, c.text)
		stamp, end := cell.Stamp(0)
		assert.Equal(t, c.want, describeStamp(stamp), c.text)
		assert.Len(t, cell.Terms, end, "all of %q", c.text)
	}
}

func TestWhatIsNoStamp(t *testing.T) {
	for _, text := range []string{"11 Pro", "2 set", "March 2026", "15.07", "1h 20m", "2 h 30", "25:00", "40/40/2026", "12345678", "20260302a7f", "3/4"} {
		_, end := split("en", text).Stamp(0)
		assert.Zero(t, end, text)
	}
	stamp, _ := split("en", "2026-03-02 15.07").Stamp(0)
	assert.False(t, stamp.HasTime, "a decimal after a date")
}

func TestWhatIsNoDottedDay(t *testing.T) {
	for _, c := range []struct{ language, text string }{
		{"en", "It weighs 17.05."}, {"en", "3.1."}, {"de", "3.1. Geltungsbereich"}, {"de", "Siehe Ziffer 3.1."},
		{"de", "17.13."}, {"de", "40.05."}, {"de", "1.2.3.4."}, {"fi", "Avaamme klo 17.05."},
	} {
		cell := split(c.language, c.text)
		for i := range cell.Terms {
			stamp, _ := cell.Stamp(i)
			assert.False(t, stamp.HasDate, c.text)
		}
	}
}

func TestTheInstantOfAStamp(t *testing.T) {
	stamp, _ := split("", "2 March, 08:07:09 CET").Stamp(0)
	assert.Equal(t, time.Date(2026, 3, 2, 7, 7, 9, 0, time.UTC), stamp.Time(2026))

	for _, number := range []string{"1772435229", "1772435229123456", "1772435229123456789", "1772435229123", "1772435229.5"} {
		at, ok := value.Epoch(number)
		assert.True(t, ok)
		assert.Equal(t, stamp.Time(2026), at)
	}
	_, ok := value.Epoch("17724352291")
	assert.False(t, ok)
}

func TestDuration(t *testing.T) {
	for _, c := range []struct {
		language, text string
		seconds        int64
	}{
		{"", "55m", 55 * 60}, {"", "1h 20m 5s", 4805}, {"", "3 Std.", 3 * 3600}, {"", "an hour", 3600}, {"", "1,5 Stunden", 5400},
		{"", "2 ヶ月", 60 * 86400}, {"", "३ घंटे", 3 * 3600}, {"fi", "2 t", 7200}, {"en", "2 t", 0}, {"", "3 boats", 0},
	} {
		d, _ := split(c.language, c.text).Duration(0)
		assert.Equal(t, c.seconds, d.Seconds, c.text)
	}
	metres, _ := split("", "40 m").Duration(0)
	assert.True(t, metres.Doubtful)
	minutes, _ := split("", "1h 40m").Duration(0)
	assert.False(t, minutes.Doubtful)
}

func TestIdentifier(t *testing.T) {
	for text, want := range map[string]bool{
		"8f3a11c0": true, "web7": true, "3f2504e0-4f89-11d3-9a0c-0305e82c3301": true,
		"500mg": false, "v2": false, "12345": false, "oar": false,
	} {
		cell := split("", text)
		assert.Equal(t, want, cell.Identifier(0) == len(cell.Terms), text)
	}
}
