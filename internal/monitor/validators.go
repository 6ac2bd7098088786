package monitor

import (
	"github.com/cif/cif/internal/detect"
)

// fullFetchEvery bounds how long a wrong 304 can hide an edit, as it does when
// a rollback restores an older date: one check in this many sends no validators.
const fullFetchEvery = 20

// storedValidators are those of the last usable capture, and what decides
// whether they may still be sent.
type storedValidators struct {
	Validators detect.Validators `json:"validators,omitzero"`
	// ValidFor is the digest of the request that they were fetched for.
	ValidFor string `json:"valid_for,omitempty"`
	// SinceFullFetch counts the checks since a usable one that sent none.
	SinceFullFetch int `json:"since_full_fetch,omitempty"`
}

// validatorsFor returns the validators to send for a target, if any.
func (s *storedValidators) validatorsFor(request string) detect.Validators {
	fullFetchIsDue := s.SinceFullFetch >= fullFetchEvery-1
	if fullFetchIsDue || s.ValidFor != request {
		return detect.Validators{}
	}
	return s.Validators
}

// keepValidators notes what a usable check has received, and whether it sent any.
func (s *storedValidators) keepValidators(request string, received detect.Validators, conditional bool) {
	switch {
	case received == detect.Validators{}:
		*s = storedValidators{}
	case conditional:
		s.Validators = received
		s.SinceFullFetch++
	default:
		*s = storedValidators{Validators: received, ValidFor: request}
	}
}
