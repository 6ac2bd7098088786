package pdf

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

// cacheDir keeps the compiled reader from run to run, since compiling it takes
// far longer than these tests. Under CI=true it is new, and so starts empty.
var cacheDir = filepath.Join(os.TempDir(), "cif-pdf-tests")

func TestMain(m *testing.M) {
	if os.Getenv("CI") == "true" {
		dir, err := os.MkdirTemp("", "cif-pdf")
		if err != nil {
			panic(err)
		}
		defer func() { _ = os.RemoveAll(dir) }()
		cacheDir = dir
	}
	m.Run()
}

func testFile(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}

func terms(t testing.TB) []string {
	return strings.Split(strings.TrimSpace(string(testFile(t, "terms.txt"))), "\n")
}

// A watcher shows files to one detector in turn.
type watcher struct {
	t        *testing.T
	detector *cif.Detector
	state    cif.State
}

func watch(t *testing.T, opts cif.Options) *watcher {
	t.Helper()
	detector, err := cif.NewDetector(opts, Engine{CacheDir: cacheDir})
	require.NoError(t, err)
	return &watcher{t: t, detector: detector}
}

func (w *watcher) see(body []byte) cif.Result {
	w.t.Helper()
	r, next, err := w.detector.Detect(w.t.Context(), w.state, cif.Capture{Body: body, ContentType: "application/pdf"})
	require.NoError(w.t, err)
	w.state = next
	return r
}

var roomy = bounds{pages: defaultMaxPages, bytes: 1 << 25, time: time.Minute}

// read returns the paragraphs of a file, with "# " before each heading.
func read(t testing.TB, body []byte) []string {
	t.Helper()
	pages, err := readPages(t.Context(), compile(cacheDir), body, roomy)
	require.NoError(t, err)
	var texts []string
	for _, p := range readDocument(pages).paragraphs {
		if p.isHeading {
			p.text = "# " + p.text
		}
		texts = append(texts, p.text)
	}
	return texts
}

var (
	plain   = layout{size: 10, letters: 70, lines: 50}
	layouts = map[string]layout{
		"one page":         plain,
		"one page, headed": {size: 11, letters: 60, lines: 50, head: "Printed 3 March 2026, 09:15", foot: "1/1"},
		"short pages":      {size: 12, letters: 45, lines: 7, head: "Boat hire", foot: "Page # of 8"},
		"two columns":      {size: 9, letters: 38, lines: 13, columns: 2, foot: "- # -"},
		"hyphenated":       {size: 10, letters: 30, lines: 21, foot: "#", hyphenates: true},
		"foreign numbers":  {size: 10, letters: 50, lines: 11, head: "Lapa #, laivu noma"},
	}
)

func TestAPDFIsReadAsParagraphs(t *testing.T) {
	for _, name := range []string{"browser.pdf", "restricted.pdf"} {
		assert.Equal(t, terms(t), read(t, testFile(t, name)), name)
	}
	assert.Equal(t, terms(t), read(t, plain.set(terms(t))))
}

func TestRightToLeftWordsAreInReadingOrder(t *testing.T) {
	assert.Equal(t, []string{"يتحمل المستأجر مسؤولية القارب طوال مدة العقد."}, read(t, testFile(t, "arabic.pdf")))
}

func TestAnotherLayoutIsNoChange(t *testing.T) {
	for name, l := range layouts {
		t.Run(name, func(t *testing.T) {
			w := watch(t, cif.Options{})
			assert.Equal(t, cif.TypeInitial, w.see(testFile(t, "browser.pdf")).Type)
			r := w.see(l.set(terms(t)))
			assert.False(t, r.Changed, "%+v", r.Diff)
			assert.NotEqual(t, cif.TypeUnusable, r.Type)
		})
	}
}

func TestAnEditIsFoundInAnyLayout(t *testing.T) {
	edited := terms(t)
	edited[3] = strings.Replace(edited[3], "five", "ten", 1)
	for name, l := range layouts {
		t.Run(name, func(t *testing.T) {
			w := watch(t, cif.Options{})
			w.see(plain.set(terms(t)))
			r := w.see(l.set(edited))
			require.True(t, r.Changed)
			require.Len(t, r.Edits, 1)
			assert.Contains(t, r.Edits[0].After, "within ten")
			assert.Equal(t, "Payment", r.Edits[0].Heading)
		})
	}
}

func TestARunningHeadIsChrome(t *testing.T) {
	headed := func(head string) []byte {
		return layout{size: 10, letters: 70, lines: 9, head: head, foot: "#"}.set(terms(t))
	}
	w := watch(t, cif.Options{})
	w.see(headed("Printed at the north desk"))
	r := w.see(headed("Printed at the south desk"))
	assert.False(t, r.Changed)
	require.Len(t, r.Ignored, 1)
	assert.Equal(t, cif.ReasonChrome, r.Ignored[0].Reason)

	w = watch(t, cif.Options{Scope: cif.ScopePage})
	w.see(headed("Printed at the north desk"))
	assert.True(t, w.see(headed("Printed at the south desk")).Changed)
}

