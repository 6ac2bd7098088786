package read

import (
	"bytes"
	"strings"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// timerBlocks is the most blocks in a countdown: four numbers, their units and a caption.
const timerBlocks = 12

// flagCountdown sets Timer on the figures of a region whose class names a
// countdown. Such a class is also on whole offers, so the figures must tell a time.
func (h *htmlSink) flagCountdown(r *page.Region) {
	first, end := int(r.First), int(r.End)
	isNamed := end-first <= timerBlocks && strings.Contains(r.Class, "ountdown")
	if !isNamed || h.w.Finished(first).Linked > 0 {
		return
	}
	var times []int
	numbers, isPadded := 0, false
	for i := first; i < end; i++ {
		if h.tellsTime(i, first, end) {
			times = append(times, i)
			numbers += len(bytes.FieldsFunc(h.w.Text(i), func(r rune) bool { return r < '0' || r > '9' }))
			isPadded = isPadded || paddedNumber().Match(h.w.Text(i))
		}
	}
	if numbers <= 1 && !isPadded { // a lone "3 days" may be a term of delivery
		return
	}
	for _, i := range times {
		h.w.Finished(i).Flags |= page.Timer
	}
}

var (
	// countdownShape matches numbers of one or two digits, each with at most a
	// word for its unit, and with colons between them or not.
	countdownShape = pattern(`^(?:\d\d?(?: ?[\pL\pM]+\.?[\s:,]*|[\s:]+|$))+$`)
	// clockFace matches what needs no units, as "04:59" and "01 04 59" do.
	clockFace    = pattern(`^\d\d?(?:(?: ?: ?\d\d)+|(?:\s\d\d){2,})$`)
	paddedNumber = pattern(`^0\d`)
)

// tellsTime reports whether block i, which is among those from first up to end,
// is a part of a countdown.
func (h *htmlSink) tellsTime(i, first, end int) bool {
	text := h.w.Text(i)
	switch {
	case !countdownShape().Match(text):
		return false
	case clockFace().Match(text) || h.isDuration(string(text)):
		return true
	case len(text) > len("59"):
		return false
	}
	// A bare number has its unit in the block after or before it, or stands in a row of such numbers.
	var row [][]byte
	for k := first; k < end; k++ {
		isBeside := k == i+1 || k == i-1 && !isDigit(h.w.Text(first)[0])
		if isBeside && h.isDuration(string(text)+" "+string(h.w.Text(k))) {
			return true
		}
		row = append(row, h.w.Text(k))
	}
	return clockFace().Match(bytes.Join(row, []byte(" ")))
}

// isDuration reports whether text starts with a length of time, and has no other number.
func (h *htmlSink) isDuration(text string) bool {
	cell := value.Cell{Language: h.language}
	cell.Split(text)
	_, end := cell.Duration(0)
	for i := end; i < len(cell.Terms); i++ {
		if cell.IsNumber(i) {
			return false
		}
	}
	return end > 0
}
