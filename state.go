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

// A State is all that a [Detector] knows of one URL: its field and the accepted
// text. It is opaque and immutable, and so safe to share. The zero State is a
// new URL. It marshals to JSON that every later version of cif opens.
type State struct {
	// known is nil until there is a baseline.
	known *knowledge
	opts  *Options // of the detector that made it

	// The last usable capture.
	body, text, fingerprint, look uint64
	contentHash, stableHash       [32]byte
	size                          int // of its main content
	rendered, complete            bool

	// unusable counts the captures since then, and collapses those that had only shrunk.
	unusable, collapses int

	sight sight
}

// Field returns a copy of what has been learned.
func (s State) Field() *Field {
	f := &Field{}
	if s.known != nil {
		if j, err := newJudge(*s.opts, false); err == nil { // they have been checked before
			f.judge, f.known = j, s.known
		}
	}
	return f
}

// Unusable returns how many captures in a row have been unusable.
func (s State) Unusable() int { return s.unusable }

func (s *State) code(c *pack.Codec) {
	started := s.known != nil
	c.Flags(&started, &s.rendered, &s.complete)
	pack.Int(c, &s.unusable)
	pack.Int(c, &s.collapses)
	if k := pack.Optional(c, &s.known, started); k != nil {
		pack.Hash(c, &s.body, 8)
		pack.Hash(c, &s.text, 8)
		pack.Hash(c, &s.fingerprint, 8)
		pack.Int(c, &s.look)
		c.Array(s.contentHash[:])
		c.Array(s.stableHash[:])
		pack.Int(c, &s.size)
		k.code(c)
		s.sight.code(c)
	}
}

// MarshalJSON implements json.Marshaler.
func (s State) MarshalJSON() ([]byte, error) {
	var opts Options
	var text []byte
	size := 0
	if s.known != nil {
		opts, size = *s.opts, 20*s.known.slots.Len()
		text = s.known.slots.AppendText(make([]byte, 0, s.size+s.size/4))
	}
	c := pack.NewWriter(size)
	s.code(c)
	return seal(kindState, opts, c.Bytes(), text)
}

// UnmarshalJSON implements json.Unmarshaler. It fails with [ErrDamagedState] or
// [ErrNewerState], and then leaves s as it was.
//
// Call it directly on stored bytes: json.Unmarshal would answer bytes that are
// not JSON at all with an error of its own.
func (s *State) UnmarshalJSON(data []byte) error {
	e, err := unseal(kindState, data)
	if err != nil {
		return err
	}
	loaded := State{opts: &e.Options}
	c := pack.NewReader(e.Data)
	if loaded.code(c); !c.Whole() || loaded.known != nil && !loaded.known.slots.SetText(e.Text) || e.Options.validate() != nil {
		return errMalformed
	}
	*s = loaded
	return nil
}

// formatVersion is that of the JSON of a State, a Field and a Monitor's record.
const formatVersion = 1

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

// hasBaseline reports whether the state has seen a usable capture.
func (s State) hasBaseline() bool { return s.known != nil }
