package read_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/page"
)

type reading struct{ why, html, want string }

// expect reads each piece of HTML as a stream and as a selector's tree.
func expect(t *testing.T, cases []reading) {
	t.Helper()
	for _, c := range cases {
		assert.Equal(t, c.want, joined(readPage(t, htmlType, c.html).Blocks), c.why)
		assert.Equal(t, c.want, joined(watched(t, source(htmlType, c.html), selecting(t, "body")).Blocks), "%s, with a selector", c.why)
	}
}

func TestPricesAreSafeToParse(t *testing.T) {
	expect(t, []reading{
		{"raised cents", `<p>$129<sup>99</sup>`, "$129.99"},
		{"a raised sign too", `<p><sup>£</sup>1,299<sup>00</sup>`, "£1,299.00"},
		{"the sign after them", `<p>1.299<sup>95</sup> €`, "1.299,95 €"},
		{"a currency in letters after them", `<p>349<sup>90</sup> zł`, "349.90 zł"},
		{"a currency in letters before them", `<p>CHF 49<sup>90</sup>`, "CHF 49.90"},
		{"cents by their class", `<p class=precio>$<span>59</span><span class="precio-decimales">90</span>`, "$59.90"},
		{"cents in a span", `<p><span>$</span><span>59</span><span>90</span>`, "$59.90"},
		{"small cents", `<p>R$ 59<small>90</small>`, "R$ 59.90"},
		{"cents on a line of the source", "<p>$129\n <sup>\n 99\n </sup>", "$129.99"},
		{"cents with a mark of their own", `<p>$129<sup>.99</sup> or $5.<sup>50</sup>`, "$129.99 or $5.50"},
		{"parts in blocks", `<div><div>$</div><div>129</div><div>99</div><div>a month</div></div><p>12`, "$129.99|a month|12"},
		{"parts in blocks, the sign last", `<div><div><p>1.299<p>95<p>€</div></div>`, "1.299,95 €"},
		{"parts in blocks, with a mark", `<a href=/x><div>349</div><div>,90 zł</div></a>`, "349,90 zł"},
		{"a sign in a block", `<div><div>£</div><div>1299</div></div>`, "£1299"},
		{"a code in a block", `<div><div>CHF</div><div>49</div><div>90</div></div>`, "CHF 49.90"},
		{"a count under a price", `<div><div>$129</div><div>12</div></div>`, "$129|12"},
		{"figures in blocks", `<div><div>No</div><div>129</div><div>12</div></div>`, "No|129|12"},
		{"an exponent", `<p>about 10<sup>12</sup> stars`, "about 10^12 stars"},
		{"a footnote", `<p>$12.50<sup>12</sup> each`, "$12.50^12 each"},
		{"a footnote of one digit", `<p>from $12<sup>1</sup>`, "from $12^1"},
		{"a copy for the eye", `<p><span class=x1>$129.99</span><span aria-hidden=true><span>$</span><span>129</span><span>99</span></span>`, "$129.99"},
		{"that copy first", `<p><span aria-hidden=true>49<sup>95</sup> €</span><span class=x1>49,95 €</span>`, "49,95 €"},
		{"a copy for screen readers alone", `<p><span class="sr-only">€18.50</span><span>€18.50</span>`, "€18.50"},
		{"that copy last", `<p><b>18,50 kr</b><span class="visually-hidden">18,50 kr</span>`, "18,50 kr"},
		{"two sizes", `<p><span>5 GB</span> <span>5 GB</span>`, "5 GB 5 GB"},
		{"a price that ends alike", `<p>15 € <span>5 €</span>`, "15 € 5 €"},
		{"a count after a price", `<p>$129 <span>12</span> left`, "$129 12 left"},
		{"two prices", `<p><span>$5.00</span> <span aria-hidden=true>$6.00</span>`, "$5.00 $6.00"},
		{"equal prices in two cells", `<table><td>$5<td><span aria-hidden=true>$5</span></table>`, "$5\t$5"},
		{"a sale", `<p><del>$129.00</del> <ins>$99.00</ins>`, "[struck out: $129.00] $99.00"},
		{"a sale by style", `<p><b style="text-decoration: line-through">89 €</b><b>59 €</b>`, "[struck out: 89 €]59 €"},
	})
}

