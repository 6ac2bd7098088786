package notify

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/cif/cif/internal/inert"
	"github.com/cif/cif/internal/redact"
)

const (
	// leastSecretBytes spares the parts of a path or a query such as "v1" and "yes".
	leastSecretBytes = 4
	// reasonBytes holds a few wrapped errors and the start of a server's answer.
	reasonBytes = 400
)

var anyURL = regexp.MustCompile(`[a-zA-Z][a-zA-Z0-9+]*://[^\s"]+`)

// withoutSecrets makes a line that can be shown and stored of what a service said.
// Services repeat their address in errors, whole, in parts, or built into another URL.
func withoutSecrets(reason string, address *url.URL, showsHost bool) string {
	var pairs []string
	for _, secret := range secretsOf(address, showsHost) {
		pairs = append(pairs, secret, redact.Mark)
	}
	reason = anyURL.ReplaceAllString(reason, redact.Mark)
	reason = strings.NewReplacer(pairs...).Replace(reason)
	return cut(inert.Line(reason), reasonBytes, "…")
}

// secretsOf returns each part of an address that could be a secret, the longest first.
func secretsOf(u *url.URL, showsHost bool) []string {
	user := u.User.Username()
	password, _ := u.User.Password()
	places := []string{user, password, u.User.String(), u.Opaque, u.Path, u.EscapedPath(), u.RawQuery, u.Fragment}
	if !showsHost {
		places = append(places, u.Host)
	}
	for _, values := range u.Query() {
		places = append(places, values...)
	}
	all := slices.Clone(places)
	for _, place := range places {
		all = append(all, strings.FieldsFunc(place, func(r rune) bool { return strings.ContainsRune("/:@&=,", r) })...)
	}
	isName := func(part string) bool { return u.Query().Has(part) }
	all = slices.DeleteFunc(all, func(part string) bool { return len(part) < leastSecretBytes || isName(part) })
	if credential := cmp.Or(password, user); credential != "" {
		basic, plain := user+":"+password, "\x00"+user+"\x00"+password // as HTTP and SMTP send them
		all = append(all, credential, base64.StdEncoding.EncodeToString([]byte(basic)), base64.StdEncoding.EncodeToString([]byte(plain)))
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return all
}
