package notify

import (
	"context"
	"errors"
	"net/url"
	"os"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

// open returns the sender for an address, and its kind if that is a known one.
func open(address string) (s sender, kind string, err error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme == "" { // the parser's error repeats the address
		return nil, "", errors.New("it is not a URL such as https://…, smtp://… or ntfy://…")
	}
	switch u.Scheme {
	case "http", "https":
		s, err = openWebhook(address, webhook.FormatStandard)
	case "slack+http", "slack+https":
		s, err = openWebhook(address[len("slack+"):], webhook.FormatSlack)
	default:
		return openService(u)
	}
	if err != nil {
		return nil, u.Scheme, errors.New(withoutSecrets(err.Error(), u, true))
	}
	return s, u.Scheme, nil
}

type hook struct{ *webhook.Notifier }

func openWebhook(address string, format webhook.Format) (hook, error) {
	// The user chose this address, so it may be a private one.
	n, err := webhook.New(address, webhook.Options{Secret: os.Getenv("WEBHOOK_SECRET"), Format: format, AllowPrivate: true})
	return hook{n}, err
}

func (h hook) send(ctx context.Context, m message) error {
	if m.lead == nil {
		return h.NotifyDigest(ctx, cif.Digest{ID: m.id, Time: m.time, Alerts: m.held})
	}
	a := *m.lead
	a.Earlier = m.held
	return h.Notify(ctx, a)
}
