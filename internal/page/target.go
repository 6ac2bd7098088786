package page

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
)

// passingParameters track the visitor, carry a session or defeat a cache.
var passingParameters = strings.Fields(`_ _ga _gl _hsenc _hsmi cachebust cachebuster cb csrf dclid fbclid
	gbraid gclid igshid jsessionid mc_cid mc_eid mkt_tok msclkid nocache nonce phpsessid rand sessid session
	session_id sessionid sid timestamp trackingid trk ts ttclid twclid wbraid yclid`)

// versionParameters defeat a cache when they follow the name of an image or
// another asset. Elsewhere they may name the content, as in "watch?v=".
var versionParameters = strings.Fields("t v ver version rev hash")

var assetEndings = strings.Fields(".avif .css .gif .ico .jpeg .jpg .js .png .svg .webp")

// CleanTarget returns an address without what changes from visit to visit
// while it leads to the same thing. Scripts and inline data give "".
func CleanTarget(address string) string {
	address = strings.TrimSpace(address)
	if strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "javascript:") {
		return ""
	}
	if strings.IndexByte(address, '#') >= 0 {
		_, code, isEmail := strings.Cut(address, "/email-protection#")
		if isEmail {
			email, _ := DecodeEmail(code)
			return "mailto:" + email
		}
	}
	if strings.IndexByte(address, '?') < 0 && strings.IndexByte(address, ';') < 0 {
		return address
	}
	return withoutPassingParameters(address)
}

func withoutPassingParameters(address string) string {
	var b strings.Builder
	b.Grow(len(address))
	address, fragment, _ := strings.Cut(address, "#")
	path, query, _ := strings.Cut(address, "?")
	base, pathParameter, _ := strings.Cut(path, ";")
	if isPassing(pathParameter, false) {
		path = base
	}
	isAsset := slices.ContainsFunc(assetEndings, func(end string) bool { return strings.HasSuffix(path, end) })
	b.WriteString(path)
	joiner := byte('?')
	for parameter := range strings.SplitSeq(query, "&") {
		if parameter != "" && !isPassing(parameter, isAsset) {
			b.WriteByte(joiner)
			b.WriteString(parameter)
			joiner = '&'
		}
	}
	if fragment != "" {
		b.WriteByte('#')
		b.WriteString(fragment)
	}
	return b.String()
}

func isPassing(parameter string, ofAsset bool) bool {
	name, _, hasValue := strings.Cut(parameter, "=")
	name = strings.ToLower(name)
	isVersion := ofAsset && (!hasValue || slices.Contains(versionParameters, name))
	return isVersion || strings.HasPrefix(name, "utm_") || slices.Contains(passingParameters, name)
}

// DecodeEmail undoes the common obfuscation of an address: hexadecimal bytes,
// the first of which is a key that changes on every visit.
func DecodeEmail(code string) (address string, ok bool) {
	b, err := hex.DecodeString(code)
	if err != nil || len(b) <= 1 {
		return "", false
	}
	key, text := b[0], b[1:]
	for i := range text {
		text[i] ^= key
	}
	return string(text), true
}

var imagePath = regexp.MustCompile(`^\S*/\S+\.(?i:svg|png|jpe?g|gif|webp|avif)$`)

// IsImagePath reports whether text is the address of an image, which some templates put in place of alt text.
func IsImagePath(text string) bool { return strings.Contains(text, "/") && imagePath.MatchString(text) }
