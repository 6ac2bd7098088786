package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/report"
)

// graded has a major edit after three minor ones.
func graded() cif.Result {
	return changed(
		cif.Edit{Kind: cif.EditAdded, After: "Sale", Key: "a1", Importance: cif.Minor, Reason: cif.MinorOutside},
		cif.Edit{Kind: cif.EditModified, Before: "FAQ", After: "Faq", Key: "b2", Importance: cif.Minor, Reason: cif.MinorCosmetic},
		cif.Edit{Kind: cif.EditRemoved, Before: "Chat", Key: "c3", Importance: cif.Minor, Reason: cif.MinorOutside},
		cif.Edit{Kind: cif.EditAdded, After: "Fee 5", Heading: "Fees", Key: "d4", Importance: cif.Major},
	)
}

func TestMajorEditsComeFirst(t *testing.T) {
	assert.Equal(t, `# Fees
+ Fee 5
! Minor: outside the main content
+ (key a1) Sale
- (key c3) Chat
! Minor: only letter case, spacing or punctuation
~ (key b2) [-FAQ-]{+Faq+}
`, report.Text(graded(), false))
	assert.Regexp(t, `(?s)Fee 5.*\n\n\*Minor: outside the main content\*\n\n- Added: \(key a1\) \*\*Sale\*\*\n`, report.Markdown(graded(), ""))
	assert.Regexp(t, `(?s)\+Fee 5\n.*added \(minor: outside the main content, key a1\)\n\+Sale\n`, report.Unified(graded(), "shop"))
}

func TestHTMLFoldsMinorEditsAndGivesKeys(t *testing.T) {
	r := graded()
	r.Ignored = []cif.Ignored{{Reason: cif.ReasonCounter, Before: "2 views", After: "3 views", Key: "e5"}}
	out := page(t, report.Page{Steps: []report.Step{{Result: r}}, Muted: []cif.Mute{
		{Key: "f6", Reason: cif.ReasonCyclic, Text: "Pack light"},
		{Key: "07", Reason: cif.ReasonMattered, Text: "Postage 3"},
	}})
	assert.Equal(t, []string{"Fee 5"}, find(t, out, "section > .row"))
	assert.Equal(t, []string{"3 minor changes"}, find(t, out, "details.minor:not([open]) summary"))
	assert.Equal(t, []string{"Minor: outside the main content", "Minor: only letter case, spacing or punctuation"}, find(t, out, ".why"))
	assert.Equal(t, []string{"a1", "c3", "b2", "e5"}, find(t, out, "details code"))
	assert.Equal(t, []string{"Pack light", "cyclic", "f6"}, find(t, out, ".learned td"))
	assert.Equal(t, []string{"Postage 3", "07"}, find(t, out, ".wishes td"))
}

func TestARecordWithAMajorBlockStaysWhole(t *testing.T) {
	r := changed(
		cif.Edit{Kind: cif.EditAdded, After: "Kettle", Record: kettle, Importance: cif.Minor, Reason: cif.MinorOutside},
		cif.Edit{Kind: cif.EditAdded, After: "$24", Record: kettle, Importance: cif.Major},
	)
	assert.Equal(t, "+ Kettle · $24 <https://shop.example/kettle>\n", report.Text(r, false))
}
