package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
)

func termsOf(items []cif.Item) (lines []string) {
	for _, i := range items {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(i.Title, i.Link, i.Price, i.Currency, i.Availability)), " "))
	}
	return lines
}

func TestRecordsAndEventsCarryTheirTerms(t *testing.T) {
	const menu = `<nav><ul><li><a href="/">Home</a><li><a href="/help">Help</a><li><a href="/cart">Cart</a></ul></nav>`
	card := func(name, rest string) string {
		return `<li><h2><a href="/p">` + name + `</a></h2>` + rest + `</li>`
	}
	at := func(path, card string) string { return strings.Replace(card, "/p", path, 1) }
	// The last entry of each takes the place of %s in the second capture.
	for name, c := range map[string]struct {
		contentType, page, last string
		want                    []string
	}{
		"cards": {
			"text/html",
			menu + `<main><h1>Shop</h1><ul>` + at("/a", card("Kettle", `<p>€20</p><p>Sold out</p>`)) + at("/b", card("Lamp", `<p>€0.01</p><p>Sold out</p>`)) + `%s</ul></main>`,
			at("/c", card("€50 gift card", `<p><s>€49</s> €45</p><p>In stock</p>`)),
			[]string{"Kettle https://example.com/a 20 EUR out_of_stock", "Lamp https://example.com/b out_of_stock", "€50 gift card https://example.com/c 45 EUR in_stock"},
		},
		"two tables": {
			"text/html",
			`<main><h1>Stock</h1><table><tr><th>Name<th>Price<th>Weight<tr><td>Kettle<td>20<td>300<tr><td>Lamp<td>15<td>200</table>
			<h2>Tents</h2><table><tr><th>Name<th>Weight<th>Price<tr><td>Dome<td>900<td>120<tr><td>Tunnel<td>800<td>150%s</table></main>`,
			`<tr><td>Tarp<td>400<td>60`,
			[]string{"Kettle 20", "Lamp 15", "Dome 120", "Tunnel 150", "Tarp 60"},
		},
		"JSON": {
			"application/json",
			`{"products":[{"id":1,"name":"Kettle","price":20,"in_stock":true,"tags":["steel","small"]},{"id":2,"name":"Lamp","price":15,"in_stock":true}%s]}`,
			`,{"id":3,"name":"Tarp","listPrice":90,"old_price":80,"price":60.5,"in_stock":false}`,
			[]string{"Kettle 20 in_stock", "Lamp 15 in_stock", "Tarp 60.5 out_of_stock"},
		},
		"CSV": {
			"text/csv", "name,price,in stock\nKettle,20,yes\nLamp,15,yes\n%s", "Tarp,60,no\n",
			[]string{"Kettle 20 in_stock", "Lamp 15 in_stock", "Tarp 60 out_of_stock"},
		},
		"feed": {
			"application/rss+xml",
			`<rss version="2.0"><channel><title>Deals</title><item><title>Shop news</title><link>https://example.com/a</link><description>` +
				strings.Repeat("We have moved to a larger hall. ", 8) + `It cost €900.</description></item>%s</channel></rss>`,
			`<item><title>Tarp</title><link>https://example.com/c</link><description>Was €80, now €60</description></item>`,
			[]string{"Shop news https://example.com/a", "Tarp https://example.com/c 60 EUR"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			capture := func(last string) cif.Capture {
				return cif.Capture{URL: "https://example.com/", ContentType: c.contentType, Body: fmt.Appendf(nil, c.page, last)}
			}
			det, err := cif.NewDetector(cif.Options{}, feed.Engine{})
			require.NoError(t, err)
			doc, err := det.Normalize(t.Context(), capture(c.last))
			require.NoError(t, err)
			assert.Equal(t, c.want, termsOf(doc.Records()))

			_, state, err := det.Detect(t.Context(), cif.State{}, capture(""))
			require.NoError(t, err)
			r, _, err := det.Detect(t.Context(), state, capture(c.last))
			require.NoError(t, err)
			assert.Equal(t, c.want[len(c.want)-1:], termsOf(r.Events))
		})
	}
}

func TestRecordsAreNotTheGroupsAroundThem(t *testing.T) {
	doc, err := cif.Normalize(cif.Capture{Body: []byte(`<main><h1>Menu</h1>
		<section><h2>Starters</h2><ul><li>Soup €5<li>Salad €6</ul></section>
		<section><h2>Mains</h2><ul><li>Stew €12<li>Pie €11</ul></section></main>`)}, cif.Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"Soup €5 5 EUR", "Salad €6 6 EUR", "Stew €12 12 EUR", "Pie €11 11 EUR"}, termsOf(doc.Records()))
}
