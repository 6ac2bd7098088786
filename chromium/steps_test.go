package chromium

import (
	"fmt"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/rendered"
	"github.com/cif/cif/internal/testproxy"
)

func withSteps(address string, steps ...cif.Step) cif.Request {
	return cif.Request{URL: address, Access: &cif.Access{Steps: steps}}
}

func TestStepsPassAWallALoginAndALatePrice(t *testing.T) {
	t.Parallel()
	server := site(t, map[string]string{
		"/": `<form action=/account hidden><input name=user value=old><input name=password type=password>
				<select name=shop><option>North<option value=s>South</select><button>Sign in</button></form>
			<iframe style="margin: 100px" src=/wall></iframe>`,
		"/wall": `<x-wall><template shadowrootmode=open>
			<button id=accept onpointerdown="parent.document.forms[0].hidden = false">Accept</button></template></x-wall>`,
	}, func(w http.ResponseWriter, req *http.Request) {
		if req.URL.RawQuery == "user=ann&password=hunter2&shop=s" {
			fmt.Fprint(w, `<!DOCTYPE html><div style="height: 3000px">Welcome</div><input id=code oninput="this.setAttribute('value', this.value)">
				<script>onscroll = () => { onscroll = null; setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<b>£64</b>"), 800) }</script>`)
		}
	})
	c := render(t, withSteps(server.URL,
		cif.Step{Click: "#newsletter", Optional: true},
		cif.Step{Click: "#accept"},
		cif.Step{Fill: "[name=user]", Value: "ann"},
		cif.Step{Fill: "[name=password]", Value: "hunter2"},
		cif.Step{Fill: "select", Value: "South"},
		cif.Step{Click: "form button"},
		cif.Step{Scroll: "body"},
		cif.Step{WaitFor: "b"},
		cif.Step{Fill: "#code", Value: "hunter2"},
	))
	assert.Equal(t, "Welcome £64", words(c.Body))
	assert.NotContains(t, string(rendered.Unfold(c.Body)), "hunter2")
	assert.Equal(t, server.URL+"/account?shop=s", c.URL)
}

func TestAStepThatFailsNamesItself(t *testing.T) {
	t.Parallel()
	inner := testproxy.OtherHost(t, func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") })
	other := site(t, map[string]string{"/": "<input>"}, nil)
	server := site(t, map[string]string{"/": `<p hidden>Late</p><a id=in href="` + inner.URL + `">In</a> <a id=out href="` + other.URL + `">Out</a>`}, nil)
	r := renderer(t, Options{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}, MaxWait: 3 * time.Second})
	for want, steps := range map[string][]cif.Step{
		`step 2 (wait for "p"): no such element was ready within 3s`: {{WaitFor: "a"}, {WaitFor: "p"}},
		`step 1 (wait for "a["): the selector is not valid CSS`:      {{WaitFor: "a["}},
		`step 1 (fill "a"): the element is not a field`:              {{Fill: "a", Value: "hunter2"}},
		`step 2 (fill "input"): the page has moved to another host`:  {{Click: "#out"}, {Fill: "input", Value: "hunter2"}},
		`step 1 must have exactly one of`:                            {{Click: "a", WaitFor: "a"}},
		`step 1 (click "a") has a Value`:                             {{Click: "a", Value: "hunter2"}},
		ErrPrivateAddress.Error():                                    {{Click: "#in"}},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			c, err := r.Render(t.Context(), withSteps(server.URL, steps...))
			require.ErrorContains(t, err, want)
			assert.NotContains(t, err.Error(), "hunter2")
			assert.Empty(t, c.Body)
		})
	}
}
