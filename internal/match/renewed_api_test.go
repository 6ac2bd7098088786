package match_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

// seeRecords shows a list of five objects, with the given members.
func seeRecords(w *ciftest.Watcher, members func(i int) string) cif.Result {
	var all []string
	for i := range 5 {
		all = append(all, "{"+members(i)+"}")
	}
	return w.Take(cif.Capture{ContentType: "application/json", Body: []byte("[" + strings.Join(all, ",") + "]")})
}

func TestIDsThatAreMadeAnewAreLearned(t *testing.T) {
	for name, format := range map[string]string{
		"with titles":    `"id": "f.%x-%[1]d", "objectid": %[1]d, "name": "Hall %[2]c", "beds": %[3]d`,
		"with one title": `"id": %d, "name": "Hall", "street": "%c Street, by the old harbour", "beds": %d`,
		"with none":      `"id": %d, "plot": "north_plot_%c_by_the_harbour", "beds": %d`,
	} {
		w := ciftest.Watch(t, cif.Options{})
		beds := []int{40, 41, 42, 43, 44}
		see := func(visit int) cif.Result {
			return seeRecords(w, func(i int) string { return fmt.Sprintf(format, 7000+20*visit+i, 'A'+i, beds[i]) })
		}
		for visit := range 6 {
			r := see(visit)
			assert.False(t, visit >= 3 && r.Changed, "%s, visit %d", name, visit)
		}
		beds[2] = 12
		edits := see(6).Edits
		require.Len(t, edits, 1, name)
		assert.Equal(t, "[].beds: 42", edits[0].Before, name)
		assert.Equal(t, "[].beds: 12", edits[0].After, name)
	}
}

func TestValuesThatResembleRenewedIDsAlert(t *testing.T) {
	for name, members := range map[string]func(visit, i int) string{
		"bids":   func(v, i int) string { return fmt.Sprintf(`"name": "Lot %c", "bid": %d`, 'A'+i, 100*i+v) },
		"places": func(v, i int) string { return fmt.Sprintf(`"name": "Car %c", "grid": %d`, 'A'+i, (i+v)%5) },
		"other records": func(v, i int) string {
			return fmt.Sprintf(`"id": %d, "name": "Order %c%c", "desk": "%c", "open": true`, 5*v+i, 'A'+v, 'a'+i, 'A'+i)
		},
	} {
		w := ciftest.Watch(t, cif.Options{})
		for visit := range 5 {
			r := seeRecords(w, func(i int) string { return members(visit, i) })
			assert.Equal(t, visit > 0, r.Changed, "%s, visit %d", name, visit)
		}
	}
}

func TestAValueThatAllRecordsShareIsNoTitle(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	see := func(step int) cif.Result {
		return seeRecords(w, func(i int) string {
			return fmt.Sprintf(`"id": %d, "layer_name": "Points", "site": {"name": "Hall %c"}, "beds": %d`, i, 'A'+i, 40+step*(i/4))
		})
	}
	see(0)
	edits := see(9).Edits
	require.Len(t, edits, 1)
	assert.Equal(t, "Hall E", edits[0].Record.Title)
}

func TestAListWhoseLinksAreAllNewHasNotTurnedOver(t *testing.T) {
	members := func(visit int, last string) string {
		var cards []string
		for i, group := range []string{"Harbour", "Racing", "Youth", "Galley", "Moorings", last} {
			mailbox := max(i, 1) // two share a link
			cards = append(cards, fmt.Sprintf(`<li><h3><a href="/mail/%d/%d">Member %c</a></h3><p>%[4]s committee<p>%[4]s office`, mailbox, visit, 'A'+i, group))
		}
		return ciftest.List(cards...)
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(members(1, "Training"))
	edits := w.SeeSite(members(2, "Safety")).Edits
	require.Len(t, edits, 2)
	assert.Equal(t, "Training committee", edits[0].Before)
	assert.Equal(t, "Safety committee", edits[0].After)
}
