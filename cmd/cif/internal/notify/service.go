package notify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/discord"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/matrix"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/telegram"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/email/smtp"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"github.com/cif/cif/internal/digest"
)

// sendTimeout bounds one message. Shoutrrr takes no context, and waits for ever for
// a mail server that has accepted the connection.
const sendTimeout = 30 * time.Second

// A service is a receiver that shoutrrr speaks to.
type service struct {
	address *url.URL
	scheme  string // "generic" for "generic+https"
	form    form
}

func openService(u *url.URL) (sender, string, error) {
	scheme, _, _ := strings.Cut(u.Scheme, "+")
	f, isKnown := forms[scheme]
	if !isKnown { // not repeated, since a token with a colon reads as a scheme
		known := strings.Join(slices.Sorted(maps.Keys(forms)), ", ")
		return nil, "", fmt.Errorf("its scheme is none of http, https, slack+https, %s", known)
	}
	s := service{u, scheme, f}
	return s, scheme, s.shown(s.check())
}

func (s service) check() error {
	if s.scheme == "matrix" { // its client logs in as it is made
		return new(matrix.Config).SetURL(s.address)
	}
	_, err := s.newClient()
	return err
}

// newClient does what shoutrrr's router does, but keeps the reason of a failure.
// A client serves one message, since some keep that message's title.
func (s service) newClient() (types.Service, error) {
	client, err := new(router.ServiceRouter).NewService(s.scheme)
	if err != nil {
		return nil, err
	}
	address := new(*s.address) // some services rewrite it
	if address.Scheme != s.scheme {
		custom, isCustom := client.(types.CustomURLService)
		if !isCustom {
			return nil, router.ErrCustomURLsNotSupported
		}
		if address, err = custom.GetConfigURLFromCustom(address); err != nil {
			return nil, err
		}
	}
	if err := client.Initialize(address, log.New(io.Discard, "", 0)); err != nil {
		return nil, err
	}
	keepAsText(client)
	return client, nil
}

// keepAsText overrides the options under which shoutrrr passes a message on as markup.
func keepAsText(client types.Service) {
	switch c := client.(type) {
	case *smtp.Service:
		c.Config.UseHTML = false
	case *telegram.Service:
		c.Config.ParseMode = telegram.ParseModes.None
	case *discord.Service:
		c.Config.JSON, c.Config.SplitLines = false, false
	}
}

func (s service) send(ctx context.Context, whole message) error {
	arrived := map[string]bool{}
	for _, m := range s.form.split(whole) {
		if err := s.post(ctx, m); err != nil {
			return &digest.PartialError{Arrived: arrived, Err: err}
		}
		for _, a := range m.alerts() {
			arrived[a.ID] = true
		}
	}
	return nil
}

func (s service) post(ctx context.Context, m message) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	params := types.Params{}
	if s.form.title != nil {
		params.SetTitle(s.form.title(m.headline()))
	}
	text := s.form.text(m)
	done := make(chan error, 1)
	go func() {
		client, err := s.newClient()
		if err == nil {
			err = client.Send(text, &params)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return s.shown(err)
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(sendTimeout):
		return fmt.Errorf("no answer in %v", sendTimeout)
	}
}

// shown returns an error that holds none of the address's secrets, nor wraps one that does.
func (s service) shown(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(withoutSecrets(err.Error(), s.address, s.form.showsHost))
}
