package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/ciftest"
)

// TestAnUpgradeHidesNoEditInMisreadText edits only what the releases decoded or split another way.
func TestAnUpgradeHidesNoEditInMisreadText(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the releases")
	}
	late := "<script>" + strings.Repeat(" ", 2000) + "</script>"
	rows := "town,fee\n" + strings.Repeat("Paris,1\n", 200)
	edits := []struct{ contentType, start, before, after string }{
		{"text/html", late + "<meta charset=utf-8>" + ciftest.Prose, "<p>Мир", "<p>Дом"},
		{"text/html", late + "<meta charset=cp1251>" + ciftest.Prose, "<p>\xcc\xe8\xf0", "<p>\xc4\xee\xec"},
		{"text/xml; charset=cp1251", `<?xml version="1.0" encoding="latin1"?>`, "<a>\xcc\xe8\xf0</a>", "<a>\xc4\xee\xec</a>"},
		{"text/csv", rows, "Café,2", "Cafè,2"},
		{"text/csv", "Oar,red|blue\n", "Sail,tan|white", "Sail,tan|black"},
	}
	for _, commit := range releases {
		program := buildRelease(t, commit)
		for _, e := range edits {
			old := eval.Snapshot{Capture: cif.Capture{Body: []byte(e.start + e.before), ContentType: e.contentType}}
			edited := eval.Snapshot{Capture: cif.Capture{Body: []byte(e.start + e.after), ContentType: e.contentType}}
			s := &eval.Series{Snapshots: []eval.Snapshot{old, old, edited}}
			stored := learnIn(t, program, s, []int{2})[0]
			for way, take := range upgraded(t, cif.Options{}, stored) {
				assert.True(t, take(edited.Capture).changed, "%s from %s: %q", way, commit, e.after)
			}
			for way, take := range upgraded(t, cif.Options{}, stored) {
				take(old.Capture)
				assert.True(t, take(edited.Capture).changed, "%s from %s, a visit later: %q", way, commit, e.after)
			}
		}
	}
}
