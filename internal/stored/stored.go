// Package stored frames what cif stores as JSON, with a kind, a version and a checksum.
package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/pack"
)

// The ways in which a stored value fails to open.
var (
	ErrDamaged   = errors.New("cif: damaged state")
	ErrNewer     = errors.New("cif: state from a newer version")
	ErrMalformed = fmt.Errorf("%w: its parts do not fit together", ErrDamaged)
)

// A Kind says what a stored value is.
type Kind string

// The kinds.
const (
	State   Kind = "state"
	Field   Kind = "field"
	Monitor Kind = "monitor"
)

// A Header starts every stored value.
type Header struct {
	Kind    Kind `json:"cif"`
	Version int  `json:"version"`
}

// NewHeader returns the header of today's format.
func NewHeader(kind Kind) Header { return Header{kind, pack.Version} }

// Check judges a stored value by its header and by the error of decoding it.
func (h Header) Check(kind Kind, decoding error) error {
	switch {
	case h.Version > pack.Version:
		return fmt.Errorf("%w: it has format %d, and this version reads up to %d", ErrNewer, h.Version, pack.Version)
	case errors.Is(decoding, ErrNewer) || errors.Is(decoding, ErrDamaged):
		return decoding
	case decoding != nil:
		return fmt.Errorf("%w: %w", ErrDamaged, decoding)
	case h.Kind != kind || h.Version < 1:
		return fmt.Errorf("%w: it is no %s of cif", ErrDamaged, kind)
	}
	return nil
}

// An Envelope is the JSON of a state or a field. Its checksum covers the values
// and not their spelling, so a database may reformat it.
type Envelope[Options any] struct {
	Header
	Options Options `json:"options,omitzero"`
	Sum     string  `json:"sum"`
	Data    []byte  `json:"data"`
	Text    string  `json:"text,omitempty"`
}

func (e *Envelope[Options]) checksum() string {
	return strconv.FormatUint(xxhash.Sum64(e.Data)^xxhash.Sum64String(e.Text), 16)
}

// Seal returns the JSON of an envelope.
func Seal[Options any](kind Kind, opts Options, data, text []byte) ([]byte, error) {
	e := Envelope[Options]{Header: NewHeader(kind), Options: opts, Data: data, Text: string(text)}
	e.Sum = e.checksum()
	out := bytes.NewBuffer(make([]byte, 0, 256+len(data)*4/3+len(text)*9/8))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(&e)
	return bytes.TrimSpace(out.Bytes()), err
}

// Open reads an envelope of the given kind. It fails with [ErrDamaged] or [ErrNewer].
func Open[Options any](kind Kind, data []byte) (*Envelope[Options], error) {
	var e Envelope[Options]
	err := json.Unmarshal(data, &e)
	if err := e.Check(kind, err); err != nil {
		return nil, err
	}
	if e.Sum != e.checksum() {
		return nil, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return &e, nil
}
