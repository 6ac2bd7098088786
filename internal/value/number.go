package value

// notSmall is what smallNumber gives for any other text.
const notSmall = -1

// smallNumber reads up to four digits, which is enough for any part of a date.
func smallNumber(text string) int {
	const mostDigits = 4
	if text == "" || len(text) > mostDigits {
		return notSmall
	}
	n := 0
	for i := range len(text) {
		if !isDigit(text[i]) {
			return notSmall
		}
		n = n*10 + int(text[i]-'0')
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