func TestStateWithoutWordsIsWritten(t *testing.T) {
	expect(t, []reading{
		{"a disabled button", `<button disabled>Réserver</button>`, "Réserver [disabled]"},
		{"a disabled link", `<a href=/x aria-disabled=true>Kaufen</a>`, "Kaufen [disabled]"},
		{"a disabled input", `<input type=submit value="Comprar" disabled>`, "Comprar [disabled]"},
		{"a disabled option", `<select><option>S<option disabled>M</select>`, "S|M [disabled]"},
		{"a disabled choice", `<label><input type=radio disabled> 42</label>`, "[disabled] 42"},
		{"a size by its class", `<ul><li>S<li class="size size--sold-out">M<li class=sold-out>Kettle, sold out</ul>`, "S|M [disabled]|Kettle, sold out"},
		{"a disabled picture", `<input type=image alt=Buy disabled>`, "Buy [disabled]"},
		{"icons by name", `<table><td><ion-icon name=checkmark></ion-icon><td><span data-icon=close></span></table>`, "[yes]\t[no]"},
		{"crosses outside a table", `<dl><dt>Sauna<dd><i class=fa-times></i></dl><div><i class=icon-cross></i></div>`, "Sauna|[no]|[no]"},
		{"a day in other digits", `<table><td>١٥<td><a href=/b>١٦</a></table>`, "١٥\t١٦ [link]"},
		{"a disabled group", `<fieldset disabled><legend>Billets</legend><button>Payer</button></fieldset>`, "Billets|Payer [disabled]"},
		{"a disabled button of blocks", `<button disabled><div>Boka</div></button>`, "Boka [disabled]"},
		{"a slot that has passed", `<button class=is-past disabled>9:00</button><button disabled>11:00</button>`, "9:00 11:00 [disabled]"},
		{"a disabled button with no text", `<p>Kanu <button disabled aria-label="Kaufen"><svg></svg></button>`, "Kanu Kaufen [disabled]"},
		{"a disabled list", `<select disabled><optgroup label=Samedi disabled><option>10</select>`, "[disabled]|Samedi [disabled]|10"},
		{"a class that is not in force", `<button class="disabled:opacity-50 hover:line-through">Go</button>`, "Go"},
		{"struck blocks", `<s><p>Soup</p><p>Bread</p></s>`, "[struck out: Soup]|[struck out: Bread]"},
		{"a struck row", `<table><tr class=line-through><td>9:00<td>Yoga</table>`, "[struck out: 9:00]\t[struck out: Yoga]"},
		{"icons that answer", `<table><td>API<td><i class="fa fa-check"></i><td><svg><use href="/i.svg#cross"/></svg><td><img src=/tick.png></table>`, "API\t[yes]\t[no]\t[yes]"},
		{"other icons", `<table><td>Lift<td><span class="dot dot-green"></span><td><span title="Geschlossen"></span></table>`, "Lift\t[icon: dot-green]\t[icon: Geschlossen]"},
		{"an icon that is a div", `<table><td>Piste<td><div class="status status--open"></div></table>`, "Piste\t[icon: status--open]"},
		{"icons by their looks", `<table><td>A<td><span class="ampel rot"></span><td><i class="h-2 bg-green-500"></i><td><img width=16 src=/zu.png></table>`, "A\t[icon: ampel rot]\t[icon: green]\t[icon: zu]"},
		{"not spacers, pictures and generated names", `<table><td>A<td><img width=1 src=/s.gif><td><img src=/shoe.jpg><td><span class="sc-bdVaJa"></span></table>`, "A"},
		{"an icon in a link", `<table><td>A<td><a href=/a><i class=icon-cross></i></a></table>`, "A\t[no]"},
		{"an icon with a label beside text", `<ul><li><span title=Fermé></span>Télésiège</ul>`, "[icon: Fermé] Télésiège"},
		{"an ornament beside text", `<ul><li><i aria-hidden=true title=Date></i>3 May<span title="12:00"></span></ul>`, "3 May"},
		{"a box that is ticked", `<table><td>Wifi<td><input type=checkbox checked disabled><td><input type=checkbox disabled></table>`, "Wifi\t[yes]\t[disabled]"},
		{"a table of divs", `<div role=row><div role=cell>SSO</div><div role=cell><i class="bi bi-x"></i></div></div>`, "SSO|[no]"},
		{"a feature that a plan lacks", `<ul><li><i class=icon-check></i>Mail<li><i class=icon-close></i>Phone</ul>`, "Mail|[no] Phone"},
		{"a day that can be booked", `<table><td>13<td><a href=/14>14</a><td><button>15</button></table>`, "13\t14 [link]\t15 [button]"},
		{"a day with no table", `<p>13 14 <a href=/15>15</a> 16</p><ul><li>16<li><a href=/17>17</a></ul>`, "13 14 15 [link] 16|16|17 [link]"},
		{"a pager is no calendar", `<p>1 <a href=/2>2</a> <a href=/3>3</a> <a href=/4>4</a></p>`, "1 2 3 4"},
		{"icons with private names", `<table><td>A<td><img src=/i/nej.svg><td><span class=g2></span></table>`, "A\t[icon: nej]\t[icon: g2]"},
		{"a time that can", `<ul><li>09.30<li><a href=/b>10.00</a><li><a href=/c>10h30</a></ul>`, "09.30|10.00 [link]|10h30 [link]"},
		{"a date that can", `<ul class=kalender><li><a href=/b>Di. 14. Mai</a></ul><table><td><a href=/b>14日</a></table>`, "Di. 14. Mai [link]|14日 [link]"},
		{"a page number", `<p><a href=/2>2</a> <a href=/3>3</a>`, "2 3"},
	})
}

