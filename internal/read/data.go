package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cif/cif/internal/page"
)

// A dataWriter writes formats that name their own fields, and collects their records.
type dataWriter struct {
	*page.Writer
	base    page.Base
	lists   []page.List
	records []page.Record
	dialect *page.Dialect
}

// Page returns the page with its records.
func (w *dataWriter) Page() (*page.Page, error) {
	p, err := w.Writer.Page()
	if err == nil {
		p.Lists, p.Records, p.Dialect = w.lists, w.records, w.dialect
		nameByInnerText(p)
	}
	return p, err
}

// nameByInnerText gives each record that has only an id for a title the first
// phrase that lies deeper in it, if there is one.
func nameByInnerText(p *page.Page) {
	for i := range p.Records {
		r := &p.Records[i]
		if r.Title != r.ID || r.ID == "" || isWords(r.ID) && !isCode(r.ID) {
			continue
		}
		for _, b := range p.Blocks[r.First:min(r.End, r.First+titleBlocks)] {
			cell := page.Cell(b.Text, 0)
			value := page.KeyedValue(cell)
			isPhrase := strings.Contains(value, " ") && isWords(value) && !isCode(value) && value[0] != '['
			if isPhrase && b.Flags&page.Keyed != 0 {
				r.Title = shortTitle(value)
				break
			}
		}
	}
}

// A spot is where in the data a value stands.
type spot struct {
	record int32  // the innermost, or page.NoRecord
	key    uint32 // a hash of its path, without the ids of records
}

var topSpot = spot{record: page.NoRecord}

func (s spot) at(name string) spot { return spot{s.record, mix(s.key, uint32(page.Hash(name)))} }

// endField ends the block of the value at a spot.
func (w *dataWriter) endField(at spot) {
	if at.record != page.NoRecord {
		w.Current().Field = max(at.key, 1)
	}
	w.Break()
}

// A field is a named value of a record, by which the record may be known.
type field struct{ name, value string }

// A dataList is a list that is being written.
type dataList struct {
	w       *dataWriter
	index   int32
	members []int32   // its records
	fields  [][]field // those of each member
}

// startList adds a list, which must get at least one record.
func (w *dataWriter) startList(at spot, columns []string) *dataList {
	w.lists = append(w.lists, page.List{Key: max(at.key, 1), Parent: at.record, Columns: columns})
	return &dataList{w: w, index: int32(len(w.lists) - 1)}
}

// startRecord adds a record that starts with the next block, and returns the spot inside it.
func (l *dataList) startRecord() spot {
	record := int32(len(l.w.records))
	l.w.records = append(page.Roomy(l.w.records), page.Record{List: l.index, First: int32(l.w.Len())})
	l.members = append(l.members, record)
	return spot{record, l.w.lists[l.index].Key}
}

// endRecord ends the list's last record, and returns it.
func (l *dataList) endRecord(fields []field) *page.Record {
	r := &l.w.records[l.members[len(l.members)-1]]
	r.End = int32(l.w.Len())
	l.fields = append(page.Roomy(l.fields), fields)
	return r
}

// These are the usual names of fields, best first, in lower case. A name that
// only ends with one, as "job_id" does, comes after them all.
var (
	idNames    = strings.Fields("id guid uuid sku key slug code")
	titleNames = strings.Fields("title name headline subject label summary")
	linkNames  = strings.Fields("url link permalink loc href uri")
)

// end names the list's records.
func (l *dataList) end() {
	first := l.fields[0]
	idName := l.distinctName(ranked(first, idNames))
	titleFields := append(l.uniformLast(ranked(first, titleNames)), l.wordyName(idName))
	linkFields := ranked(first, linkNames)
	for i, fields := range l.fields {
		r := &l.w.records[l.members[i]]
		if r.ID == "" && idName != "" {
			r.ID = valueNamed(fields, idName)
		}
		link := firstValue(fields, linkFields, isAddress)
		r.Link = l.w.base.Resolve(page.CleanTarget(link))
		title := firstValue(fields, titleFields, func(value string) bool { return value != "" })
		if title == "" && len(fields) > 0 {
			title = cmp.Or(r.ID, link, fields[0].value)
		}
		r.Title = shortTitle(page.Fold(cmp.Or(title, r.ID)))
	}
}

// uniformLast moves to the end the names under which all records have one value,
// which tells none from another. In a short list that may be chance.
func (l *dataList) uniformLast(names []string) []string {
	if len(l.fields) < leastUnmarked {
		return names
	}
	var varied, uniform []string
	for _, name := range names {
		first := valueNamed(l.fields[0], name)
		differs := func(fields []field) bool { return valueNamed(fields, name) != first }
		if slices.ContainsFunc(l.fields, differs) {
			varied = append(varied, name)
		} else {
			uniform = append(uniform, name)
		}
	}
	return append(varied, uniform...)
}

// ranked returns the names of the fields that have one of the usual names, best first.
func ranked(fields []field, usual []string) []string {
	const mostNames = 4
	var names []string
	for _, f := range fields {
		if rankOf(f.name, usual) >= 0 {
			names = append(names, f.name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return rankOf(a, usual) - rankOf(b, usual) })
	return names[:min(len(names), mostNames)]
}

// rankOf returns -1 for a name that is none of the usual ones.
func rankOf(name string, usual []string) int {
	for i, word := range usual {
		start := len(name) - len(word)
		if start < 0 || !strings.EqualFold(name[start:], word) {
			continue
		}
		switch {
		case start == 0:
			return i
		case strings.Contains(name, "."): // a field of an object inside the record
			return 2*len(usual) + i
		case name[start] < 'a' || strings.IndexByte("_- ", name[start-1]) >= 0: // not "paid"
			return len(usual) + i
		}
	}
	return -1
}

// distinctName returns the first name under which each record has a value of its own, or "".
func (l *dataList) distinctName(names []string) string {
	for _, name := range names {
		seen := map[string]bool{"": true}
		repeats := func(fields []field) bool {
			value := valueNamed(fields, name)
			was := seen[value]
			seen[value] = true
			return was
		}
		if !slices.ContainsFunc(l.fields, repeats) {
			return name
		}
	}
	return ""
}

// wordyName returns the name of the first field that holds a few words, or else
// a text, and not the same at both ends of the list. It serves names that we do not know.
func (l *dataList) wordyName(idName string) (name string) {
	const mostTried = 16
	first, last := l.fields[0], l.fields[len(l.fields)-1]
	for _, f := range first[:min(len(first), mostTried)] {
		varies := len(l.fields) == 1 || valueNamed(last, f.name) != f.value
		if f.name == idName || !varies || !isWords(f.value) || isCode(f.value) {
			continue
		}
		if len(f.value) <= longestLine && !isProse(&page.Block{Text: f.value}) {
			return f.name
		}
		name = cmp.Or(name, f.name)
	}
	return name
}

// isCode reports whether a value is for programs: an address, markup or an id.
func isCode(value string) bool {
	isToken := !strings.Contains(value, " ") && strings.ContainsAny(value, "_0123456789")
	return isToken || isAddress(value) || strings.HasPrefix(value, "<")
}

func valueNamed(fields []field, name string) string {
	for _, f := range fields {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

// firstValue returns the value of the first name whose value fits, or "".
func firstValue(fields []field, names []string, fits func(string) bool) string {
	for _, name := range names {
		value := valueNamed(fields, name)
		if fits(value) {
			return value
		}
	}
	return ""
}

func isAddress(value string) bool {
	return strings.HasPrefix(value, "https://") || strings.HasPrefix(value, "http://") || strings.HasPrefix(value, "/")
}
