package read

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/cif/cif/internal/page"
)

// readCSV reads values that commas, semicolons, bars or tabs separate.
func readCSV(w *dataWriter, src *Source, _ *Options) error {
	text, err := tableText(src)
	if err != nil {
		return err
	}
	return writeTable(w, text, delimiterOf(text), src.Dialect)
}

// readTSV reads values that tabs separate, or CSV that has kept the name of TSV.
func readTSV(w *dataWriter, src *Source, opts *Options) error {
	text, err := tableText(src)
	if err != nil {
		return err
	}
	if !strings.Contains(text, "\t") {
		return readCSV(w, src, opts)
	}
	return writeTable(w, text, '\t', src.Dialect)
}

func tableText(src *Source) (string, error) {
	text, err := decodeText(src.Body, src.ContentType)
	return lineEnds.Replace(strings.TrimPrefix(text, "\ufeff")), err
}

func writeTable(w *dataWriter, text string, delimiter byte, wanted *page.Dialect) error {
	table := newTableWriter(w, delimiter, wanted)
	defer table.end()
	rows := newRowReader(text[len(delimiterLine().FindString(text)):], delimiter)
	for !w.Full() {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		table.row(cells)
	}
	return nil
}

// delimiterLine matches the first line with which Excel names the delimiter.
var delimiterLine = pattern(`^sep=[,;\t|]\n`)

// sampleRows are enough to outvote a title and the notes above a table.
const sampleRows = 20

// delimitersByRank has the winner of a tie first. A tab is hardly ever text, while a
// cell often lists things with semicolons or bars.
const delimitersByRank = "\t,;|"

// delimiterOf returns the delimiter that fits the first rows best.
func delimiterOf(text string) byte {
	if line := delimiterLine().FindString(text); line != "" {
		return line[len("sep=")]
	}
	best, bestFit := byte(','), 0
	for _, delimiter := range []byte(delimitersByRank) {
		if fit := fitOf(delimitersInRows(text, delimiter)); fit > bestFit {
			best, bestFit = delimiter, fit
		}
	}
	return best
}

// fitOf counts the rows that a delimiter parts. Among equals, more weight goes to one
// that parts neighbours alike, as a decimal comma or one in a title seldom does.
func fitOf(counts [sampleRows]int) int {
	parted, alike := 0, 0
	for row, count := range counts {
		if count == 0 {
			continue
		}
		parted++
		if row > 0 && count == counts[row-1] {
			alike++
		}
	}
	return parted*sampleRows + alike
}

// delimitersInRows counts how often each of the first rows has the delimiter outside quotes.
func delimitersInRows(text string, delimiter byte) (counts [sampleRows]int) {
	isQuoted := false
	for i, row := 0, 0; i < len(text) && row < sampleRows; i++ {
		switch c := text[i]; {
		case c == '"':
			isQuoted = !isQuoted && mayOpenQuote(text[:i])
		case isQuoted:
		case c == '\n':
			row++
		case c == delimiter:
			counts[row]++
		}
	}
	return counts
}

// mayOpenQuote tells the quote that starts a cell, or the second of a pair, from
// the one in `12" pipe`, by the text before it.
func mayOpenQuote(before string) bool {
	return before == "" || strings.IndexByte(page.Delimiters+"\"\n", before[len(before)-1]) >= 0
}

// A rowReader gives the cells of each row, and then io.EOF.
type rowReader interface {
	Read() ([]string, error)
}

func newRowReader(text string, delimiter byte) rowReader {
	if delimiter == '\t' {
		return &tabReader{text}
	}
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.LazyQuotes, r.FieldsPerRecord = rune(delimiter), true, -1
	return r
}

// A tabReader reads TSV. Few writers of it quote their cells, so a quote is text
// unless it has its like at the other end of a cell, and no tab between.
type tabReader struct{ rest string }

func (r *tabReader) Read() (cells []string, err error) {
	if r.rest == "" {
		return nil, io.EOF
	}
	for {
		cell, length := cutCell(r.rest)
		cells = append(cells, strings.Clone(cell))
		goesOn := strings.HasPrefix(r.rest[length:], "\t")
		r.rest = r.rest[min(length+1, len(r.rest)):]
		if !goesOn {
			return cells, nil
		}
	}
}

// cutCell returns the first cell of TSV, and the bytes that it takes.
func cutCell(text string) (cell string, length int) {
	length = quotedLength(text)
	if length > 0 {
		return strings.ReplaceAll(text[1:length-1], `""`, `"`), length
	}
	length = strings.IndexAny(text, "\t\n")
	if length < 0 {
		length = len(text)
	}
	return text[:length], length
}

// quotedLength returns that of the first cell if it is in quotes, and else 0. Such a
// cell may have several lines, but a quote that ends its line is a ditto mark.
func quotedLength(text string) int {
	if !strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "\"\n") {
		return 0
	}
	for i := 1; i < len(text) && text[i] != '\t'; i++ {
		switch {
		case text[i] != '"':
		case i+1 == len(text) || text[i+1] == '\t' || text[i+1] == '\n':
			return i + 1
		case text[i+1] == '"':
			i++
		default:
			return 0
		}
	}
	return 0
}
