package chromium

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

const (
	csvFile = "item,price\ntea,4\n"
	pdfFile = "%PDF-1.4\n\xff\x00\xfe\n%%EOF\n"
)

func serveFiles(w http.ResponseWriter, req *http.Request) {
	switch req.URL.Path {
	case "/slow.csv":
		time.Sleep(3 * quietFor)
		fallthrough
	case "/prices.csv":
		w.Header().Set("Content-Type", "text/csv")
		w.Header().Set("Content-Disposition", "attachment")
		fmt.Fprint(w, csvFile)
	case "/prices.pdf":
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = w.Write([]byte(pdfFile))
	case "/cut.csv":
		w.Header().Set("Content-Type", "text/csv")
		w.Header().Set("Content-Length", "100000")
		fmt.Fprint(w, strings.Repeat(csvFile, 1000))
	case "/huge.csv":
		w.Header().Set("Content-Type", "text/csv")
		fmt.Fprint(w, strings.Repeat("a", 33<<20))
	case "/price":
		time.Sleep(3 * quietFor)
		fmt.Fprint(w, "£4")
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func TestAnAbortedNavigationLeavesThePage(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"/prices.csv", "/nothing", "cif-test-app://open"} {
		t.Run(address, func(t *testing.T) {
			t.Parallel()
			server := site(t, map[string]string{
				"/script": `<p id=p>Tea</p><script>onload = () => {
					fetch("/price").then(r => r.text()).then(price => p.append(" ", price)); location = "` + address + `" }</script>`,
				"/early": `<p>Tea</p><script>location = "` + address + `"</script>`,
				"/link":  `<a href="` + address + `">Tea</a>`,
			}, serveFiles)
			c := render(t, cif.Request{URL: server.URL + "/script"})
			assert.Equal(t, "Tea £4", words(c.Body))
			assert.Equal(t, http.StatusOK, c.Status)
			c = render(t, cif.Request{URL: server.URL + "/early"})
			assert.Equal(t, "Tea", words(c.Body))
			c = render(t, withSteps(server.URL+"/link", cif.Step{Click: "a"}, cif.Step{WaitFor: "a"}))
			assert.Equal(t, "Tea", words(c.Body))
		})
	}
}

func TestAFileIsCapturedAsItIs(t *testing.T) {
	t.Parallel()
	server := site(t, map[string]string{"/": `<form method=post action=/login><input name=to><button>Sign in</button></form>
		<a id=slow download href=/slow.csv>Save</a>
		<p id=blob onclick="Object.assign(document.createElement('a'), {download: 'a.csv', href: window.URL.createObjectURL(new Blob(['a,b']))}).click()">Export`,
	}, func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/login" {
			http.Redirect(w, req, "/"+req.FormValue("to"), http.StatusSeeOther)
			return
		}
		serveFiles(w, req)
	})
	login := func(to string) cif.Request {
		return withSteps(server.URL, cif.Step{Fill: "input", Value: to}, cif.Step{Click: "button"}, cif.Step{Click: "#tour", Optional: true})
	}
	for name, test := range map[string]struct {
		req                     cif.Request
		body, contentType, path string
	}{
		"a CSV behind a login": {login("prices.csv"), csvFile, "text/csv", "/prices.csv"},
		"a PDF behind a login": {login("prices.pdf"), pdfFile, "application/pdf", "/prices.pdf"},
		"the URL itself":       {cif.Request{URL: server.URL + "/prices.pdf"}, pdfFile, "application/pdf", "/prices.pdf"},
		"a slow download link": {withSteps(server.URL, cif.Step{Click: "#slow"}), csvFile, "text/csv", "/slow.csv"},
		"a script's export":    {withSteps(server.URL, cif.Step{Click: "#blob"}), "a,b", "text/csv", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := render(t, test.req)
			assert.Equal(t, test.body, string(c.Body))
			assert.Equal(t, test.contentType, c.ContentType)
			assert.Equal(t, server.URL+test.path, c.URL)
			assert.Equal(t, http.StatusOK, c.Status)
		})
	}
	t.Run("not a part of it", func(t *testing.T) {
		t.Parallel()
		r := renderer(t, Options{AllowPrivate: true})
		_, err := r.Render(t.Context(), login("cut.csv"))
		require.ErrorContains(t, err, "the download broke off")
		_, err = r.Render(t.Context(), login("huge.csv"))
		require.ErrorIs(t, err, cif.ErrLimit)
	})
}
