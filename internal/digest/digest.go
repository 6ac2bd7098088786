// Package digest holds what a monitor and a webhook share about messages that
// cover several alerts.
package digest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
)

// idBytes is too many for two messages to share an ID by chance.
const idBytes = 12

// ID names the message that covers these alerts, in whatever order.
func ID(alertIDs []string) string { return id("dig", alertIDs) }

// SharedID names the one alert that stands for these, in whatever order.
func SharedID(alertIDs []string) string { return id("shr", alertIDs) }

func id(prefix string, alertIDs []string) string {
	sum := sha256.Sum256(fmt.Append(nil, slices.Sorted(slices.Values(alertIDs))))
	return fmt.Sprintf("%s_%x", prefix, sum[:idBytes])
}

// A PartialError is the failure of a delivery in parts, of which some may have
// arrived. Without it, a receiver that limits its rate would get the first parts
// on every try, and never the last.
type PartialError struct {
	Arrived map[string]bool // by the ID of an alert
	Err     error
}

func (e *PartialError) Error() string { return e.Err.Error() }
func (e *PartialError) Unwrap() error { return e.Err }

// Arrived reports whether an alert has arrived in a delivery that returned err.
func Arrived(alertID string, err error) bool {
	if partial, ok := errors.AsType[*PartialError](err); ok {
		return partial.Arrived[alertID]
	}
	return err == nil
}