func TestWhatStandsApartFromTheBody(t *testing.T) {
	const slanted = "BT /F1 40 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (DRAFT) Tj ET\n"
	const turned = "0 1 -1 0 595 0 cm\n"
	start, end := "The hirer shall bring the boat back to the", "landing before the sun has set."
	row := func(y float64, name, price string) string { return draw(72, y, 10, name) + draw(300, y, 10, price) }
	field := file([]string{draw(72, 700, 10, "Deposit:")}, "/Annots[4 0 R]",
		"<</Type/Annot/Subtype/Widget/FT/Tx/T(deposit)/V(80 euros)/Rect[72 600 172 620]/AP<</N 5 0 R>>>>",
		stream("/Subtype/Form/BBox[0 0 100 20]/Resources<</Font<</F1 3 0 R>>>>", draw(2, 5, 10, "80 euros")))
	for name, c := range map[string]struct {
		file []byte
		want []string
	}{
		"a footnote inside a sentence": {
			pagesOf(draw(72, 200, 10, start)+draw(72, 170, 7, "1 Or its buoy."), draw(72, 700, 10, end)),
			[]string{start + " " + end, "1 Or its buoy."},
		},
		"a watermark on each page": {
			pagesOf(draw(72, 200, 10, start)+slanted, slanted+draw(72, 700, 10, end)),
			[]string{start + " " + end, "DRAFT"},
		},
		"a turned page": {
			pagesOf(turned + draw(72, 300, 10, start) + draw(72, 288, 10, end)),
			[]string{start + " " + end},
		},
		"a table that repeats its header": {
			pagesOf(row(212, "Boat", "Price")+row(200, "Canoe", "12"), row(612, "Boat", "Price")+row(600, "Skiff", "18")),
			[]string{"Boat Price", "Canoe 12", "Skiff 18"},
		},
		"a header that repeats after a wrapped cell": {
			pagesOf(row(224, "Boat", "Price")+row(212, "Canoe", "12, and")+draw(300, 200, 10, "oars"), row(612, "Boat", "Price")+row(600, "Skiff", "18")),
			[]string{"Boat Price", "Canoe 12, and oars", "Skiff 18"},
		},
		"a compound that ends a line with wide spaces": {
			pagesOf("30 Tw " + draw(72, 212, 10, "Boote mit Kfz-") + draw(72, 200, 10, "Versicherung")),
			[]string{"Boote mit Kfz-Versicherung"},
		},
		"a heading that has the number of its page": {
			pagesOf(draw(72, 780, 14, "Article 1")+draw(72, 740, 10, end), draw(72, 780, 14, "Article 2")+draw(72, 740, 10, end)),
			[]string{"# Article 1", end, "# Article 2", end},
		},
		"a figure at the foot that is no page number": {
			pagesOf(draw(72, 700, 10, "Boats for hire today:") + draw(72, 40, 10, "14")),
			[]string{"Boats for hire today:", "14"},
		},
		"a form field": {field, []string{"Deposit:", "80 euros"}},
	} {
		assert.Equal(t, c.want, read(t, c.file), name)
	}
}

func TestAPDFThatCannotBeReadSaysWhy(t *testing.T) {
	whole := layouts["short pages"].set(terms(t))
	for name, c := range map[string]struct {
		file []byte
		why  error
	}{
		"locked":                 {testFile(t, "locked.pdf"), errEncrypted},
		"cut short":              {whole[:len(whole)/2], errCutShort},
		"cut short in an update": {slices.Concat(whole, []byte("9 0 obj\n<</Type/Page")), errCutShort},
		"rubbish":                {[]byte("%PDF-1.7\nrubbish\n%%EOF\n"), errDamaged},
		"a page is lost":         {bytes.Replace(whole, []byte("/Kids[4 0 R"), []byte("/Kids[0 0 R"), 1), errDamaged},
		"a drawing":              {pagesOf("0 0 100 100 re f"), errNoText},
		"only page numbers":      {pagesOf(draw(300, 30, 8, "1"), draw(300, 30, 8, "2")), errNoText},
		"unknown glyphs":         {pagesOf(draw(72, 700, 10, "\x03\x04\x05\x06 \x07\x08")), errNoLetters},
	} {
		t.Run(name, func(t *testing.T) {
			w := watch(t, cif.Options{})
			w.see(whole)
			r := w.see(c.file)
			assert.Equal(t, cif.TypeUnusable, r.Type)
			assert.Contains(t, r.Detail, c.why.Error())
			assert.False(t, w.see(whole).Changed, "the baseline is as it was")
		})
	}
}

