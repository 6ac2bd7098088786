package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif"
)

// DigestPeriod implements [cif.DigestNotifier]. It returns [Options.Digest].
func (n *Notifier) DigestPeriod() time.Duration { return n.digestPeriod }

// NotifyDigest implements [cif.DigestNotifier]. It fails as [Notifier.Notify] does.
func (n *Notifier) NotifyDigest(ctx context.Context, d cif.Digest) error {
	d.Alerts = allForSending(d.Alerts)
	return n.deliver(ctx, d.ID, func(maxBytes int) ([]byte, error) {
		if n.format == FormatSlack {
			return slackBody(slackDigest(d))
		}
		return digestBody(d, maxBytes)
	})
}

// A brief is an alert that shares its message. It has the alert's JSON, without
// the hashes, scores and copies of the edits that would crowd out other alerts.
type brief struct {
	ID     string `json:"id"`
	URL    string `json:"url"`
	Result struct {
		Changed    bool           `json:"changed"`
		Importance cif.Importance `json:"importance,omitempty"`
		Time       time.Time      `json:"time,omitzero"`
		MonitorID  string         `json:"monitor_id,omitempty"`
		Summary    string         `json:"summary,omitempty"`
	} `json:"result"`
	Edits   []cif.Edit `json:"edits"`
	Dropped int        `json:"dropped,omitempty"`
}

func briefs(alerts []cif.Alert) []brief {
	all := make([]brief, len(alerts))
	for i, a := range alerts {
		all[i] = brief{ID: a.ID, URL: a.URL, Edits: editsOf(a), Dropped: a.Dropped}
		r := &all[i].Result
		r.Changed, r.Importance, r.Time = a.Result.Changed, a.Result.Importance, a.Result.Time
		r.MonitorID, r.Summary = a.Result.MonitorID, a.Result.Summary
	}
	return all
}

// editsOf returns an alert's edits, or those of its diff if it has lost the full list.
func editsOf(a cif.Alert) []cif.Edit {
	if len(a.Edits) > 0 {
		return a.Edits
	}
	return a.Result.DiffEdits
}

// byPage groups alerts by their URL, in the order of each page's first.
func byPage(alerts []cif.Alert) (pages [][]cif.Alert) {
	index := map[string]int{}
	for _, a := range alerts {
		if _, isKnown := index[a.URL]; !isKnown {
			index[a.URL] = len(pages)
			pages = append(pages, nil)
		}
		pages[index[a.URL]] = append(pages[index[a.URL]], a)
	}
	return pages
}

// inTurns lists the first alert of each page, then the second, and so on. A cut
// from the end then takes from the busiest pages.
func inTurns(pages [][]cif.Alert) []cif.Alert {
	var turns [][]cif.Alert
	for _, page := range pages {
		for turn, a := range page {
			if turn == len(turns) {
				turns = append(turns, nil)
			}
			turns[turn] = append(turns[turn], a)
		}
	}
	return slices.Concat(turns...)
}

// digestData is the data of a standard digest. URLs names the pages even where
// their alerts are cut.
type digestData struct {
	ID     string   `json:"id"`
	URLs   []string `json:"urls"`
	Alerts []brief  `json:"alerts"`
}

func digestBody(d cif.Digest, maxBytes int) ([]byte, error) {
	pages := byPage(d.Alerts)
	data := digestData{ID: d.ID, Alerts: briefs(inTurns(pages))}
	p := payload{Type: "digest", Timestamp: d.Time.UTC()}
	room := maxBytes / 2 // the other half is for edits
	for _, page := range pages {
		data.URLs = append(data.URLs, page[0].URL)
		encoded, _ := json.Marshal(page[0].URL) // a string always encodes
		room -= len(encoded) + len(",")
		if room >= 0 {
			p.keptURLs++
		}
	}
	p.Data = data
	return p.fit(maxBytes)
}

// leastPageBytes is the room for a page's edits in a chat message, however many
// pages share it. It holds a line of any length.
const leastPageBytes = lineBytes + escapeBytes + leadBytes

// slackDigest shares a message among the pages, and counts those that do not fit.
// Pages whose edits read the same are listed together.
func slackDigest(d cif.Digest) string {
	pages := byPage(d.Alerts)
	var texts []string
	alike := map[string][][]cif.Alert{}
	for _, page := range pages {
		text := minorLines(page)
		if alike[text] == nil {
			texts = append(texts, text)
		}
		alike[text] = append(alike[text], page)
	}

	message := fmt.Sprintf("Digest of minor changes (changes: %d, pages: %d)", len(d.Alerts), len(pages))
	unnamed := len(pages)
	for i, text := range texts {
		share := max((messageBytes-len(message))/(len(texts)-i), leastPageBytes)
		part, named := "", 0
		for _, page := range alike[text] {
			line := "\n" + chatURL(page[0].URL)
			if named > 0 && len(part)+len(line) > share/2 {
				part += fmt.Sprintf("\nand %d more with the same edits", len(alike[text])-named)
				break
			}
			part += line
			named++
		}
		part += codeBlock(text, countEdits(alike[text][0]...), share-len(part))
		if len(message)+len(part) <= messageBytes {
			message += part
			unnamed -= len(alike[text])
		}
	}
	if unnamed > 0 {
		message += fmt.Sprintf("\n… and more pages: %d", unnamed)
	}
	return message
}

// minorLines returns the edits of one page's held alerts, as report.Text has them.
func minorLines(alerts []cif.Alert) string {
	var lines strings.Builder
	for _, a := range alerts {
		if a.Dropped > 0 {
			fmt.Fprintf(&lines, "! "+droppedNote+"\n", a.Dropped)
		}
		lines.WriteString(unfolded(cif.Result{}, editsOf(a)))
	}
	return lines.String()
}
