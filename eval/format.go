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

// WriteTable writes scores for people, with intervals for the totals.
func WriteTable(w io.Writer, scores []Score) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "series\tmethod\trecall\tfalse alerts\tprecision\tmajor edits\tmajor false alerts\talerts on equal text\tother faults")
	for _, s := range scores {
		name := strconv.QuoteToGraphic(cmp.Or(s.Series, "overall"))
		show := Rate.withoutInterval
		if s.Series == "" {
			show = Rate.String
		}
		fmt.Fprintf(table, "%s\t%s\t%v\t%v\t%v\t%v\t%v\t%d, %d major\t%d\n", name[1:len(name)-1], s.Method,
			show(s.Recall()), show(s.FalseAlertRate()), show(s.Precision()), show(s.MajorEditRate()), show(s.MajorFalseAlertRate()),
			s.AlertsOnEqualText, s.MajorOnEqualText, s.otherFaults())
	}
	return table.Flush()
}

// WriteJSON writes scores as {"series": [...], "overall": [...]}.
func WriteJSON(w io.Writer, scores []Score) error {
	type entry struct {
		Series string `json:"series,omitempty"`
		Method string `json:"method"`
		Counts
		Recall      Rate `json:"recall"`
		False       Rate `json:"false_alert_rate"`
		Precision   Rate `json:"precision"`
		MajorRecall Rate `json:"major_recall"`
		MajorFalse  Rate `json:"major_false_alert_rate"`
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
		*list = append(*list, entry{
			s.Series, s.Method, s.Counts, s.Recall(), s.FalseAlertRate(), s.Precision(), s.MajorRecall(), s.MajorFalseAlertRate(),
		})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(all)
}

// WriteCSV writes a row for each score. The totals have an empty series.
func WriteCSV(w io.Writer, scores []Score) error {
	rows := [][]string{slices.Concat([]string{"series", "method"}, countColumns)}
	for _, s := range scores {
		rows = append(rows, append([]string{asText(s.Series), asText(s.Method)}, s.columns()...))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// WriteSweepCSV writes a row for each point. An option that the point's model does
// not depend on is left empty.
func WriteSweepCSV(w io.Writer, points []Point) error {
	var names []string
	for _, a := range axes {
		names = append(names, strings.ReplaceAll(a.flag, "-", "_"))
	}
	rows := [][]string{slices.Concat(names[:leadingAxes], countColumns, names[leadingAxes:], []string{"held_out", "chosen"})}
	for _, p := range points {
		values, role := p.values(), []string{strconv.FormatBool(p.HeldOut), strconv.FormatBool(p.Chosen)}
		rows = append(rows, slices.Concat(values[:leadingAxes], p.columns(), values[leadingAxes:], role))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Columns keep their places, since scripts may read them by position. So only
// leadingAxes of a sweep's options come before the counts.
const leadingAxes = 6

var countColumns = strings.Fields(`edits missed not_shown noise_in_diff wrong_type noisy false_alerts alerts_on_equal_text
	unusable broken_taken good_refused recall recall_low recall_high false_alert_rate false_alert_rate_low
	false_alert_rate_high precision precision_low precision_high wrong_detail major_edits major_false_alerts
	unlabelled minor major_on_minor alerts_on_first major_not_shown major_on_equal_text major_recall major_recall_low
	major_recall_high major_false_alert_rate major_false_alert_rate_low major_false_alert_rate_high`)

func (c Counts) columns() []string {
	return slices.Concat(
		countCells(c.Edits, c.Missed, c.NotShown, c.NoiseInDiff, c.WrongType, c.Noisy, c.FalseAlerts, c.AlertsOnEqualText),
		countCells(c.Unusable, c.BrokenTaken, c.GoodRefused),
		rateCells(c.Recall(), c.FalseAlertRate(), c.Precision()),
		countCells(c.WrongDetail, c.MajorEdits, c.MajorFalseAlerts),
		countCells(c.Unlabelled, c.Minor, c.MajorOnMinor, c.AlertsOnFirst, c.MajorNotShown, c.MajorOnEqualText),
		rateCells(c.MajorRecall(), c.MajorFalseAlertRate()),
	)
}

func countCells(counts ...int) (cells []string) {
	for _, n := range counts {
		cells = append(cells, strconv.Itoa(n))
	}
	return cells
}

func rateCells(rates ...Rate) (cells []string) {
	for _, r := range rates {
		if r.Total == 0 {
			cells = append(cells, "", "", "")
		} else {
			cells = append(cells, strings.Fields(fmt.Sprintf("%.4f %.4f %.4f", r.Value, r.Low, r.High))...)
		}
	}
	return cells
}

// asText keeps a spreadsheet from taking a name for a formula.
func asText(name string) string {
	if name != "" && strings.ContainsRune("=+-@\t\r", rune(name[0])) {
		return "'" + name
	}
	return name
}
