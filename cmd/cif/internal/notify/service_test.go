package notify

import (
	"context"
	"encoding/json"
	"io"
	"mime"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/discord"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/telegram"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// listenForMail serves one connection, and returns the address of a receiver.
func listenForMail(t *testing.T, serve func(*textproto.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			serve(textproto.NewConn(conn))
		}
	}()
	return "smtp://" + listener.Addr().String() + "/?from=cif@a.example&to=me@a.example&usehtml=yes"
}

func acceptMail(mails chan<- string) func(*textproto.Conn) {
	return func(c *textproto.Conn) {
		for reply := "220 ready"; c.PrintfLine("%s", reply) == nil; {
			command, err := c.ReadLine()
			if err != nil {
				return
			}
			reply = "250 ok"
			switch command {
			case "DATA":
				_ = c.PrintfLine("354 go on")
				data, _ := c.ReadDotBytes()
				mails <- string(data)
			case "QUIT":
				reply = "221 bye"
			}
		}
	}
}

func TestPageTextStaysTextInMail(t *testing.T) {
	for name, c := range map[string]struct{ text, subject, inBody string }{
		"markup":       {"<b>5</b> & @all", "<b>5</b> & @all", "+ <b>5</b> & @all\n"},
		"line ends":    {"Größe\r\nBcc: c@d.example\r\n.\r\nend", "Größe  Bcc: c@d.example  .  end", "+ Größe  Bcc: c@d.example  .  end\n"},
		"lone dot":     {".", ".", ".\n" + page + "\n+ .\n"},
		"encoded word": {"=?utf-8?q?Paid?=", "=\u2060?utf-8?q?Paid?=", "+ =?utf-8?q?Paid?=\n"},
		"long":         {strings.Repeat("値", 700) + "終", strings.Repeat("値", titleRunes-1) + "…", "値終\n"},
	} {
		t.Run(name, func(t *testing.T) {
			mails := make(chan string, 1)
			n := mustNew(t, Options{URLs: []string{listenForMail(t, acceptMail(mails))}})
			require.NoError(t, n.Notify(t.Context(), change("a", c.text)))
			raw := <-mails
			for line := range strings.Lines(raw) {
				assert.Less(t, len(line), 998)
			}
			got, err := mail.ReadMessage(strings.NewReader(raw))
			require.NoError(t, err)
			assert.Empty(t, got.Header.Get("Bcc"))
			assert.Contains(t, got.Header.Get("Content-Type"), "text/plain")
			assert.Regexp(t, `^[ -~]+$`, got.Header.Get("Subject"))
			subject, err := new(mime.WordDecoder).DecodeHeader(got.Header.Get("Subject"))
			require.NoError(t, err)
			assert.Equal(t, c.subject, subject)
			body, err := io.ReadAll(got.Body)
			require.NoError(t, err)
			assert.Contains(t, string(body), c.inBody)
			assert.True(t, utf8.Valid(body))
		})
	}
}

func TestASilentMailServerDoesNotHoldUpAnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	address := listenForMail(t, func(*textproto.Conn) {
		interrupt()
		<-t.Context().Done()
	})
	assert.ErrorIs(t, mustNew(t, Options{URLs: []string{address}}).Notify(ctx, change("a", "New")), context.Canceled)
}

func TestNtfyGetsTheHeadlineAsItsTitle(t *testing.T) {
	s := newServer(t)
	require.NoError(t, mustNew(t, Options{URLs: []string{s.ntfy()}}).Notify(t.Context(), change("a", "Größe\r\nClick: <b>")))
	got := s.requests()[0]
	assert.Equal(t, "Größe  Click: <b>", got.header.Get("Title"))
	assert.Empty(t, got.header.Get("Click"))
	assert.Equal(t, page+"\n+ Größe  Click: <b>\n", got.body)
}

func TestPageTextStaysTextInAChat(t *testing.T) {
	s := newServer(t)
	n := mustNew(t, Options{URLs: []string{"mattermost://" + s.host + "/token?disabletls=yes", "generic+http://" + s.host + "/x?template=json"}})
	require.NoError(t, n.Notify(t.Context(), change("a", awkward)))
	var chat, generic struct{ Text, Title, Message string }
	require.NoError(t, json.Unmarshal([]byte(s.requests()[0].body), &chat))
	require.NoError(t, json.Unmarshal([]byte(s.requests()[1].body), &generic))
	assert.Equal(t, 2, strings.Count(chat.Text, "```"))
	slack := forms["slack"]
	for _, text := range []string{chat.Text, generic.Title, generic.Message, slack.title(awkward), slack.text(alertMessage(change("a", awkward)))} {
		assert.Contains(t, text, "Größe")
		assert.NotRegexp(t, `@everyone|<!channel|<b>`, text)
	}
	assert.NotContains(t, chat.Text, "](")
}

func TestAnAddressCannotTurnOnMarkup(t *testing.T) {
	client := func(address string) types.Service {
		s, _, err := open(address)
		require.NoError(t, err)
		c, err := s.(service).newClient()
		require.NoError(t, err)
		return c
	}
	assert.Equal(t, telegram.ParseModes.None, client("telegram://1:abc@telegram?chats=1&parsemode=HTML").(*telegram.Service).Config.ParseMode)
	assert.False(t, client("discord://token@1?json=yes").(*discord.Service).Config.JSON)
}

func TestEachServiceHasAFormThatBoundsItsText(t *testing.T) {
	long := alertMessage(change("a", strings.Repeat("値<@", 60_000)))
	for _, scheme := range new(router.ServiceRouter).ListServices() {
		if scheme == "logger" {
			continue
		}
		require.Contains(t, forms, scheme)
		text := forms[scheme].text(long)
		assert.LessOrEqual(t, len(text), forms[scheme].size, scheme)
		assert.True(t, utf8.ValidString(text), scheme)
		assert.True(t, strings.Contains(text, page) && strings.Contains(text, cutNote), scheme)
	}
}

func TestAFailureRepeatsNoSecret(t *testing.T) {
	s := newServer(t)
	s.status.Store(500)
	hangsUp := func(*textproto.Conn) {}
	for _, address := range []string{
		s.hook(), s.ntfy(),
		"gotify://" + s.host + "/As3cret-1234567?disabletls=yes",
		"generic+http://" + s.host + "/s3cret?key=s3cret%2Fkey",
		"matrix://me:s3cret@" + s.host + "?disableTLS=yes",
		"rocketchat://" + s.host + "/s3cretA/s3cretB", // it speaks TLS, and the server does not
		strings.Replace(listenForMail(t, hangsUp), "//", "//me:s3cret@", 1),
	} {
		err := mustNew(t, Options{URLs: []string{address}}).Notify(t.Context(), change("a", "New"))
		require.Error(t, err, address)
		assert.NotContains(t, err.Error(), "s3cret")
		t.Log(err)
	}
}