func TestContentThatArrivesByScriptOrClickIsRead(t *testing.T) {
	thread := strings.Repeat("Der Zug fährt ab Gleis 4. ", 8)
	const intro = "Intro that is long enough to count"
	expect(t, []reading{
		{"noscript in a shell", `<div id=app></div><noscript><h1>Forum</h1><p>` + thread + `</noscript>`, "Forum|" + strings.TrimSpace(thread)},
		{"not a request for scripts", `<p>Hi<noscript>Please enable JavaScript. ` + thread + `</noscript>`, "Hi"},
		{"streamed content amid others", `<h1>A</h1><!--$?--><template id="B:1"></template><p>Laden</p><!--/$--><p>C</p><div hidden id="S:1"><p>B</div>`, "A|B|C"},
		{"streamed content without comments", `<p>A</p><template id="B:0"></template><p>C</p><div hidden id="S:0"><p>B</div>`, "A|B|C"},
		{"streamed rows", `<table><tr><td>1</tr><template id="P:2"></template></table><table hidden><tbody id="S:2"><tr><td>2</table>`, "1|2"},
		{"slots", `<x-a><template shadowrootmode=open><h2><slot name=t>None</slot></h2><p>Prix <slot>?</slot></template><b slot=t>Thé</b>4 €<i slot=z>Lost</i></x-a>`, "Thé|Prix 4 €"},
		{"a panel with a toggle", `<p>` + intro + `</p><button aria-expanded=false>Envío</button><div hidden>Gratis</div>`, intro + "|Envío|Gratis"},
		{"a panel by its class", `<p>` + intro + `<div class="collapse" style="display:none">Gratis</div>`, intro + "|Gratis"},
		{"a panel under a heading", `<p>` + intro + `<h3>Versand</h3><div style="display:none">Frei</div>`, intro + "|Versand|[collapsed] Frei"},
		{"an answer", `<p>` + intro + `<div>¿Hay envío?</div><p hidden>Sí</p>`, intro + "|¿Hay envío?|[collapsed] Sí"},
		{"a panel under its caption", `<p>` + intro + `<div class=k1><div>Retur</div><div hidden>30 dagar</div></div>`, intro + "|Retur|[collapsed] 30 dagar"},
		{"a panel after a click", `<p>` + intro + `<div onclick=t()>Retur</div><x-body hidden>30 dagar</x-body>`, intro + "|Retur|[collapsed] 30 dagar"},
		{"a panel under bold type", `<p>` + intro + `<p><b>Retur</b></p><div hidden>30 dagar</div>`, intro + "|Retur|[collapsed] 30 dagar"},
		{"the rest of a text", `<p>` + intro + ` <span id=more hidden>in full</span>`, intro + " [collapsed] in full"},
		{"a panel like the open one", `<div class="p on">` + intro + intro + `</div><div class=p hidden>Zwei</div>`, intro + intro + "|[collapsed] Zwei"},
		{"a tab's panel", `<p><a href=#b>B</a><p>` + intro + `</p><div id=b hidden>Zwei</div>`, "B|" + intro + "|Zwei"},
		{"a definition", `<p>` + intro + `<dl><dt>Retours<dd hidden>30 jours</dl>`, intro + "|Retours|[collapsed] 30 jours"},
	})
}

