package retryafter_test

import (
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/retryafter"
)

func wait(value string) time.Duration { return retryafter.In(http.Header{"Retry-After": {value}}) }

func TestSecondsAndWhatIsNoWait(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"120":                           2 * time.Minute,
		"99999999999999999999":          math.MaxInt32 * time.Second,
		"":                              0,
		"-5":                            0,
		"1.5":                           0,
		"soon":                          0,
		"Sun, 06 Nov 1994 08:49:37 GMT": 0,
	} {
		assert.Equal(t, want, wait(value), value)
	}
}

func TestADateInEachFormOfHTTP(t *testing.T) {
	tomorrow := time.Now().UTC().Add(24 * time.Hour)
	for _, layout := range []string{http.TimeFormat, time.RFC850, time.ANSIC} {
		assert.Equal(t, 24*time.Hour, wait(tomorrow.Format(layout)).Round(time.Hour), layout)
	}
}
