package read_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/read"
)

func TestBlocksOfData(t *testing.T) {
	for _, c := range []struct{ why, contentType, body, want string }{
		{"an empty element is a flag", "text/xml", `<lift><name>A</name><closed/></lift>`, "lift.name: A|lift.closed:"},
		{"an element has its path", "text/xml", `<a><yes><host>x</host></yes><no><host>y</host></no></a>`, "a.yes.host: x|a.no.host: y"},
		{"mixed content keeps its order", "text/xml", `<p>Pay <b>Ann</b> from <b>Bo</b></p>`, "p: Pay <b>Ann</b> from <b>Bo</b>"},
		{"a control character is a space", "text/xml", "<a>x\x0by&#x1F;z</a>", "a: x y z"},
		{"TSV keeps empty cells", "text/tab-separated-values", "a\tb\tc\r\n1\t\t\"3\n\t2", "a\tb\tc|1\t\t\"3|\t2"},
		{"quotes around a cell are not its text", "text/tab-separated-values", "\"a\"\t\"\"\"b\"\"\"\n", "a\t\"b\""},
		{"a quoted cell of TSV may have lines", "text/tab-separated-values", "a\t\"two\nlines\"\tb\n", "a\ttwo lines\tb"},
		{"ditto marks are text", "text/tab-separated-values", "a\t\"\n\"\t\"\tb\n", "a\t\"|\"\t\"\tb"},
		{"a file named TSV may have commas", "text/tab-separated-values", "a,b\n1,2", "a,\tb|1,\t2"},
		{"a comma in a title is no delimiter", csvType, "Fees, 2026\nboat;fee\nOar;1,5", "Fees, 2026|boat;\tfee|Oar;\t1,5"},
		{"nor is a quoted semicolon", csvType, "\"a;b\",c\n\"d;e\",12\" pipe", "a;b,\tc|d;e,\t12\" pipe"},
		{"Excel may name the delimiter", csvType, "sep=;\r\na,b;c", "a,b;\tc"},
		{"plain text with tabs in each line is TSV", "text/plain", "a\tb\tc\n1\t\t3\n", "a\tb\tc|1\t\t3"},
		{"but not indented text", "text/plain", "if x\n\tthen y\n", "if x|then y"},
		{"CSV has cells", csvType, "\ufeffa,b\r\n\r\n\"x, \"\"y\"\"\",\"two\nlines\"", "a,\tb|\"x, \"\"y\"\"\",\ttwo lines"},
		{"HTML may start with a bracket", htmlType, `[Notice] <p>Closed</p>`, "[Notice]|Closed"},
	} {
		assert.Equal(t, c.want, joined(readPage(t, c.contentType, c.body).Blocks), c.why)
	}
}

func TestAFeedIsToldByItsRoot(t *testing.T) {
	for body, want := range map[string]read.Kind{
		`<?xml version="1.0"?><!-- <html> --><rss><channel><description><![CDATA[<html>]]>`: {Format: read.XML, IsFeed: true},
		`<a:feed xmlns:a="http://www.w3.org/2005/Atom">`:                                    {Format: read.XML, IsFeed: true},
		`<?xml version="1.0"?><feedback><entry/></feedback>`:                                {Format: read.XML},
		`<?xml version="1.0"?><farm><feed>oats</feed></farm>`:                               {Format: read.XML},
		`<?xml version="1.0"?><feed><kind>oats</kind></feed>`:                               {Format: read.XML},
		`{"see": "https://jsonfeed.org/", "items": []}`:                                     {Format: read.MaybeJSON},
	} {
		assert.Equal(t, want, read.Sniff(source("", body)), body)
	}
}

func TestCSSReadsXMLAsXML(t *testing.T) {
	const body = `<?xml version="1.0"?><Shop><Item inStock="no"><link>/a</link><title><![CDATA[A & B]]></title></Item><Item/></Shop>`
	p := watched(t, source("application/xml", body), selecting(t, "Item[inStock=no] > *"))
	assert.Equal(t, "link: /a|title: A & B", joined(p.Blocks))
}

func TestBinaryBodies(t *testing.T) {
	for body, want := range map[string]error{"%PDF-1.7\n": read.ErrPDF, "PK\x03\x04\x00\x00\x01": read.ErrBinary} {
		_, err := read.Read(t.Context(), source("", body), options())
		require.ErrorIs(t, err, want)
	}
}
