// Package notify takes the command's alerts to their receivers: webhooks, mail and
// chat services, an Atom feed, and standard output.
//
// An alert has arrived once every receiver has it. Until then, receipts in the state
// folder keep it from going again to those that do.
package notify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/digest"
)

// Options say where messages go.
type Options struct {
	// URLs are the receivers.
	URLs []string
	// Feed is the path of an Atom feed to keep, if any.
	Feed string
	// Digest is how long minor changes wait.
	Digest time.Duration
	// Out gets each message as a line of JSON if JSON is set, and otherwise as text
	// if there are no URLs.
	Out          io.Writer
	JSON, Colour bool
	// State is the state folder. Without one, no receipts are kept.
	State string
}

// A sender takes messages to one place. If only some of a message's alerts arrive,
// its error is a [digest.PartialError].
type sender interface {
	send(ctx context.Context, m message) error
}

type receiver struct {
	sender
	name string        // for errors
	key  func() string // for receipts
}

type notifier struct {
	receivers []receiver
	receipts  receipts
	period    time.Duration
}

// New checks the URLs and the feed, without a request. It starts the feed if there is none.
func New(o Options) (cif.DigestNotifier, error) {
	if o.Digest < 0 {
		return nil, errors.New("the period of digests is negative")
	}
	n := &notifier{receipts: receiptsIn(o.State), period: o.Digest}
	for i, address := range o.URLs {
		if slices.Contains(o.URLs[:i], address) {
			continue
		}
		s, kind, err := open(address)
		name := fmt.Sprintf("receiver %d", i+1)
		if kind != "" {
			name += " (" + kind + ")"
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		n.add(s, name, address)
	}
	if o.Feed != "" {
		feed := atomFile(o.Feed)
		if err := feed.send(context.Background(), message{}); err != nil {
			return nil, fmt.Errorf("feed: %w", err)
		}
		n.add(feed, "feed", o.Feed)
	}
	if o.JSON || len(o.URLs) == 0 {
		n.add(printer{out: o.Out, asJSON: o.JSON, colour: o.Colour}, "output", "output")
	}
	return n, nil
}

func (n *notifier) add(s sender, name, address string) {
	key := sync.OnceValue(func() string { return receiverKey(address) })
	n.receivers = append(n.receivers, receiver{s, name, key})
}

func (n *notifier) DigestPeriod() time.Duration { return n.period }

func (n *notifier) Notify(ctx context.Context, a cif.Alert) error {
	return n.deliver(ctx, alertMessage(a))
}

func (n *notifier) NotifyDigest(ctx context.Context, d cif.Digest) error {
	return n.deliver(ctx, message{id: d.ID, time: d.Time, held: d.Alerts})
}

// deliver sends each receiver what it lacks of a message.
func (n *notifier) deliver(ctx context.Context, m message) error {
	var failures []error
	missing := map[string]bool{}
	arrivals := make([][]cif.Alert, len(n.receivers))
	for i, r := range n.receivers {
		news := m.without(func(a cif.Alert) bool { return n.receipts.has(a, r) })
		if len(news.alerts()) == 0 {
			continue
		}
		err := r.send(ctx, news)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
		}
		for _, a := range news.alerts() {
			if digest.Arrived(a.ID, err) {
				arrivals[i] = append(arrivals[i], a)
			} else {
				missing[a.ID] = true
			}
		}
	}

	for i, r := range n.receivers {
		awaited := slices.DeleteFunc(arrivals[i], func(a cif.Alert) bool { return !missing[a.ID] })
		failures = append(failures, n.receipts.add(awaited, r))
	}
	arrived := map[string]bool{}
	for _, a := range m.alerts() {
		if !missing[a.ID] {
			arrived[a.ID] = true
			n.receipts.remove(a)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return &digest.PartialError{Arrived: arrived, Err: joinFailures(failures)}
}

// joinFailures is a rejection only if all are, since a rejected alert is set aside
// for a day and a receiver that was merely down should have it sooner.
func joinFailures(failures []error) error {
	joined := errors.Join(failures...)
	mayPass := func(err error) bool { return err != nil && !errors.Is(err, cif.ErrRejected) }
	if errors.Is(joined, cif.ErrRejected) && slices.ContainsFunc(failures, mayPass) {
		return errors.New(joined.Error())
	}
	return joined
}
