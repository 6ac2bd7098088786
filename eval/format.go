package eval

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// WriteTable writes scores for people.
func WriteTable(w io.Writer, scores []Score) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "series\tmethod\trecall\tfalse alerts\tprecision\tmajor edits\tmajor false alerts\tother faults")
	for _, s := range scores {
		name := strconv.QuoteToGraphic(cmp.Or(s.Series, "overall"))
		fmt.Fprintf(table, "%s\t%s\t%v\t%v\t%v\t%v\t%v\t%d\n", name[1:len(name)-1], s.Method,
			s.Recall(), s.FalseAlertRate(), s.Precision(), s.MajorEditRate(), s.MajorFalseAlertRate(), s.otherFaults())
	}
	return table.Flush()
}

// String gives the counts, the percentage and its interval.
func (r Rate) String() string {
	if r.Total == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d %.1f%% (%.1f-%.1f)", r.Count, r.Total, 100*r.Value, 100*r.Low, 100*r.High)
}

// WriteJSON writes scores as {"series": [...], "overall": [...]}.
func WriteJSON(w io.Writer, scores []Score) error {
	type entry struct {
		Series string `json:"series,omitempty"`
		Method string `json:"method"`
		Counts
		Recall    Rate `json:"recall"`
		False     Rate `json:"false_alert_rate"`
		Precision Rate `json:"precision"`
	}
	all := struct {
		Series  []entry `json:"series"`
		Overall []entry `json:"overall"`
	}{[]entry{}, []entry{}}
	for _, s := range scores {
		list := &all.Series
		if s.Series == "" {
			list = &all.Overall
		}
		*list = append(*list, entry{s.Series, s.Method, s.Counts, s.Recall(), s.FalseAlertRate(), s.Precision()})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(all)
}

// WriteCSV writes a row for each score. The totals have an empty series.
func WriteCSV(w io.Writer, scores []Score) error {
	rows := [][]string{slices.Concat([]string{"series", "method"}, countColumns)}
	for _, s := range scores {
		rows = append(rows, append([]string{inert(s.Series), inert(s.Method)}, s.columns()...))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// WriteSweepCSV writes a row for each point.
func WriteSweepCSV(w io.Writer, points []Point) error {
	rows := [][]string{slices.Concat(strings.Fields("model sensitivity window alpha stable_below cyclic_below"), countColumns)}
	for _, p := range points {
		l := p.Learning
		setting := strings.Fields(fmt.Sprintln(p.Model, p.Sensitivity, l.Window, l.Alpha, l.StableBelow, l.CyclicBelow))
		rows = append(rows, append(setting, p.columns()...))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// countColumns only grow at the end, since scripts may read them by position.
var countColumns = strings.Fields(`edits missed not_shown noise_in_diff wrong_type noisy false_alerts alerts_on_equal_text
	unusable broken_taken good_refused recall recall_low recall_high false_alert_rate false_alert_rate_low
	false_alert_rate_high precision precision_low precision_high wrong_detail major_edits major_false_alerts`)

func (c Counts) columns() (row []string) {
	for _, n := range []int{
		c.Edits, c.Missed, c.NotShown, c.NoiseInDiff, c.WrongType, c.Noisy, c.FalseAlerts,
		c.AlertsOnEqualText, c.Unusable, c.BrokenTaken, c.GoodRefused,
	} {
		row = append(row, strconv.Itoa(n))
	}
	for _, r := range []Rate{c.Recall(), c.FalseAlertRate(), c.Precision()} {
		if r.Total == 0 {
			row = append(row, "", "", "")
		} else {
			row = append(row, strings.Fields(fmt.Sprintf("%.4f %.4f %.4f", r.Value, r.Low, r.High))...)
		}
	}
	return append(row, strconv.Itoa(c.WrongDetail), strconv.Itoa(c.MajorEdits), strconv.Itoa(c.MajorFalseAlerts))
}

// inert keeps a spreadsheet from taking a name for a formula.
func inert(name string) string {
	if name != "" && strings.ContainsRune("=+-@\t\r", rune(name[0])) {
		return "'" + name
	}
	return name
}
