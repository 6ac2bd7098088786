package form

import (
	"strings"

	"github.com/cif/cif/internal/value"
)

const (
	// shortestHex is the length of the shortest ids in common use.
	shortestHex = 6
	// shortestToken is more characters than most words and product codes have.
	shortestToken = 20
	// Random base64 switches between capitals, small letters and digits at three
	// characters in five. Paths and names in camel case stay below two in five.
	leastSwitches, amongCharacters = 2, 5
)

// machineToken reads a hexadecimal id or a long random token as one thing, so
// that its block keeps its shape whatever characters are drawn. It returns the
// position after it, or 0.
func machineToken(c *value.Cell, i int) (end int) {
	t := &c.Terms[i]
	startsRun := !t.Glued || t.Start == 0 || !isTokenByte(c.Text[t.Start-1])
	if !startsRun {
		return 0
	}
	rest := c.Text[t.Start:]
	size := 0
	for size < len(rest) && isTokenByte(rest[size]) {
		size++
	}
	if size < shortestHex {
		return 0
	}
	switch run := rest[:size]; {
	case isRandom(run):
		size = len(rest) - len(strings.TrimLeft(rest[size:], "="))
	case !isHex(run):
		return 0
	}
	for end = i + 1; end < len(c.Terms) && c.Terms[end].Start < t.Start+size; {
		end++
	}
	if last := &c.Terms[end-1]; last.Start+len(last.Text) != t.Start+size {
		return 0
	}
	return end
}

// isTokenByte reports whether a byte is one of base64, plain or escaped for an address.
func isTokenByte(b byte) bool { return tokenBytes[b] }

var tokenBytes = func() (is [256]bool) {
	for b := range is {
		is[b] = classOf(byte(b)) != otherByte || strings.IndexByte("+/-_%", byte(b)) >= 0
	}
	return is
}()

func isHexLetter(b byte) bool { return 'a' <= b && b <= 'f' }

// The classes of byte.
const (
	otherByte = iota
	digitByte
	smallByte
	capitalByte
)

func classOf(b byte) int {
	switch {
	case 'a' <= b && b <= 'z':
		return smallByte
	case '0' <= b && b <= '9':
		return digitByte
	case 'A' <= b && b <= 'Z':
		return capitalByte
	}
	return otherByte
}

func isRandom(run string) bool {
	// Hexadecimal switches about as often as the limit, so it must not be tried.
	if len(run) < shortestToken || !strings.ContainsFunc(run, isPastHex) {
		return false
	}
	switches := 0
	for i := 1; i < len(run); i++ {
		before, class := classOf(run[i-1]), classOf(run[i])
		if before != class && before != otherByte && class != otherByte {
			switches++
		}
	}
	return switches*amongCharacters >= len(run)*leastSwitches
}

func isPastHex(r rune) bool { return 'G' <= r && r <= 'Z' }

// isHex reports whether a run is hexadecimal, in small letters, and more than a number.
func isHex(run string) bool {
	hasLetter := false
	for i := range len(run) {
		isLetter := isHexLetter(run[i])
		if !isLetter && classOf(run[i]) != digitByte {
			return false
		}
		hasLetter = hasLetter || isLetter
	}
	return hasLetter
}

// shortestID is the fewest digits in a number that a machine hands out.
const shortestID = 6

// isIDKey reports whether the last word of a key of data says that it holds an id.
func isIDKey(word string) bool {
	return strings.EqualFold(word, "id") || strings.HasSuffix(word, "Id") || strings.HasSuffix(word, "ID")
}

// longestSerial is the most characters in a code that people read out.
const longestSerial = 7

// isSerial reports whether an identifier is capitals and a short number, as that of
// a flight or a ticket is. People go by those, and no machine draws them by chance.
func isSerial(c *value.Cell, i, end int) bool {
	letters := c.At(i).Text
	isShort := end == i+2 && len(c.Span(i, end)) <= longestSerial
	return isShort && c.IsWord(i) && letters == strings.ToUpper(letters)
}

// isVersion reports whether what reads as a date is more likely a version: "v1.2.26",
// or "2.3.0", since no year has one digit.
func isVersion(text string) bool {
	const dots = 2
	if strings.Count(text, ".") != dots || strings.Contains(text, " ") {
		return false
	}
	endsInOneDigit := text[len(text)-2] == '.' && isDigitAt(text, len(text)-1)
	return endsInOneDigit || text[0] == 'v' || text[0] == 'V'
}
