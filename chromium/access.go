package chromium

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/cif/cif/internal/access"
	"github.com/cif/cif/internal/netguard"
)

// setIdentity sets the user agent and the locale.
func (v *visit) setIdentity() error {
	if v.plan.UserAgent == "" && v.plan.Locale == "" {
		return nil
	}
	agent := emulation.SetUserAgentOverrideParams{UserAgent: v.plan.UserAgent, AcceptLanguage: v.plan.Locale}
	_, err := chromedp.Call(v.tab, emulation.SetUserAgentOverride, agent)
	if err != nil || v.plan.Locale == "" {
		return err
	}
	_, err = chromedp.Call(v.tab, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: v.plan.Locale})
	return err
}

// setCookies puts the plan's cookies in the profile, where the page's scripts
// see them too. They name no domain, so they are for the page's host alone.
func (v *visit) setCookies() error {
	sites := []*url.URL{{Scheme: v.plan.URL.Scheme, Host: v.plan.URL.Host}}
	if secure := v.plan.SecureURL(); secure != nil {
		sites = append(sites, secure)
	}
	for _, site := range sites {
		_, digits, _ := net.SplitHostPort(netguard.HostPort(site))
		port, _ := strconv.ParseInt(digits, 10, 64) // the browser refuses a port that is out of range
		for _, cookie := range v.plan.Cookies {
			params := network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: site.String(), Path: "/", SourcePort: port}
			if _, err := chromedp.Call(v.tab, network.SetCookie, params); err != nil {
				return fmt.Errorf("setting a cookie: %w", err)
			}
		}
	}
	return nil
}

// An interceptor gives the first request the plan's method and body, and each
// request to the page's host the plan's headers. The browser's own extra headers
// would go to every host. It also trims the Referer of a request to another origin.
type interceptor struct {
	visit *visit
	// first is the request for the page, which keeps its id through redirects.
	first network.RequestID
}

func (v *visit) intercept() error {
	i := &interceptor{visit: v}
	if err := chromedp.Listen(v.tab, i.see); err != nil {
		return err
	}
	_, err := chromedp.Call(v.tab, fetch.Enable, fetch.EnableParams{})
	return err
}

func (i *interceptor) see(event any) {
	paused, ok := event.(*fetch.EventRequestPaused)
	if !ok {
		return
	}
	params, err := i.rewrite(paused)
	go func() { // a listener must not wait for the browser
		if err == nil {
			_, err = chromedp.Call(i.visit.tab, fetch.ContinueRequest, params)
		}
		if err == nil {
			return
		}
		if paused.ResourceType == network.ResourceTypeDocument {
			i.visit.cause.set(err)
		}
		failure := fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonBlockedByClient}
		_, _ = chromedp.Call(i.visit.tab, fetch.FailRequest, failure)
	}()
}

// rewrite returns how a request goes on. What it sets does not follow a
// redirect, whose request is paused and rewritten anew.
func (i *interceptor) rewrite(paused *fetch.EventRequestPaused) (fetch.ContinueRequestParams, error) {
	plan := i.visit.plan
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID}
	isFirst := i.first == ""
	if isFirst {
		i.first = paused.NetworkID
	}
	carriesBody := paused.NetworkID == i.first && plan.Body != "" && (isFirst || paused.Request.HasPostData)

	address, err := url.Parse(paused.Request.URL)
	isHome := err == nil && plan.IsHome(address)
	if carriesBody && !isHome {
		return params, access.ErrBodyLeaves
	}
	header := http.Header{}
	for name, value := range paused.Request.Headers {
		header.Set(name, fmt.Sprint(value))
	}
	isChanged := trimReferer(header, paused.Request.URL)
	if isChanged && paused.RedirectedRequestID != "" {
		params.URL = paused.Request.URL // a redirect takes a new Referer only if it is started anew
	}
	if isHome && len(plan.Header) > 0 {
		maps.Copy(header, plan.Header)
		isChanged = true
	}
	if carriesBody {
		header.Set("Content-Type", plan.BodyType)
		isChanged = true
	}
	if isFirst {
		params.Method, params.PostData = plan.Method, []byte(plan.Body)
	}
	if !isChanged {
		return params, nil
	}
	for name, values := range header {
		for _, value := range values {
			params.Headers = append(params.Headers, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return params, nil
}

// trimReferer tells another origin no more than the referring one, and reports
// whether it had to. The browser does so by itself, unless the page's policy says
// otherwise or the request was redirected after its headers were rewritten.
func trimReferer(header http.Header, to string) bool {
	referer := header.Get("Referer")
	from := origin(referer)
	if referer == "" || referer == from+"/" || from == origin(to) {
		return false
	}
	header.Set("Referer", from+"/")
	return true
}
