package read_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/read"
)

// Three letters of Russian, and their bytes in Windows-1251.
const russian, cyrillic = "Мир", "\xcc\xe8\xf0"

func TestHTMLObeysItsDeclaration(t *testing.T) {
	const meta, prolog = "<meta charset=windows-1251>", `<?xml version="1.0" encoding="windows-1251"?>`
	script := "<script>" + strings.Repeat(" ", 20_000) + "</script>"
	for name, c := range map[string]struct{ contentType, body string }{
		"late":                       {"text/html", script + meta + "<p>" + cyrillic},
		"after the text":             {"text/html", script + "<p>" + cyrillic + "</p>" + meta},
		"as a header":                {"text/html", script + `<META CONTENT="text/html; CHARSET='cp1251'" HTTP-EQUIV=Content-Type><p>` + cyrillic},
		"the first known one":        {"text/html", script + "<meta><meta charset=none>" + meta + "<meta charset=utf-8><p>" + cyrillic},
		"none in scripts":            {"text/html", "<script>'" + meta + "'</script><!--" + meta + "-->" + script + "<p>" + russian},
		"none in a description":      {"text/html", script + `<meta name=description content="charset=koi8-r"><p>` + russian},
		"UTF-16 that is none":        {"text/html", script + "<meta charset=utf-16><p>" + russian},
		"the header outranks it":     {htmlType, meta + "<p>" + russian},
		"so does a mark":             {"text/html", "\ufeff" + meta + "<p>" + russian},
		"XHTML":                      {"application/xhtml+xml", prolog + "<html><meta charset='utf-8'/><p>" + cyrillic + "</p></html>"},
		"XHTML under a header":       {"application/xhtml+xml; charset=utf-8", prolog + "<html><p>" + russian + "</p></html>"},
		"XHTML as HTML":              {"text/html", prolog + "<html><p>" + cyrillic + "</p></html>"},
		"XHTML as HTML, with a meta": {"text/html", prolog + "<html><meta charset='utf-8'/><p>" + russian + "</p></html>"},
	} {
		assert.Equal(t, russian, joined(readPage(t, c.contentType, c.body).Blocks), name)
	}
}

func TestXMLGoesByMarkThenHeaderThenDeclaration(t *testing.T) {
	declared := func(label, text string) string {
		return `<?xml version="1.0" encoding="` + label + `"?><a>` + text + "</a>"
	}
	for name, c := range map[string]struct{ contentType, body string }{
		"a mark":            {"text/xml; charset=koi8-r", "\ufeff" + declared("koi8-r", russian)},
		"a mark of UTF-16":  {"text/xml; charset=utf-8", "\xff\xfe<\x00a\x00>\x00\x1c\x04\x38\x04\x40\x04<\x00/\x00a\x00>\x00"},
		"a header":          {"text/xml; charset=windows-1251", declared("utf-8", cyrillic)},
		"a header of UTF-8": {"text/xml; charset=utf-8", declared("koi8-r", russian)},
		"a declaration":     {"text/xml; charset=none", declared("windows-1251", cyrillic)},
		"nothing":           {"text/xml", "<a>" + russian + "</a>"},
	} {
		src := source(c.contentType, c.body)
		assert.Equal(t, "a: "+russian, joined(watched(t, src, options()).Blocks), name)
		assert.Contains(t, joined(watched(t, src, selecting(t, "a")).Blocks), russian, name)
	}
	_, err := read.Read(t.Context(), source("text/xml; charset=utf-8", declared("windows-1251", cyrillic)), options())
	assert.ErrorContains(t, err, "invalid UTF-8", "to replace the letters would hide their edits")
}

func TestOtherTextIsKnownByItsAccents(t *testing.T) {
	ascii := strings.Repeat("plain\n", 4000)
	for _, contentType := range []string{"text/plain", "text/csv", "text/tab-separated-values"} {
		for body, want := range map[string]string{
			ascii + "Besançon\n":               "Besançon",
			ascii + "Besan\xe7on\n":            "Besançon",
			ascii + "5 €":                      "5 €",
			ascii + "\xff\xfe is no mark":      "ÿþ is no mark",
			ascii + strings.Repeat("€", 400):   strings.Repeat("€", 400),
			"Use <meta charset=koi8-r>\nCafé.": "Café.",
		} {
			blocks := readPage(t, contentType, body).Blocks
			assert.Equal(t, want, blocks[len(blocks)-1].Text, contentType)
		}
	}
}

func TestACommaWinsATie(t *testing.T) {
	for body, want := range map[string]string{
		"Oar,red|blue\nSail,tan|white":   "Oar,\tred|blue|Sail,\ttan|white",
		"Oar,red;blue\nSail,tan;white":   "Oar,\tred;blue|Sail,\ttan;white",
		"Oar\t1,5\nSail\t2,5":            "Oar\t1,5|Sail\t2,5",
		"a;b, net;c\nOar;1,5;2,5\n":      "a;\tb, net;\tc|Oar;\t1,5;\t2,5",
		"Fees, net\n\nboat;fee\nOar;1,5": "Fees, net|boat;\tfee|Oar;\t1,5",
	} {
		assert.Equal(t, want, joined(readPage(t, csvType, body).Blocks))
	}
}
