package cif

import "encoding/json"

// Reseal returns a state's JSON with other data and a checksum to match, which
// takes a fuzzer past the checksum.
func Reseal(data []byte, text string) []byte {
	sealed, _ := seal(kindState, Options{}, data, []byte(text))
	return sealed
}

// Unseal returns what Reseal takes.
func Unseal(state []byte) (data []byte, text string) {
	var e envelope
	_ = json.Unmarshal(state, &e)
	return e.Data, e.Text
}
