package monitor

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/cif/cif/internal/redact"
)

// A target's secrets are the credentials in its URL and the values of its Access.
// A server may repeat one in a redirect, from where it gets into errors, validators
// and every relative link, and a caller's own adapter may quote anything. So a
// Monitor takes them out of all that it gets back, but for the page itself: that is
// judged as it came, and only what is reported of it is redacted.

// leastSecretBytes spares values such as "1" and "de", which any message may hold.
const leastSecretBytes = 6

// Secrets are a target's, by where each is hidden. The less sure it is that a value
// is no plain word, the less is changed on its account: a form may search for
// "dinghies", and a cookie may name the shop in "London".
type Secrets struct {
	inMessages  secretValues // all
	inAddresses secretValues // all but what is typed into a form, or names a site
	inPageText  secretValues // the credentials of the URL
	// resource is the target's URL as a fetcher asks for it: no user, and no fragment.
	resource string
}

// Access holds the parts of a target's access that may be secret.
type Access struct {
	Body, Proxy      string
	Headers, Cookies map[string]string
	// Filled holds what a browser types into fields.
	Filled []string
}

// SecretsOf finds the secrets of a target.
func SecretsOf(address, id string, a Access) Secrets {
	ofURL := urlValues(address, id)
	sent, typed := accessValues(&a)
	shown := redact.URL(address)
	return Secrets{
		inMessages:  newSecretValues(shown, ofURL, sent, typed),
		inAddresses: newSecretValues(shown, ofURL, sent),
		inPageText:  newSecretValues(shown, ofURL),
		resource:    resourceOf(cmp.Or(address, id)),
	}
}

func resourceOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	u.User, u.Fragment = nil, ""
	return u.String()
}

// secretValues are values in each spelling that a URL gives them, the longest first.
type secretValues []string

// newSecretValues leaves out what the shown URL has anyway, as an Origin header does.
func newSecretValues(shownURL string, lists ...[]string) (all secretValues) {
	for _, value := range slices.Concat(lists...) {
		if len(value) >= leastSecretBytes && !strings.Contains(shownURL, value) {
			all = append(all, slices.Compact([]string{value, url.QueryEscape(value), url.PathEscape(value)})...)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return all
}

func (v secretValues) hide(text string) string {
	for _, secret := range v {
		text = strings.ReplaceAll(text, secret, redact.Mark)
	}
	return text
}

// urlValues returns the credentials of URLs, as they are written and as they are meant.
func urlValues(addresses ...string) (values []string) {
	for _, address := range addresses {
		values = append(values, redact.Secrets(address)...)
	}
	return withUnescaped(values)
}

func withUnescaped(values []string) []string {
	for _, value := range values {
		if plain, err := url.PathUnescape(value); err == nil && plain != value {
			values = append(values, plain)
		}
	}
	return values
}

// publicHeaders say what kind of answer is wanted, and not who asks.
var publicHeaders = []string{"accept", "accept-encoding", "accept-language", "content-type", "user-agent"}

// siteHeaders name a site, as its links do too.
var siteHeaders = []string{"host", "origin", "referer"}

// accessValues returns each value whole, and the parts that may be repeated alone.
// Those that are typed, or that name a site, may well be in a link for other reasons.
func accessValues(a *Access) (sent, typed []string) {
	typed = append(bodyValues(a.Body), a.Body)
	typed = append(typed, a.Filled...)
	for name, value := range a.Headers {
		switch name = strings.ToLower(name); {
		case slices.Contains(siteHeaders, name):
			typed = append(typed, value)
			sent = append(sent, redact.Secrets(value)...)
		case !slices.Contains(publicHeaders, name):
			sent = append(sent, value)
			sent = append(sent, headerValues(value)...)
		}
	}
	for _, value := range a.Cookies {
		sent = append(sent, value)
	}
	sent = append(sent, a.Proxy)
	if proxy, err := url.Parse(a.Proxy); err == nil {
		password, _ := proxy.User.Password()
		sent = append(sent, proxy.User.Username(), password)
	}
	return withUnescaped(sent), typed
}

// headerValues returns the token of "Bearer TOKEN", and the values of "a=1; b=2".
func headerValues(header string) (values []string) {
	for part := range strings.SplitSeq(header, ";") {
		part = strings.TrimSpace(part)
		_, afterScheme, _ := strings.Cut(part, " ")
		_, afterName, _ := strings.Cut(part, "=")
		values = append(values, afterScheme, afterName)
	}
	return values
}

// bodyValues returns the strings of a JSON body, or the values of a form.
func bodyValues(body string) (values []string) {
	var decoded any
	if json.Unmarshal([]byte(body), &decoded) == nil {
		return appendStrings(nil, decoded)
	}
	form, _ := url.ParseQuery(body) // with the fields that are well formed
	for _, field := range form {
		values = append(values, field...)
	}
	return values
}

// appendStrings appends the strings in decoded JSON, without the names of members.
func appendStrings(values []string, decoded any) []string {
	switch decoded := decoded.(type) {
	case string:
		values = append(values, decoded)
	case []any:
		for _, element := range decoded {
			values = appendStrings(values, element)
		}
	case map[string]any:
		for _, member := range decoded {
			values = appendStrings(values, member)
		}
	}
	return values
}
