package httpfetch

import (
	"encoding/hex"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"

	"github.com/cif/cif/internal/access"
)

// A jar keeps cookies byte for byte, as browsers do. Package http drops or
// rewrites those with a quote, a space or a letter outside ASCII, so it gets
// names and values in hexadecimal, and judges only their scope and age.
type jar struct{ encoded *cookiejar.Jar }

// namePrefix gives a cookie without a name one that package http accepts.
const namePrefix = "_"

func newJar() jar {
	encoded, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	return jar{encoded}
}

// keep takes the cookies that a response from u sets, and returns their names.
func (j jar) keep(u *url.URL, header http.Header) (names []string) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, hasName := strings.Cut(pair, "=")
		if !hasName {
			name, value = "", pair
		}
		name, value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
		if name+value == "" || !httpguts.ValidHeaderFieldValue(pair) {
			continue
		}
		encodedPair := namePrefix + hex.EncodeToString([]byte(name)) + "=" + hex.EncodeToString([]byte(value))
		cookie, err := http.ParseSetCookie(encodedPair + ";" + attributes)
		if err != nil {
			continue
		}
		j.encoded.SetCookies(u, []*http.Cookie{cookie})
		names = append(names, name)
	}
	return names
}

// cookies returns those that go to u.
func (j jar) cookies(u *url.URL) (cookies []access.Cookie) {
	for _, cookie := range j.encoded.Cookies(u) {
		name, _ := hex.DecodeString(strings.TrimPrefix(cookie.Name, namePrefix)) // keep encoded both
		value, _ := hex.DecodeString(cookie.Value)
		cookies = append(cookies, access.Cookie{Name: string(name), Value: string(value)})
	}
	return cookies
}

// joinCookies returns a Cookie header's value. A cookie is left out if an earlier
// list has its name.
func joinCookies(lists ...[]access.Cookie) string {
	var pairs []string
	taken := map[string]bool{}
	for _, list := range lists {
		for _, cookie := range list {
			if !taken[cookie.Name] {
				pairs = append(pairs, strings.TrimPrefix(cookie.Name+"="+cookie.Value, "="))
			}
		}
		for _, cookie := range list {
			taken[cookie.Name] = true
		}
	}
	return strings.Join(pairs, "; ")
}
