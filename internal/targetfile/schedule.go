package targetfile

import (
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// An interval is a schedule that, unlike cron's own, is not rounded to seconds.
type interval time.Duration

func (i interval) Next(t time.Time) time.Time { return t.Add(time.Duration(i)) }

// ParseSchedule reads a duration such as "15m", or a cron schedule.
func ParseSchedule(text string) (cron.Schedule, error) {
	if duration, err := time.ParseDuration(strings.ToLower(text)); err == nil {
		if duration <= 0 {
			return nil, fmt.Errorf("the time between checks must be more than zero, and is %q", text)
		}
		return interval(duration), nil
	}
	unknown := fmt.Errorf(`%q is neither a duration such as 15m or 24h, nor a cron schedule such as "0 8 * * *"`, text)
	if !strings.HasPrefix(text, "@") && !strings.Contains(text, " ") { // cron panics on a time zone alone
		return nil, unknown
	}
	schedule, err := cron.ParseStandard(text)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", unknown, err)
	}
	if schedule.Next(time.Now()).IsZero() {
		return nil, fmt.Errorf("the day of %q never comes", text)
	}
	return schedule, nil
}
