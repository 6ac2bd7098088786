package judge_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestTimesCountsAndIDsThatMoveWithTheVisits(t *testing.T) {
	cards := func(format func(i int) string) string {
		return ciftest.Site(ciftest.List(ciftest.Each(0, 5, "", func(i int, name string) string {
			return fmt.Sprintf(`<li><h3>%s</h3>%s<a href="/%d">More</a>`, name, format(i), i)
		})))
	}
	plain := cards(func(int) string { return "" })
	hour := func(n int) time.Time { return ciftest.Start.Add(time.Duration(n) * time.Hour) }
	for name, c := range map[string]struct {
		want string
		body func(n int) string
	}{
		"a rounded time above a list": {".!....", func(n int) string {
			return strings.Replace(plain, "<ul>", "<p>Zato "+hour(n).Add(time.Duration(20+n%2*30)*time.Minute).Format("15:04")+"</p><ul>", 1)
		}},
		"a machine's expiry": {"......", func(n int) string {
			return fmt.Sprintf(`{"name":"Bridge","expires":%q}`, hour(n).Add(317*time.Second).Format(time.RFC3339))
		}},
		"an id in a path": {".!!!..", func(n int) string {
			id := []string{"1a2b3c4d-1a2b-3c4d-5e6f-1a2b3c4d5e6f", "aaaa1111-bbbb-2222-cccc-3333dddd4444"}[n%2]
			return fmt.Sprintf(`{"name":"Bridge","tiles":"data/%s%d"}`, id[:len(id)-1], n)
		}},
		"thousands": {".!....", func(n int) string {
			return cards(func(i int) string { return fmt.Sprintf("<p>%d.%dK</p>", 2+i, n) })
		}},
		"a slow job's stamp": {"..!.!.", func(n int) string {
			return fmt.Sprintf(`{"name":"Bridge","zato":%q}`, hour(n/2*2-3).Add(317*time.Second).Format(time.RFC3339))
		}},
		"one duration in a list": {".!....", func(n int) string {
			return cards(func(i int) string {
				return "<p>" + []string{"3d", fmt.Sprint(2+min(n, 1), "h"), "9d", "1d", "4d"}[i] + "</p>"
			})
		}},
		"a short token and a bare query": {".!!!..", func(n int) string {
			return fmt.Sprintf(`{"name":"Bridge","t":"aB3-x%cQ9k_Lm2Zp7Rt4Wy","cam":"/a.jpg?0.%d"}`, 'a'+n, 8127364512+n)
		}},
		"the id of one record": {".!....", func(n int) string {
			return "[" + ciftest.Each(0, 4, ",", func(i int, name string) string { return fmt.Sprintf(`{"id":%d,"name":%q}`, i+i/3*min(n, 1), name) }) + "]"
		}},
		"an age with no end": {"......", func(n int) string {
			return ciftest.Site("<p>Posted " + []string{"29", "30+"}[min(n, 1)] + " days ago</p>")
		}},
	} {
		assert.Equal(t, c.want, ciftest.Visits(t, 6, c.body), name)
	}
}

func TestAWordForADayBecomesItsDate(t *testing.T) {
	yesterday := ciftest.Start.AddDate(0, 0, -1).Format("2006-01-02")
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site("<p>Yesterday, 09:12</p>"))
	w.Now = w.Now.Add(20 * time.Hour)
	assert.False(t, w.See(ciftest.Site("<p>"+yesterday+"</p>")).Changed)

	w = ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site("<p>" + ciftest.Start.Format("2006-01-02") + " 19:30</p>"))
	assert.True(t, w.See(ciftest.Site("<p>Today, 20:30</p>")).Changed, "the hour has changed too")
}

func TestADailyVersionIsNoDate(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site("<p>v2.1.0</p>"))
	for minor := 2; minor < 6; minor++ {
		w.Now = w.Now.Add(23 * time.Hour)
		assert.True(t, w.See(ciftest.Site(fmt.Sprintf("<p>v2.%d.0</p>", minor))).Changed, minor)
	}
}

func TestADateThatIsPutOffByAMonthIsNoClock(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.Now = time.Date(2026, time.July, 27, 12, 0, 0, 0, time.UTC)
	see := func(date string) bool {
		w.Now = w.Now.Add(23 * time.Hour)
		return w.See(ciftest.Site("<p>Rates of " + date + "</p>")).Changed
	}
	see("28-07-2026")
	assert.True(t, see("29-07-2026"), "one step of a date in a title may be an edit")
	assert.False(t, see("30-07-2026"))
	assert.True(t, see("30-08-2026"))
}
