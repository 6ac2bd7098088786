// Package fail holds the errors that the root exports and the packages below it return.
package fail

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// The root documents each of these.
var (
	ErrUndelivered = errors.New("cif: alert stored but not delivered")
	ErrRejected    = errors.New("cif: alert rejected")
	ErrOption      = errors.New("cif: bad option")
	ErrBinary      = errors.New("cif: binary data")
	ErrLimit       = errors.New("cif: past a limit")
	ErrPanic       = errors.New("cif: panic")
	ErrNotFound    = errors.New("cif: not in the state")
	ErrConflict    = errors.New("cif: stored version has changed")
)

// Option returns an [ErrOption] that names the option.
func Option(name string, problem error) error {
	return fmt.Errorf("%w: %s: %w", ErrOption, name, problem)
}

// Limit returns an [ErrLimit] that names the limit.
func Limit(name string, limit int) error {
	return fmt.Errorf("%w: Limits.%s is %d", ErrLimit, name, limit)
}

// A Panic is an [ErrPanic] with the stack that a monitor logs.
type Panic struct{ Value, Stack string }

func (e *Panic) Error() string { return ErrPanic.Error() + ": " + e.Value }
func (e *Panic) Unwrap() error { return ErrPanic }

// CatchPanic makes a panic the error of the function that defers it.
func CatchPanic(err *error) {
	if value := recover(); value != nil {
		*err = &Panic{fmt.Sprint(value), string(debug.Stack())}
	}
}
