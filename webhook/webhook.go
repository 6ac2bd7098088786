// Package webhook is a [cif.Notifier] that posts alerts as Standard Webhooks.
//
// The body is {"type", "timestamp", "data"}, where the type is "page.changed" or
// "page.unusable" and the data is the [cif.Alert]. The webhook-id header is the
// alert's ID, by which a receiver knows a second delivery.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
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
}

// A Notifier posts to one URL. It is safe for concurrent use.
type Notifier struct {
	url    string
	client *http.Client
	signer *standard.Webhook
}

// New returns a Notifier, or an error if the URL or the secret is malformed.
func New(address string, opts Options) (*Notifier, error) {
	if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("webhook: the URL must start with http:// or https://")
	}
	n := &Notifier{url: address, client: netguard.Rule{AllowPrivate: opts.AllowPrivate, Allow: opts.Allow}.Client(opts.Client)}
	n.client.Timeout = cmp.Or(opts.Timeout, n.client.Timeout, 15*time.Second)
	// A redirect would turn the POST into a GET, and lose the alert.
	n.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if opts.Secret != "" {
		var err error
		if n.signer, err = standard.NewWebhook(opts.Secret); err != nil {
			return nil, fmt.Errorf("webhook: the secret is not base64: %w", err)
		}
	}
	return n, nil
}

type payload struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      cif.Alert `json:"data"`
}

// Notify implements [cif.Notifier]. Any status but 2xx is a failure.
func (n *Notifier) Notify(ctx context.Context, a cif.Alert) error {
	p := payload{"page.unusable", time.Now().UTC(), a}
	if a.Result.Changed {
		p.Type = "page.changed"
	}
	req, err := n.request(ctx, p)
	if err != nil {
		return fmt.Errorf("webhook: %w", err)
	}
	resp, err := n.client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("webhook: %w", failure.Err) // without the URL, which often holds a token
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, 4096) // lets the connection be used again
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("webhook: status %d", resp.StatusCode)
	}
	return nil
}

func (n *Notifier) request(ctx context.Context, p payload) (*http.Request, error) {
	body, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, n.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set(standard.HeaderWebhookID, p.Data.ID)
	req.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(p.Timestamp.Unix(), 10))
	if n.signer != nil {
		signature, err := n.signer.Sign(p.Data.ID, p.Timestamp, body)
		if err != nil {
			return nil, err
		}
		req.Header.Set(standard.HeaderWebhookSignature, signature)
	}
	return req, nil
}
