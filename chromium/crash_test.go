package chromium

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/testenv"
)

// kill ends the processes of one kind in a Renderer's own browser.
func kill(t *testing.T, r *Renderer, kind string) {
	browser, err := r.start()
	if !assert.NoError(t, err) {
		return
	}
	got, err := chromedp.CallBrowser(browser, systeminfo.GetProcessInfo, cdp.Empty{})
	assert.NoError(t, err)
	for _, info := range got.ProcessInfo {
		if process, err := os.FindProcess(int(info.ID)); err == nil && info.Type == kind {
			_ = process.Kill() // it may have ended already
		}
	}
}

func TestACrashIsTriedAgainUnlessThatRepeatsAPost(t *testing.T) {
	t.Parallel()
	testenv.Chromium(t)
	testenv.Long(t)
	r := New(Options{AllowPrivate: true})
	defer r.Close()
	post := &cif.Access{Body: "order=1"}
	form := &cif.Access{Steps: []cif.Step{{Click: "button"}}}
	for _, test := range []struct {
		name, victim  string
		access        *cif.Access
		kills, visits int32
		want          string
	}{
		{"a tab, once", "renderer", nil, 1, 2, ""},
		{"a tab, always", "renderer", nil, 9, 2, "tab crashed or was killed"},
		{"a tab after a POST", "renderer", post, 1, 1, "tab crashed or was killed"},
		{"a tab after a form", "renderer", form, 1, 1, "tab crashed or was killed"},
		{"the browser after a POST", "browser", post, 1, 1, "browser crashed or was killed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var visits atomic.Int32
			server := site(t, map[string]string{"/form": `<form method=post action=/page><button>Order</button></form>`},
				func(w http.ResponseWriter, req *http.Request) {
					switch {
					case req.URL.Path == "/page":
						visits.Add(1)
						fmt.Fprint(w, `<p>Text<script>fetch("/kill")</script>`)
					case req.URL.Path == "/kill" && visits.Load() <= test.kills:
						kill(t, r, test.victim)
					}
				})
			req := cif.Request{URL: server.URL + "/page", Access: test.access}
			if test.access == form {
				req.URL = server.URL + "/form"
			}
			c, err := r.Render(t.Context(), req)
			assert.Equal(t, test.visits, visits.Load())
			if test.want != "" {
				require.ErrorContains(t, err, test.want)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, "Text", words(c.Body))
		})
	}
}

func TestAPostWithoutAnAnswerIsSentOnce(t *testing.T) {
	t.Parallel()
	var posts atomic.Int32
	server := site(t, nil, func(http.ResponseWriter, *http.Request) {
		posts.Add(1)
		panic(http.ErrAbortHandler)
	})
	_, err := renderer(t, Options{AllowPrivate: true}).Render(t.Context(), cif.Request{URL: server.URL, Access: &cif.Access{Body: "order=1"}})
	require.Error(t, err)
	assert.EqualValues(t, 1, posts.Load())
}

func TestCloseLeavesNoFiles(t *testing.T) {
	testenv.Chromium(t)
	testenv.Long(t)
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	r := New(Options{AllowPrivate: true})
	defer r.Close()
	req := serve(t, http.StatusOK, "<p>Text")
	_, err := r.Render(t.Context(), req)
	require.NoError(t, err)
	kill(t, r, "browser")
	req.Access = &cif.Access{Body: "order=1"} // never sent to the dead browser, so safe to try again
	_, err = r.Render(t.Context(), req)
	require.NoError(t, err)
	require.NoError(t, r.Close())
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
}
