package httpfetch

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func TestRefererTellsAnotherOriginNoPath(t *testing.T) {
	referer := func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Referer()) }
	other := serve(t, referer)
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/far":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case "/near":
			http.Redirect(w, r, "/", http.StatusFound)
		default:
			referer(w, r)
		}
	}).URL
	withPassword := strings.Replace(home, "//", "//ann:secret@", 1)
	assert.Equal(t, home+"/", string(fetch(t, quick, cif.Request{URL: withPassword + "/far?key=secret"}).Body))
	assert.Equal(t, home+"/near?q=1", string(fetch(t, quick, cif.Request{URL: home + "/near?q=1"}).Body))
}

func TestCookiesGoBackAsTheyWereSet(t *testing.T) {
	for set, want := range map[string]string{
		`c={"a":1}; Path=/`:              `c={"a":1}`,
		`c=a b,c`:                        `c=a b,c`,
		`c="quoted"`:                     `c="quoted"`,
		`c=Tromsø\%41+`:                  `c=Tromsø\%41+`,
		` cart[1] = x=y ; HttpOnly`:      `cart[1]=x=y`,
		`nameless`:                       `nameless`,
		`c=`:                             `c=`,
		`=`:                              ``,
		`c={"a":1}; Path=/other`:         ``,
		`c={"a":1}; Domain=shop.invalid`: ``,
		`c=1|c={"a":1}`:                  `c={"a":1}`,
		`c={"a":1}|c=; Max-Age=0`:        ``,
	} {
		req := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				w.Header()["Set-Cookie"] = strings.Split(set, "|")
				http.Redirect(w, r, "/page", http.StatusFound)
				return
			}
			fmt.Fprint(w, r.Header.Get("Cookie"))
		})
		assert.Equal(t, want, string(fetch(t, quick, req).Body), set)

		jar, err := cookiejar.New(nil)
		require.NoError(t, err)
		opts := quick
		opts.Client = &http.Client{Jar: jar}
		assert.Equal(t, want, string(fetch(t, opts, req).Body), "%s, with the caller's jar", set)
	}
}

func TestTheCallersJarOutlastsAFetch(t *testing.T) {
	req := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "id=7")
		fmt.Fprint(w, r.Header.Get("Cookie"))
	})
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	opts := quick
	opts.Client = &http.Client{Jar: jar}
	assert.Empty(t, fetch(t, opts, req).Body)
	assert.Equal(t, "id=7", string(fetch(t, opts, req).Body))
}

func TestErrorsHoldNoSecretOfAURL(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		location := map[string]string{
			"/loop":   "/loop?token=hunter2",
			"/broken": "/%zz?token=hunter2",
			"/on":     "/hangs-up?token=hunter2",
		}[r.URL.Path]
		if location == "" {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Location", location)
		w.WriteHeader(http.StatusFound)
	}).URL
	site = strings.Replace(site, "//", "//ann:hunter2@", 1)
	for _, url := range []string{
		site + "/hangs-up?api_key=hunter2", site + "/loop", site + "/broken", site + "/on",
		site + "/%zz?api_key=hunter2", strings.TrimPrefix(site, "http://"),
	} {
		_, err := New(quick).Fetch(t.Context(), cif.Request{URL: url})
		require.Error(t, err, url)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
