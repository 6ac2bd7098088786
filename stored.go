package cif

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/pack"
)

// formatVersion is that of the JSON of a State, a Field and a Monitor's record.
const formatVersion = pack.Version

const (
	kindState   = "state"
	kindField   = "field"
	kindMonitor = "monitor"
)

// A header starts every stored value.
type header struct {
	Kind    string `json:"cif"`
	Version int    `json:"version"`
}

// check judges a stored value by its header and by the error of decoding it.
func (h header) check(kind string, decoding error) error {
	switch {
	case h.Version > formatVersion:
		return fmt.Errorf("%w: it has format %d, and this version reads up to %d", ErrNewerState, h.Version, formatVersion)
	case errors.Is(decoding, ErrNewerState) || errors.Is(decoding, ErrDamagedState):
		return decoding
	case decoding != nil:
		return fmt.Errorf("%w: %w", ErrDamagedState, decoding)
	case h.Kind != kind || h.Version < 1:
		return fmt.Errorf("%w: it is no %s of cif", ErrDamagedState, kind)
	}
	return nil
}

// An envelope is the JSON of a State or a Field. Its checksum covers the values
// and not their spelling, so a database may reformat it.
type envelope struct {
	header
	Options Options `json:"options,omitzero"`
	Sum     string  `json:"sum"`
	Data    []byte  `json:"data"`
	Text    string  `json:"text,omitempty"`
}

var errMalformed = fmt.Errorf("%w: its parts do not fit together", ErrDamagedState)

func (e *envelope) checksum() string {
	return strconv.FormatUint(xxhash.Sum64(e.Data)^xxhash.Sum64String(e.Text), 16)
}

func seal(kind string, opts Options, data, text []byte) ([]byte, error) {
	e := envelope{header: header{kind, formatVersion}, Options: opts, Data: data, Text: string(text)}
	e.Sum = e.checksum()
	out := bytes.NewBuffer(make([]byte, 0, 256+len(data)*4/3+len(text)*9/8))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(&e)
	return bytes.TrimSpace(out.Bytes()), err
}

func unseal(kind string, data []byte) (*envelope, error) {
	if e := unsealQuickly(data); e != nil && e.check(kind, nil) == nil && e.Sum == e.checksum() {
		return e, nil
	}
	var e envelope
	err := json.Unmarshal(data, &e)
	if err := e.check(kind, err); err != nil {
		return nil, err
	}
	if e.Sum != e.checksum() {
		return nil, fmt.Errorf("%w: its checksum does not match", ErrDamagedState)
	}
	return &e, nil
}