func TestOtherHiddenTextIsKeptApart(t *testing.T) {
	p := readPage(t, htmlType, `<p>Shown, and long enough</p><p hidden>Error</p><template><p>Row</template><noscript>No scripts</noscript><script>x</script>`)
	assert.Equal(t, "Shown, and long enough", joined(p.Blocks))
	assert.Equal(t, "Error|Row|No scripts", joined(p.Hidden))
}

func TestATitleThatIsAlsoAltTextShowsOnce(t *testing.T) {
	expect(t, []reading{
		{"in blocks", `<div><img alt="Stove"></div><p>New</p><h3>Stove</h3>`, "New|Stove"},
		{"in a link", `<a href=/s><img alt="Stove"> Stove</a>`, "Stove"},
		{"in a row", `<table><td><img alt="Stove"><td><a href=/s>Stove</a></table>`, "\tStove"},
		{"other alt text stays", `<div><img alt="A stove"></div><h3>Stove</h3>`, "A stove|Stove"},
	})
}

func TestXHTMLElementsCloseThemselves(t *testing.T) {
	const body = `<html xmlns="http://www.w3.org/1999/xhtml"><head><script src="a.js"/></head><body><textarea/><p>Tekst</p></body></html>`
	assert.Equal(t, "Tekst", joined(readPage(t, "application/xhtml+xml", body).Blocks))
	assert.Equal(t, "Tekst", joined(readPage(t, "text/html", `<?xml version="1.0"?>`+body).Blocks))
}

func TestAClassMarksOnlyFiguresThatTellATime(t *testing.T) {
	for content, want := range map[string]string{
		`<p>Seats: 12<p>Price: 49`:              "",
		`<p>12<p>49`:                            "",
		`<p>2 rooms<p>3 beds`:                   "",
		`<p>3 days`:                             "",
		`<p>Ends in<p>01:59:07<p>49`:            "01:59:07",
		`<p>12<p>Tage<p>14<p>Stunden<p>9 Sitze`: "12|14",
		`<p>11<p>59<p>07`:                       "11|59|07",
	} {
		blocks := readPage(t, htmlType, `<html lang=de><div class="has-countdown">`+content+`</div>`).Blocks
		timers := slices.DeleteFunc(blocks, func(b page.Block) bool { return b.Flags&page.Timer == 0 })
		assert.Equal(t, want, joined(timers), content)
	}
}

func TestFactsAboutThePage(t *testing.T) {
	p := readPage(t, htmlType, `<html lang="PT-br"><meta http-equiv=Refresh content=30><p>Senha</p><input type=PASSWORD>
		<p>A</p><div class="spinner"></div><p class=loading-dock>B</p><div aria-busy=true></div><div class=uploader></div>`)
	assert.Equal(t, "pt", p.Language)
	assert.True(t, p.Reloads)
	assert.Equal(t, []int32{1}, p.Passwords)
	assert.Equal(t, []int32{2, 3}, p.Busy)
	assert.False(t, readPage(t, htmlType, `<meta http-equiv=refresh content="0; url=/next"><p>Moved`).Reloads)
}

func TestSelectorsSeeWhatABrowserBuilds(t *testing.T) {
	for _, c := range []struct{ selector, html, want string }{
		{".price", `<template><p class=price>{{x}}</p></template><p class=price>$5`, "$5"},
		{"#shop p", `<head><div></div></head><body id=shop><p>Open`, "Open"},
		{"meta[property$=amount]", `<meta property="product:price:amount" content="7.80"><p>Tea`, "7.80"},
		{"link[itemprop=availability]", `<p>Tea<link itemprop=availability href="https://schema.org/InStock">`, "https://schema.org/InStock"},
	} {
		assert.Equal(t, c.want, joined(watched(t, source(htmlType, c.html), selecting(t, c.selector)).Blocks), c.selector)
	}
}
