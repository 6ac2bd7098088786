package cif

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"
)

// Nearly all of a stored value is its last two strings. encoding/json goes over
// each of their bytes three times, which takes longer than a detection.

// unsealQuickly reads an envelope that is spelled as seal writes it, and returns
// nil for any other. The caller checks the sum, and so all that is read here.
func unsealQuickly(sealed []byte) *envelope {
	head, rest, hasData := bytes.Cut(sealed, []byte(`,"data":"`))
	encoded, rest, _ := bytes.Cut(rest, []byte(`"`))
	e := &envelope{}
	if !hasData || json.Unmarshal(append(bytes.Clone(head), '}'), e) != nil {
		return nil
	}
	data, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return nil
	}
	e.Data = data
	if string(rest) == "}" {
		return e
	}
	quoted, opens := bytes.CutPrefix(rest, []byte(`,"text":"`))
	quoted, closes := bytes.CutSuffix(quoted, []byte(`"}`))
	text, isPlain := unescape(quoted)
	if !opens || !closes || !isPlain {
		return nil
	}
	e.Text = text
	return e
}

// unescape reads the inside of a JSON string, if it has only the escapes that the
// text of blocks needs.
func unescape(quoted []byte) (string, bool) {
	const escapes, escaped = `nt"\`, "\n\t\"\\"
	var text strings.Builder
	text.Grow(len(quoted))
	for {
		at := bytes.IndexByte(quoted, '\\')
		if at < 0 || at == len(quoted)-1 {
			text.Write(quoted)
			return text.String(), at < 0
		}
		which := strings.IndexByte(escapes, quoted[at+1])
		if which < 0 {
			return "", false
		}
		text.Write(quoted[:at])
		text.WriteByte(escaped[which])
		quoted = quoted[at+2:]
	}
}
