package monitor

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/cif/cif/internal/stored"
)

// A Record is all that is stored for one target.
type Record[A Alert[A]] struct {
	stored.Header
	Page
	Outbox Outbox[A] `json:"outbox,omitempty"`

	// The state is nearly all of a record, so it stays encoded for work that
	// needs only the outbox. Only [Keeper.UpdateState] sets that of the Page.
	EncodedState json.RawMessage `json:"state,omitempty"`
}

func (s *Record[A]) encodeState() (err error) {
	s.EncodedState, err = s.State.MarshalJSON()
	return err
}

func (s Record[A]) encode() ([]byte, error) {
	state := s.EncodedState
	s.Header = stored.NewHeader(stored.Monitor)
	s.EncodedState = nil
	head, err := json.Marshal(s)
	if err != nil || state == nil {
		return head, err
	}
	head = bytes.TrimSuffix(head, []byte("}"))
	return slices.Concat(head, []byte(stateMember), state, []byte("}")), nil
}

// stateMember starts the last member of a record's JSON. No encoder breaks a
// line before a comma, so the state can be cut off here and joined on again
// without being scanned, which would cost as much as decoding it.
const stateMember = "\n,\"state\":"

// decodeRecord reads a record in any layout of JSON, all but its state.
func decodeRecord[A Alert[A]](value []byte) (*Record[A], error) {
	var s Record[A]
	head, state, isCut := bytes.Cut(value, []byte(stateMember))
	state, isClosed := bytes.CutSuffix(state, []byte("}"))
	if isCut && isClosed {
		value = slices.Concat(head, []byte("}"))
		s.EncodedState = state
	}
	err := json.Unmarshal(value, &s)
	return &s, s.Check(stored.Monitor, err)
}
