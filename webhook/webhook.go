// Package webhook is a [cif.Notifier] that posts alerts as Standard Webhooks, or
// as a short text for Slack and services like it.
//
// The standard body is {"type", "timestamp", "data"}. The type is "page.changed",
// "page.unusable" or "page.recovered", the timestamp is the capture's, and the
// data is the [cif.Alert]. A body that would be too large is cut, and then lists
// its cuts in "omitted". The webhook-id header is the alert's ID, by which a
// receiver knows a second delivery.
//
// With [Options.Digest], minor changes come together in a body of the type "digest",
// or in several if they do not fit in one.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/netguard"
)

// ErrPrivateAddress is returned when the URL leads to an address that is not
// public and not allowed.
var ErrPrivateAddress = netguard.ErrPrivate

// Options configure a [Notifier].
type Options struct {
	// Secret signs each delivery. It is base64, usually after "whsec_". Without
	// one, deliveries are not signed.
	Secret string
	// Client sends the requests. Nil means a plain one.
	Client *http.Client
	// Timeout bounds a delivery. Zero means 15 s.
	Timeout time.Duration

	// AllowPrivate allows every address, and Allow the private ones that it lists.
	AllowPrivate bool
	Allow        []netip.Prefix

	// Format is that of the body. Empty means [FormatStandard].
	Format Format
	// MaxBodyBytes caps a standard body. Zero means 20,000, and the least is 4,000.
	MaxBodyBytes int

	// Digest is how long minor changes wait for [cif.Monitor.SendDigest] to send
	// them together. Zero means that each is sent at once.
	Digest time.Duration
}

// A Format is a kind of body.
type Format string

// The formats.
const (
	// FormatStandard is the alert as JSON, for a program.
	FormatStandard Format = "standard"
	// FormatSlack is {"text": "…"} with at most 2,000 characters, for people. Text
	// from the page mentions nobody, and cannot disguise a link.
	FormatSlack Format = "slack"
)

const (
	defaultTimeout = 15 * time.Second
	// defaultBodyBytes is what Standard Webhooks advises.
	defaultBodyBytes = 20_000
	// leastBodyBytes holds an alert with one short entry in each of its lists.
	leastBodyBytes = 4000
	// answerBytes is how much of an answer is read, for its reason and to use its
	// connection again.
	answerBytes = 4096
)

// A Notifier posts to one URL. It is safe for concurrent use.
type Notifier struct {
	url          string
	secrets      *strings.Replacer
	client       *http.Client
	signer       *standard.Webhook
	format       Format
	maxBodyBytes int
	digestPeriod time.Duration
	receiver     *receiver
}

// New returns a Notifier, or an error if the URL or an option is malformed.
func New(address string, opts Options) (*Notifier, error) {
	u, err := netguard.ParseURL(address)
	if err != nil {
		return nil, fmt.Errorf("webhook: %w", err)
	}
	n := &Notifier{
		url:          address,
		secrets:      secretsOf(u, opts.Secret),
		client:       netguard.Rule{AllowPrivate: opts.AllowPrivate, Allow: opts.Allow}.Client(opts.Client),
		format:       cmp.Or(opts.Format, FormatStandard),
		maxBodyBytes: cmp.Or(opts.MaxBodyBytes, defaultBodyBytes),
		digestPeriod: opts.Digest,
		receiver:     &receiver{},
	}
	switch {
	case n.format != FormatStandard && n.format != FormatSlack:
		return nil, fmt.Errorf("webhook: the format %q is neither %q nor %q", n.format, FormatStandard, FormatSlack)
	case n.maxBodyBytes < leastBodyBytes:
		return nil, fmt.Errorf("webhook: MaxBodyBytes is less than %d", leastBodyBytes)
	case opts.Digest < 0:
		return nil, errors.New("webhook: Digest is negative")
	}
	n.client.Timeout = cmp.Or(opts.Timeout, n.client.Timeout, defaultTimeout)
	// A redirect would turn the POST into a GET, and lose the alert.
	n.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if opts.Secret != "" {
		signer, err := standard.NewWebhook(opts.Secret)
		if err != nil {
			return nil, fmt.Errorf("webhook: the secret is not base64: %w", err)
		}
		n.signer = signer
	}
	return n, nil
}

// Notify implements [cif.Notifier]. Any status but 2xx is a failure, whose error
// ends with the start of the answer, as one line without the secrets of the hook.
//
//   - 400, 410, 413, 415 and 422 refuse this alert, and give [cif.ErrRejected].
//     After a 413, the alert is first tried once more, cut to 4,000 bytes.
//   - After a Retry-After header, it sends nothing until that time, and returns a
//     [BusyError].
//
// If [cif.Alert.Earlier] does not fit, it follows as a digest, which must arrive too.
func (n *Notifier) Notify(ctx context.Context, a cif.Alert) error {
	d := n.newDelivery()
	return d.outcome(d.sendAlert(ctx, forSending(a)))
}

func (n *Notifier) send(ctx context.Context, id string, encode func() ([]byte, error)) error {
	if err := n.receiver.ready(time.Now()); err != nil {
		return err
	}
	body, err := encode()
	if err != nil {
		return fmt.Errorf("%w: %w", cif.ErrRejected, err)
	}
	req, err := n.request(ctx, id, body)
	if err != nil {
		return err
	}
	resp, err := n.client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // without the URL, which often holds a token
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(resp.Body, answerBytes)) // the status stands without it
	return n.withReason(n.receiver.answered(resp, time.Now()), string(answer))
}

// request signs a body. The header's timestamp is that of the attempt, since
// receivers refuse an old one as a replay.
func (n *Notifier) request(ctx context.Context, id string, body []byte) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, n.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	now := time.Now()
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set(standard.HeaderWebhookID, id)
	req.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if n.signer != nil {
		signature, err := n.signer.Sign(id, now, body)
		if err != nil {
			return nil, err
		}
		req.Header.Set(standard.HeaderWebhookSignature, signature)
	}
	return req, nil
}
