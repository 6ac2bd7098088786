package cif

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/cif/cif/internal/stored"
)

// The errors that errors.Is tells apart. None of them changes a state.
var (
	// ErrOption is returned for an option that is out of range, or a selector
	// or pattern that does not compile. The message names the option.
	ErrOption = errors.New("cif: bad option")

	// ErrBinary is returned for a body that is not text, such as an image or a PDF.
	ErrBinary = errors.New("cif: binary data")

	// ErrLimit is returned for input past one of the [Limits], which the message names.
	ErrLimit = errors.New("cif: past a limit")

	// ErrPanic is returned in place of a panic in an [Engine], a [Summarizer] or
	// cif's own reading of a page. The message holds the panic's value.
	ErrPanic = errors.New("cif: panic")

	// ErrDamagedState is returned for bytes that are not a whole [State] or
	// [Field]. Restore them, or start again from the zero State.
	ErrDamagedState = stored.ErrDamaged

	// ErrNewerState is returned for a [State] or [Field] that a later version of
	// cif wrote. Upgrade, and it will open.
	ErrNewerState = stored.ErrNewer

	// ErrNotFound is returned for feedback on an edit or a section that the
	// state does not hold.
	ErrNotFound = errors.New("cif: not in the state")

	// ErrConflict is returned by a [Store] when another writer came first.
	ErrConflict = errors.New("cif: stored version has changed")
)

func optionError(name string, problem error) error {
	return fmt.Errorf("%w: %s: %w", ErrOption, name, problem)
}

func limitError(name string, limit int) error {
	return fmt.Errorf("%w: Limits.%s is %d", ErrLimit, name, limit)
}

// A panicError is an [ErrPanic] with the stack that a [Monitor] logs.
type panicError struct{ value, stack string }

func (e *panicError) Error() string { return ErrPanic.Error() + ": " + e.value }
func (e *panicError) Unwrap() error { return ErrPanic }

// catchPanic, when deferred, makes a panic the error of its function.
func catchPanic(err *error) {
	if value := recover(); value != nil {
		*err = &panicError{fmt.Sprint(value), string(debug.Stack())}
	}
}
