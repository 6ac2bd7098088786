package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sort"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/digest"
)

// A delivery sends an alert or a digest, in as many messages as that takes.
type delivery struct {
	*Notifier
	maxBytes int
	arrived  map[string]bool // by the ID of an alert
}

func (n *Notifier) newDelivery() *delivery {
	return &delivery{Notifier: n, maxBytes: n.maxBodyBytes, arrived: map[string]bool{}}
}

// outcome adds to a failure, which may be nil, the alerts that arrived all the same.
func (d *delivery) outcome(failure error) error {
	if failure == nil {
		return nil
	}
	return &digest.PartialError{Arrived: d.arrived, Err: fmt.Errorf("webhook: %w", failure)}
}

// shrinks lowers the limit if the receiver found a body too large, and reports
// whether it did.
func (d *delivery) shrinks(failure error) bool {
	canShrink := d.format == FormatStandard && d.maxBytes > leastBodyBytes
	if !canShrink || !errors.Is(failure, statusError(http.StatusRequestEntityTooLarge)) {
		return false
	}
	d.maxBytes = leastBodyBytes
	return true
}

// sendAlert sends an alert. Its earlier ones follow as a digest unless all fit with it.
func (d *delivery) sendAlert(ctx context.Context, a cif.Alert) error {
	first, rest := a, cif.Digest{Time: newPayload(a).Timestamp}
	if len(a.Earlier) > 0 && !d.alertFits(a) {
		first.Earlier, rest.Alerts = nil, a.Earlier
		rest.ID = digestID(rest.Alerts)
	}
	if !d.alertFits(first) {
		first = ranked(first)
	}
	err := d.send(ctx, a.ID, func() ([]byte, error) {
		if d.format == FormatSlack {
			return slackBody(slackText(first, messageBytes))
		}
		return newPayload(first).fit(d.maxBytes)
	})
	if d.shrinks(err) {
		return d.sendAlert(ctx, a)
	}
	if err != nil {
		return err
	}
	d.arrived[a.ID] = true
	return d.sendDigest(ctx, rest)
}

// sendDigest sends parts until one fails. One that is rejected holds up no other.
func (d *delivery) sendDigest(ctx context.Context, whole cif.Digest) (rejection error) {
	for rest := whole; len(rest.Alerts) > 0; {
		part := d.firstPart(rest)
		if len(part.Alerts) < len(whole.Alerts) {
			part.ID = digestID(part.Alerts)
		}
		err := d.send(ctx, part.ID, func() ([]byte, error) {
			if d.format == FormatSlack {
				return slackBody(slackDigest(part, messageBytes))
			}
			return digestPayload(part).fit(d.maxBytes)
		})
		switch {
		case err == nil:
			for _, a := range part.Alerts {
				d.arrived[a.ID] = true
			}
		case d.shrinks(err):
			continue
		case errors.Is(err, cif.ErrRejected):
			rejection = err
		default:
			return err
		}
		rest.Alerts = rest.Alerts[len(part.Alerts):]
	}
	return rejection
}

// firstPart returns the first alerts that fit whole, or else the first one alone.
func (d *delivery) firstPart(whole cif.Digest) cif.Digest {
	first := func(count int) cif.Digest {
		return cif.Digest{ID: whole.ID, Time: whole.Time, Alerts: whole.Alerts[:count]}
	}
	bound := 1 // doubling it keeps the work in step with the part, and not the whole
	for bound < len(whole.Alerts) && d.digestFits(first(bound)) {
		bound = min(2*bound, len(whole.Alerts))
	}
	count := sort.Search(bound, func(i int) bool { return !d.digestFits(first(i + 1)) })
	return first(max(count, 1))
}

// trialBytes is so much room that a chat message which is cut to it is still too long.
const trialBytes = 2 * messageBytes

func (d *delivery) alertFits(a cif.Alert) bool {
	if d.format == FormatSlack {
		return len(slackText(a, trialBytes)) <= messageBytes
	}
	return d.payloadFits(newPayload(a))
}

func (d *delivery) digestFits(part cif.Digest) bool {
	if d.format == FormatSlack {
		return len(slackDigest(part, trialBytes)) <= messageBytes
	}
	part.ID = digestID(part.Alerts)
	return d.payloadFits(digestPayload(part))
}

func (d *delivery) payloadFits(p payload) bool {
	body, err := json.Marshal(p)
	return err == nil && len(body) <= d.maxBytes
}

func digestID(alerts []cif.Alert) string {
	var ids []string
	for _, a := range alerts {
		ids = append(ids, a.ID)
	}
	return digest.ID(ids)
}
