package webhook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/report"
)

// DigestPeriod implements [cif.DigestNotifier]. It returns [Options.Digest].
func (n *Notifier) DigestPeriod() time.Duration { return n.digestPeriod }

// NotifyDigest implements [cif.DigestNotifier]. A digest that does not fit goes in
// parts, each with an ID that follows from its alerts. It returns nil once all have
// arrived, and fails as [Notifier.Notify] does.
func (n *Notifier) NotifyDigest(ctx context.Context, whole cif.Digest) error {
	whole.Alerts = allForSending(whole.Alerts)
	d := n.newDelivery()
	return d.outcome(d.sendDigest(ctx, whole))
}

// A brief is an alert that shares its message. It has the alert's JSON, without
// the hashes, scores and copies of the edits that would crowd out other alerts.
type brief struct {
	ID     string   `json:"id"`
	URL    string   `json:"url"`
	URLs   []string `json:"urls,omitempty"`
	Result struct {
		Changed    bool           `json:"changed"`
		Headline   string         `json:"headline,omitempty"`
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
		all[i] = brief{ID: a.ID, URL: a.URL, URLs: a.URLs, Edits: editsOf(a), Dropped: a.Dropped}
		r := &all[i].Result
		r.Changed, r.Importance, r.Time = a.Result.Changed, a.Result.Importance, a.Result.Time
		r.Headline, r.MonitorID, r.Summary = a.Result.Headline, a.Result.MonitorID, a.Result.Summary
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

// byPage groups alerts by the pages that they cover, in the order of each group's first.
func byPage(alerts []cif.Alert) (pages [][]cif.Alert) {
	index := map[string]int{}
	for _, a := range alerts {
		key := strings.Join(urlsOf(a), " ")
		if _, isKnown := index[key]; !isKnown {
			index[key] = len(pages)
			pages = append(pages, nil)
		}
		pages[index[key]] = append(pages[index[key]], a)
	}
	return pages
}

// urlsOf lists each page that the alerts cover, once.
func urlsOf(alerts ...cif.Alert) (urls []string) {
	isListed := map[string]bool{}
	for _, a := range alerts {
		for _, address := range slices.Concat(a.URLs, []string{a.URL}) {
			if !isListed[address] {
				isListed[address] = true
				urls = append(urls, address)
			}
		}
	}
	return urls
}

// digestData is the data of a standard digest.
type digestData struct {
	ID     string   `json:"id"`
	URLs   []string `json:"urls"`
	Alerts []brief  `json:"alerts"`
}

func digestPayload(d cif.Digest) payload {
	data := digestData{ID: d.ID, URLs: urlsOf(d.Alerts...), Alerts: briefs(d.Alerts)}
	return payload{Type: "digest", Timestamp: d.Time.UTC(), Data: data, leastItems: 1}
}

// slackDigest lists the pages, with as many edits as fit in size bytes. Pages whose
// edits read the same are listed together.
func slackDigest(d cif.Digest, size int) string {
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

	message := fmt.Sprintf("Digest of minor changes (changes: %d, pages: %d)", len(d.Alerts), len(urlsOf(d.Alerts...)))
	for _, text := range texts {
		for _, page := range alike[text] {
			message += "\n" + chatURLs(page[0])
		}
		message += codeBlock(text, countEdits(alike[text][0]...), size-len(message))
	}
	return message
}

// minorLines returns one page's held alerts: of each its headline, and its edits as
// report.Text has them.
func minorLines(alerts []cif.Alert) string {
	var lines strings.Builder
	for _, a := range alerts {
		if a.Dropped > 0 {
			fmt.Fprintf(&lines, "! "+droppedNote+"\n", a.Dropped)
		}
		if a.Result.Headline != "" {
			fmt.Fprintln(&lines, report.Headline(a.Result))
		}
		lines.WriteString(unfolded(cif.Result{}, editsOf(a)))
	}
	return lines.String()
}