// endless returns a small file whose forms draw each other 10^12 times.
func endless() []byte {
	const depth, fanOut, first = 12, 10, 4
	var forms []string
	for i := range depth {
		entries := fmt.Sprintf("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>", first+i+1)
		forms = append(forms, stream(entries, strings.Repeat("/X Do ", fanOut)))
	}
	body := file([]string{"/X Do"}, "", forms...)
	return bytes.Replace(body, []byte("/Font<</F1 3 0 R>>"), []byte("/XObject<</X 4 0 R>>"), 1)
}

func TestLimits(t *testing.T) {
	pages := layouts["short pages"].set(terms(t))
	for want, c := range map[string]struct {
		file   []byte
		bounds bounds
	}{
		"MaxPages is 2":        {pages, bounds{pages: 2, bytes: roomy.bytes, time: roomy.time}},
		"MaxBodyBytes is 900":  {pages, bounds{pages: roomy.pages, bytes: 900, time: roomy.time}},
		"MaxSelectTime is 5ms": {endless(), bounds{pages: roomy.pages, bytes: roomy.bytes, time: 5 * time.Millisecond}},
	} {
		_, err := Engine{CacheDir: cacheDir}.extract(t.Context(), c.file, c.bounds)
		require.ErrorIs(t, err, cif.ErrLimit, want)
		assert.ErrorContains(t, err, want)
	}

	_, err := readPages(t.Context(), compile(cacheDir), pages, bounds{pages: roomy.pages, bytes: 900, time: roomy.time})
	require.ErrorIs(t, err, cif.ErrLimit)
	require.ErrorContains(t, err, "the text of the PDF is longer")

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = Engine{CacheDir: cacheDir}.extract(ctx, endless(), roomy)
	require.ErrorIs(t, err, context.DeadlineExceeded)

	assert.Equal(t, terms(t), read(t, plain.set(terms(t))), "the reader still works")
}

func TestWrongOptions(t *testing.T) {
	_, err := cif.NewDetector(cif.Options{Selector: cif.Selector{Kind: cif.SelectPDF, Expr: "p"}}, Engine{})
	require.ErrorIs(t, err, cif.ErrOption)
	_, err = cif.NewDetector(cif.Options{}, Engine{MaxPages: -1})
	require.ErrorIs(t, err, cif.ErrOption)
}

func TestTheCompiledReaderIsKept(t *testing.T) {
	read(t, testFile(t, "restricted.pdf"))
	kept, err := filepath.Glob(filepath.Join(cacheDir, "*", "*"))
	require.NoError(t, err)
	assert.NotEmpty(t, kept)
}

// BenchmarkPages shows by its bytes a second that time is linear in the pages.
func BenchmarkPages(b *testing.B) {
	read(b, testFile(b, "restricted.pdf")) // compiles the reader
	for _, copies := range []int{10, 100, 1000} {
		body := layout{size: 10, letters: 70, lines: 50, head: "Boat hire", foot: "#"}.set(slices.Repeat(terms(b), copies))
		b.Run(fmt.Sprint(copies), func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				read(b, body)
			}
		})
	}
}

func TestClausesThatRepeatAtAnEdgeAreNoHeads(t *testing.T) {
	var clauses []string
	for i := range 89 {
		clauses = append(clauses, fmt.Sprintf("Clause %d. The hirer shall return the boat before sunset, and shall pay for any damage within thirty days.", i+1))
	}
	for _, letters := range []int{40, 60} {
		for lines := 57; lines <= 60; lines++ {
			l := layout{size: 10, letters: letters, lines: lines, head: "Boat hire", foot: "#"}
			assert.Equal(t, strings.Join(clauses, " "), strings.Join(read(t, l.set(clauses)), " "), "%+v", l)
		}
	}
}

func TestBytesBeforeTheHeaderArePassedOver(t *testing.T) {
	whole := plain.set(terms(t))
	for _, c := range []struct{ before, contentType string }{
		{"\n", ""},
		{"\r\n", "application/octet-stream"},
		{"\x00x", "text/html"},
		{"<b>Warning</b>: headers were sent on line 3<br>\n", "application/pdf"},
	} {
		w := watch(t, cif.Options{})
		w.see(whole)
		r, _, err := w.detector.Detect(t.Context(), w.state, cif.Capture{Body: append([]byte(c.before), whole...), ContentType: c.contentType})
		require.NoError(t, err, "%q", c.before)
		assert.False(t, r.Changed, "%q", c.before)
		assert.NotEqual(t, cif.TypeUnusable, r.Type, "%q", c.before)
	}
}

func TestTextThatQuotesTheHeaderIsNoPDF(t *testing.T) {
	for _, text := range []string{"<p>%PDF-1.7 starts a file</p>", "A file starts with the line\n%PDF-1.7\nand goes on."} {
		r, _, err := watch(t, cif.Options{}).detector.Detect(t.Context(), cif.State{}, cif.Capture{Body: []byte(text)})
		require.NoError(t, err)
		assert.Equal(t, cif.TypeInitial, r.Type, text)
	}
}
