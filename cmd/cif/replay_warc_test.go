package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReplayTakesEachURLOfAWARCFileOnItsOwn(t *testing.T) {
	var file strings.Builder
	for i, r := range []struct{ page, body, field string }{
		{"oars", "<p>Oars cost £64", ""},
		{"sails", "<p>Sails cost £300", ""},
		{"oars", "<p>Oars co", "WARC-Truncated: length\r\n"},
		{"oars", "<p>Oars cost £69", ""},
		{"sails", "<p>Sails cost £300", ""},
		{"oars", "\x00\x01\x02\x03", ""},
	} {
		fmt.Fprintf(&file, "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: https://example.com/%s\r\n%s", r.page, r.field)
		fmt.Fprintf(&file, "WARC-Date: 2026-03-0%dT00:00:00Z\r\nContent-Type: text/html\r\n", i+1)
		fmt.Fprintf(&file, "Content-Length: %d\r\n\r\n%s\r\n\r\n", len(r.body), r.body)
	}
	dir := t.TempDir()
	name := write(t, dir, "shop.warc", file.String())

	status, out, problem := cifCommand(t, "replay", name)
	assert.Zero(t, status)
	assert.Contains(t, out, "oars 2026-03-04T00:00:00Z  Oars cost £64 → Oars cost £69")
	assert.Contains(t, out, "sails 2026-03-02T00:00:00Z  Baseline stored")
	assert.Contains(t, out, "sails 2026-03-05T00:00:00Z  No change")
	assert.Contains(t, problem, "warning: warc: record 3: skipped")
	assert.Contains(t, problem, "warning: https://example.com/oars 2026-03-06T00:00:00Z: binary data")

	_, out, _ = cifCommand(t, "replay", name, "--json")
	assert.Equal(t, 2, strings.Count(out, `"monitor_id":"https://example.com/sails"`))

	status, _, problem = cifCommand(t, "replay", name, "--state", filepath.Join(dir, "state.json"))
	assert.Equal(t, 2, status)
	assert.Contains(t, problem, "--state keeps one URL")
}
