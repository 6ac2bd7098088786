package xpath_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/xpath"
)

func pick(body, expr string, limits cif.Limits) (*cif.Document, error) {
	return cif.Normalize(cif.Capture{Body: []byte(body)}, cif.Options{Selector: cif.Selector{Kind: cif.SelectXPath, Expr: expr}, Limits: limits}, xpath.Engine{})
}

func TestSelect(t *testing.T) {
	const html = `<UL><li>One <b>bold</b><li><ul><li>Two</ul></UL><a href="/a?x=1&amp;y=dc:z">Link</a>`
	const xml = `<?xml version="1.0"?><feed xmlns="urn:a" xmlns:dc="urn:b"><entry><myTitle><![CDATA[A & B]]></myTitle><dc:by>Ann</dc:by></entry></feed>`
	for _, c := range [][3]string{
		{html, "//li", "One bold|Two"},
		{html, "//a[contains(@href, 'dc:z')]/@href", "/a?x=1&y=dc:z"},
		{html, "//b/ancestor::li/text()", "One"},
		{html, "count(//table)", "0"},
		{html, "boolean(//table)", "false"},
		{html, "//table", string(cif.FaultNoMatch)},
		{xml, "//entry/myTitle", "A & B"},
		{xml, "//dc:by", "Ann"},
		{xml, "/feed", "A & B|Ann"},
		{xml[:90], "/feed", string(cif.FaultUnreadable)},
	} {
		doc, err := pick(c[0], c[1], cif.Limits{})
		require.NoError(t, err, c[1])
		fault, _ := doc.Fault()
		var got []string
		for _, b := range doc.Blocks() {
			got = append(got, b.Text)
		}
		assert.Equal(t, c[2], string(fault)+strings.Join(got, "|"), c[1])
	}
}

func TestErrors(t *testing.T) {
	_, err := pick("<p>", "//p[", cif.Limits{})
	require.ErrorIs(t, err, cif.ErrOption)
	_, err = pick(strings.Repeat("<p>x", 3000), "//p[count(//p[count(//p) > 0]) > 0]", cif.Limits{MaxSelectTime: 20 * time.Millisecond})
	require.ErrorIs(t, err, cif.ErrLimit)
	assert.ErrorContains(t, err, "MaxSelectTime")
}
