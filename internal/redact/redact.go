// Package redact takes the credentials out of URLs, so that they can be shown.
//
// A credential is a password, a user name that has no password, or the value of
// a parameter whose name says so, such as api_key or X-Amz-Signature. Other
// parameters stay, since they say which page is meant. URLs are read as text: one
// that does not parse is redacted too, and one without credentials keeps every byte.
package redact

import (
	"net/url"
	"regexp"
	"strings"
)

// Mark stands in the place of a secret.
const Mark = "REDACTED"

// URL returns raw with [Mark] in place of each credential.
func URL(raw string) string {
	return replace(raw, func(string) string { return Mark })
}

// Text redacts each URL in a message.
func Text(message string) string { return urlInText.ReplaceAllStringFunc(message, URL) }

// Secrets returns the credentials that [URL] takes out, as raw spells them.
func Secrets(raw string) (found []string) {
	replace(raw, func(secret string) string {
		found = append(found, secret)
		return Mark
	})
	return found
}

var (
	// urlInText leaves the punctuation after a URL to the sentence.
	urlInText = regexp.MustCompile(`://[^\s"<>]*[^\s"<>:,.)']`)
	userinfo  = regexp.MustCompile(`//[^/?#\s]+@`)
	parameter = regexp.MustCompile(`[?&;#][^?&;#=/]+=[^?&;#]+`)
	// secretName matches a name that ends in the word for a credential, or in a
	// short form of one that stands alone: "auth" and "x-auth", but not "author".
	secretName = regexp.MustCompile(`(?i)(?:` +
		`(?:key|token|secret|password|passwd|passcode|passphrase|signature|credentials?|authorization|session|sess(?:ion)?[-_]?id)` +
		`|(?:^|[^a-z])(?:auth|pass|pw|pwd|sig|sid|jwt|hmac|otp|app_?id)` +
		`)[^a-z]*$`)
)

// leastCodeBytes tells a code that grants access from that of a product or a country.
const leastCodeBytes = 20

func replace(raw string, with func(secret string) string) string {
	raw = userinfo.ReplaceAllStringFunc(raw, func(match string) string {
		user, password, _ := strings.Cut(match[len("//"):len(match)-len("@")], ":")
		if password == "" { // the name is a token
			return "//" + with(user) + "@"
		}
		return "//" + user + ":" + with(password) + "@"
	})
	return parameter.ReplaceAllStringFunc(raw, func(match string) string {
		name, value, _ := strings.Cut(match, "=")
		if !isSecret(unescape(name[1:]), unescape(value)) {
			return match
		}
		return name + "=" + with(value)
	})
}

func isSecret(name, value string) bool {
	if strings.EqualFold(name, "code") {
		return len(value) >= leastCodeBytes
	}
	return secretName.MatchString(name) || holdsSecret(value)
}

// holdsSecret reports whether a parameter's value is itself a URL with a credential.
func holdsSecret(value string) bool {
	for _, match := range parameter.FindAllString(value, -1) {
		name, _, _ := strings.Cut(match[1:], "=")
		if secretName.MatchString(name) {
			return true
		}
	}
	return userinfo.MatchString(value)
}

// unescape returns text that is badly escaped as it is.
func unescape(text string) string {
	plain, err := url.QueryUnescape(text)
	if err != nil {
		return text
	}
	return plain
}
