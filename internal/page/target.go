package page

import (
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
		if _, code, ok := strings.Cut(address, "/email-protection#"); ok {
			email, _ := decodeEmail(code)
			return "mailto:" + email
		}
	}
	if strings.IndexByte(address, '?') < 0 && strings.IndexByte(address, ';') < 0 {
		return address
	}
	address, fragment, _ := strings.Cut(address, "#")
	path, query, _ := strings.Cut(address, "?")
	if base, parameter, ok := strings.Cut(path, ";"); ok && passing(parameter, false) {
		path = base
	}
	asset := slices.ContainsFunc(assetEndings, func(end string) bool { return strings.HasSuffix(path, end) })
	var b strings.Builder
	b.Grow(len(address) + len(fragment) + 1)
	b.WriteString(path)
	joiner := byte('?')
	for parameter := range strings.SplitSeq(query, "&") {
		if parameter != "" && !passing(parameter, asset) {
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

func passing(parameter string, asset bool) bool {
	name, _, hasValue := strings.Cut(parameter, "=")
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "utm_") || slices.Contains(passingParameters, name) ||
		asset && (!hasValue || slices.Contains(versionParameters, name))
}
