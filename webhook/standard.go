package webhook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/cif/cif"
)

// A payload is a standard body. Its data is an alert or a digest, or what is left of its JSON.
type payload struct {
	Type      string     `json:"type"`
	Timestamp time.Time  `json:"timestamp"`
	Data      any        `json:"data"`
	Omitted   []omission `json:"omitted,omitempty"`

	leastItems int // how many entries of each list a cut must spare
}

// alertData is an alert with the earlier ones in brief.
type alertData struct {
	cif.Alert
	Earlier []brief `json:"earlier,omitempty"`
}

func newPayload(a cif.Alert) payload {
	p := payload{Type: "page.unusable", Timestamp: a.Result.Time.UTC(), Data: alertData{a, briefs(a.Earlier)}}
	if a.Result.Changed {
		p.Type = "page.changed"
	} else if a.Recovered {
		p.Type = "page.recovered"
	}
	if p.Timestamp.IsZero() { // the Fetcher gave no time
		p.Timestamp = time.Now().UTC()
	}
	return p
}

// textLimits are the lengths to which texts are cut, each tried in turn until
// enoughItems entries of each list fit. The last still holds a hash.
var textLimits = []int{4000, 1000, 300, 100}

const (
	enoughItems = 5
	// leastItemBytes is the JSON of the shortest entry of a list, with its comma.
	leastItemBytes = 2
)

// fit returns the body, cut to maxBytes. It works on the data's
// JSON, so that it covers every field that a result has or gains.
func (p payload) fit(maxBytes int) ([]byte, error) {
	whole, err := json.Marshal(p)
	if err != nil || len(whole) <= maxBytes {
		return whole, err
	}
	var decoded payload
	decoder := json.NewDecoder(bytes.NewReader(whole))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil {
		return nil, err
	}

	var body []byte
	for _, textBytes := range textLimits {
		tooMany := sort.Search(maxBytes/leastItemBytes, func(items int) bool {
			return len(decoded.cutTo(items, textBytes)) > maxBytes
		})
		if tooMany > p.leastItems {
			body = decoded.cutTo(tooMany-1, textBytes)
		}
		if tooMany > enoughItems {
			break
		}
	}
	if body == nil {
		return nil, fmt.Errorf("the message cannot be cut to %d bytes", maxBytes)
	}
	return body, nil
}

// cutTo encodes a decoded payload with shorter lists and texts.
func (p payload) cutTo(items, textBytes int) []byte {
	c := cutter{items: items, textBytes: textBytes, omitted: map[string]omission{}}
	p.Data = c.cut("data", p.Data)
	for _, o := range c.omitted {
		p.Omitted = append(p.Omitted, o)
	}
	slices.SortFunc(p.Omitted, func(a, b omission) int { return strings.Compare(a.Path, b.Path) })
	markResult(p.Data, p.Omitted)
	body, _ := json.Marshal(p) // what was decoded from JSON encodes again
	return body
}

// markResult enters cuts in the result's own fields for that, for receivers that
// read only those.
func markResult(alert any, omitted []omission) {
	result, _ := alert.(object)["result"].(object) // a digest has none, nor any of these paths
	for _, o := range omitted {
		switch {
		case strings.HasPrefix(o.Path, "data.result.diff."):
			result["diff"].(object)["truncated"] = true
		case o.Path == "data.result.ignored":
			number, _ := result["ignored_omitted"].(json.Number)
			earlier, _ := number.Int64() // zero if there is none
			result["ignored_omitted"] = int(earlier) + o.Items
		}
	}
}
