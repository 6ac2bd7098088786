package cif_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/jq"
)

func Example() {
	det, _ := cif.NewDetector(cif.Options{})
	var state cif.State // one for each URL; it marshals to JSON
	for _, page := range []string{
		`<ul><li><h3>Trail stove</h3>$59<li><h3>Dry bag</h3>$19</ul><p>Updated 3 minutes ago`,
		`<ul><li><h3>Trail stove</h3>$59<li><h3>Dry bag</h3>$19</ul><p>Updated 9 minutes ago`,
		`<ul><li><h3>Trail stove</h3>$39<li><h3>Dry bag</h3>$19</ul><p>Updated just now`,
	} {
		result, next, _ := det.Detect(context.Background(), state, cif.Capture{Body: []byte(page)})
		state = next
		for _, edit := range result.Edits {
			fmt.Printf("%s: %s → %s\n", edit.Record.Title, edit.Before, edit.After)
		}
	}
	// Output: Trail stove: $59 → $39
}

// A field gates costly work, and learns that a slogan has two variants.
func ExampleField() {
	field, _ := cif.NewField(cif.Options{})
	for _, slogan := range []string{"Row further", "Made to last", "Row further", "Made to last", "Now in oak"} {
		doc, _ := cif.Normalize(cif.Capture{Body: []byte("<h1>Oars</h1><p>" + slogan)}, cif.Options{})
		fmt.Printf("%s: %v\n", slogan, field.Observe(cif.Sectionize(doc)).Changed)
	}
	// Output:
	// Row further: false
	// Made to last: true
	// Row further: true
	// Made to last: false
	// Now in oak: true
}

func ExampleBlockDiff() {
	opts := cif.Options{Selector: cif.Selector{Kind: cif.SelectJQ, Expr: ".fares"}}
	before, _ := cif.Normalize(cif.Capture{Body: []byte(`{"fares": {"adult": 7.5, "child": 3}, "news": "a"}`)}, opts, jq.Engine{})
	after, _ := cif.Normalize(cif.Capture{Body: []byte(`{"news": "b", "fares": {"child": 3, "adult": 8}}`)}, opts, jq.Engine{})
	for _, edit := range cif.BlockDiff(before, after).Edits {
		fmt.Printf("%q\n", edit.Spans())
	}
	// Output: [{"" "adult: "} {"removed" "7.5"} {"added" "8"}]
}

func ExampleDetector_MarkNoise() {
	det, _ := cif.NewDetector(cif.Options{})
	var state cif.State
	see := func(page string) (result cif.Result) {
		result, state, _ = det.Detect(context.Background(), state, cif.Capture{Body: []byte(page)})
		return result
	}
	see("<p>Wind 12 knots<p>A berth is $30")
	alert := see("<p>Wind 15 knots<p>A berth is $35")
	for _, edit := range alert.Edits {
		if strings.HasPrefix(edit.After, "Wind") { // and not the price that changed with it
			state, _ = det.MarkNoise(state, edit)
		}
	}
	fmt.Println(see("<p>Wind 9 knots<p>A berth is $40").Diff.Changed)

	mute := state.Muted()[0]
	fmt.Println(mute.Reason, mute.Text)
	state, _ = det.Unmute(state, mute.Key)
	fmt.Println(see("<p>Wind 20 knots<p>A berth is $40").Diff.Changed)
	// Output:
	// [{A berth is $35 A berth is $40}]
	// feedback Wind 9 knots
	// [{Wind 9 knots Wind 20 knots}]
}

func ExampleMonitor() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Team plan: $49") }))
	defer server.Close()
	dir, _ := os.MkdirTemp("", "cif")
	defer os.RemoveAll(dir)

	store, _ := filestore.Open(dir)
	monitor := cif.Monitor{Fetcher: httpfetch.New(httpfetch.Options{AllowPrivate: true}), Store: store}
	for range 2 {
		result, err := monitor.Check(context.Background(), cif.Target{URL: server.URL})
		if err != nil {
			log.Print(err)
		}
		fmt.Println(result.Type)
	}
	// Output:
	// initial
	// unchanged
}

// After a reconnection, a stream of server-sent events repeats itself.
func ExampleRepeats() {
	stream := bufio.NewScanner(strings.NewReader("data: gate open\n\ndata: boat in\n\n: reconnected\ndata: boat in\n\ndata: gate shut\n\n"))
	var repeats cif.Repeats
	for stream.Scan() {
		if frame, ok := strings.CutPrefix(stream.Text(), "data: "); ok && !repeats.Seen([]byte(frame)) {
			fmt.Println(frame)
		}
	}
	// Output:
	// gate open
	// boat in
	// gate shut
}
