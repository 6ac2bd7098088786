package read_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIndentationIsRead(t *testing.T) {
	expect(t, []reading{
		{"spaces and tabs", "<pre>a:\n  b\n \tc  d\ne</pre>", "a:|[indent 2] b|[indent 8] c d|e"},
		{"highlighted code", "<pre><b>a</b>\n <span> </span><b>b</b> <i>c</i></pre>", "a|[indent 2] b c"},
		{"a blank line", "<pre>a\n   \nb\n  </pre><pre>c</pre>", "a|b|c"},
		{"in a cell", "<table><td><pre>a\n  b</pre></table>", "a|[indent 2] b"},
		{"other text", "<p>a\n  b", "a b"},
	})
}

func TestThePlaceOfAnItemIsRead(t *testing.T) {
	expect(t, []reading{
		{"levels", `<ul><li>A<ul><li>B<ol><li><a href=/c>C</a></ol></ul><li>D</ul>`, "A|[level 2] B|[level 3] C|D"},
		{"a list right in a list", `<ul><li>A</li><ul><li>B</ul></ul>`, "A|[level 2] B"},
		{"a wrapper", `<ul><li><ul><li>A</ul></ul>`, "A"},
		{"the list of a card", `<ul><li><h3>A</h3><ul><li>B</ul></ul>`, "A|B"},
		{"a table of contents", `<ul><li><a href=#a>A</a><ul><li><a href=#b>B</a></ul></ul>`, "A|B"},
		{"an empty item", `<ul><li>A<ul><li></ul></ul><p>B`, "A|B"},
		{"a start", `<ol start=5><li>A<li>B</ol>`, "[number 5] A|B"},
		{"a leap", `<ol start=1><li>A<li value=2>B<li value=7>C<li>D</ol>`, "A|B|[number 7] C|D"},
		{"a start that is no number", `<ol start=x><li>A</ol>`, "A"},
	})
}

func TestGaugesAreRead(t *testing.T) {
	expect(t, []reading{
		{"progress", `<p>Taken<progress max=100 value=40></progress>`, "Taken [value: 40 of 100]"},
		{"a meter", `<p><meter value=0.6>fair</meter>`, "[value: 0.6] fair"},
		{"a role", `<div role=progressbar aria-valuenow=3 aria-valuemax=5></div>`, "[value: 3 of 5]"},
		{"a spinner", `<p>Wait<progress></progress>`, "Wait"},
	})
}

func TestTheFileOfALinkIsRead(t *testing.T) {
	expect(t, []reading{
		{"no host or query", `<p>See <a href="https://m1.example/a/Fees%201.PDF?sig=1#p2">fees</a>.`, "See fees. [file: /a/fees 1.pdf]"},
		{"a declared download", `<a href=/get/7 download><p>Fees</p></a><p>More`, "Fees [file: /get/7]|More"},
		{"a bare icon", `<p>Fees <a href=/a.zip><img src=i.png></a>`, "Fees [file: /a.zip]"},
		{"a page", `<a href=/fees.html?as=.pdf>Fees</a>`, "Fees"},
		{"a host", `<a href=https://example.zip>Fees</a>`, "Fees"},
	})
}

func TestNotesAreInNoTitle(t *testing.T) {
	p := readPage(t, htmlType, `<ul><li><a href=/a.pdf>Spring fees</a><li><a href=/b.pdf>Summer fees</a></ul>`)
	require.Len(t, p.Records, 2)
	assert.Equal(t, "Spring fees", p.Records[0].Title)
	assert.Equal(t, "Spring fees [file: /a.pdf]\nSummer fees [file: /b.pdf]\n", p.Text)
}

func TestAPriceBehindASwitchIsRead(t *testing.T) {
	const button, rest = `<button>Yearly</button><p>All plans come with support.`, "Yearly|All plans come with support.|"
	expect(t, []reading{
		{"after the shown one", button + `<p>$29 a month<p hidden>$290 a year`, rest + "$29 a month [hidden: $290 a year]"},
		{"before it", button + `<p hidden>29 EUR<p>290 EUR`, rest + "290 EUR [hidden: 29 EUR]"},
		{"in its line", button + `<p><b>$29</b><b hidden>$290</b>`, rest + "$29 [hidden: $290]"},
		{"a whole plan", button + `<div><p>$29<p>Ten seats</div><div hidden><p>$290<p>Ten seats</div>`, rest + "$29 [hidden: $290]|Ten seats"},
		{"no switch", `<p>$29 a month<p hidden>$290 a year`, "$29 a month"},
		{"no shown price", button + `<p hidden>$290 a year`, "Yearly|All plans come with support."},
		{"a placeholder", button + `<p>$29<p hidden>$0.00`, rest + "$29"},
		{"a template", button + `<p>$29</p><template>$5</template>`, rest + "$29"},
		{"a dialog", button + `<p>$29</p><dialog><p>$5</dialog>`, rest + "$29"},
	})
}
