package cif

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cif/cif/internal/redact"
)

// fullFetchEvery bounds how long a wrong 304 can hide an edit, as it does when
// a rollback restores an older date: one check in this many sends no validators.
const fullFetchEvery = 20

// storedValidators are those of the last usable capture, and what decides
// whether they may still be sent.
type storedValidators struct {
	Validators Validators `json:"validators,omitzero"`
	// ValidFor is the requestDigest of the target that they were fetched for.
	ValidFor string `json:"valid_for,omitempty"`
	// SinceFullFetch counts the checks since a usable one that sent none.
	SinceFullFetch int `json:"since_full_fetch,omitempty"`
}

// validatorsFor returns the validators to send for a target, if any.
func (s *storedValidators) validatorsFor(t Target) Validators {
	fullFetchIsDue := s.SinceFullFetch >= fullFetchEvery-1
	if fullFetchIsDue || s.ValidFor != requestDigest(t) {
		return Validators{}
	}
	return s.Validators
}

// keepValidators notes what a usable check has received, and whether it sent any.
func (s *storedValidators) keepValidators(t Target, received Validators, conditional bool) {
	switch {
	case received == Validators{}:
		*s = storedValidators{}
	case conditional:
		s.Validators = received
		s.SinceFullFetch++
	default:
		*s = storedValidators{Validators: received, ValidFor: requestDigest(t)}
	}
}

// The lengths of a request's digests. That of Access and of the URL's credentials
// is too short to confirm a guess at a password. The one change in 65,536 that it
// misses is caught by the next full fetch.
const urlDigestBytes, accessDigestBytes = 8, 2

// requestDigest changes when a target asks for another page, or in another way.
func requestDigest(t Target) string {
	access, _ := json.Marshal(t.Access) // plain data always encodes
	urlSum := sha256.Sum256([]byte(t.shownURL()))
	accessSum := sha256.Sum256(append(access, strings.Join(redact.Secrets(t.URL), " ")...))
	return fmt.Sprintf("%x-%x", urlSum[:urlDigestBytes], accessSum[:accessDigestBytes])
}
