package chromium

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/rendered"
)

var markup = regexp.MustCompile(`(?s)<script>.*?</script>|<style>.*?</style>|<[^>]*>`)

// words returns the text of a page that has no ">" in an attribute.
func words(body []byte) string {
	return strings.Join(strings.Fields(markup.ReplaceAllString(string(body), " ")), " ")
}

func TestTheBodyIsWhatIsShown(t *testing.T) {
	t.Parallel()
	foreign := site(t, map[string]string{"/": "<p>foreign"}, nil)
	server := site(t, map[string]string{
		"/": `<style>.gone { display: none } .unseen { visibility: hidden } .seen { visibility: visible }</style>
			<p>one <span class=gone>gone <b class=gone>twice</b></span> <span class=unseen>unseen</span>
			<div class=unseen><b class=seen>two</b> <b>dark</b></div>
			<x-card><i slot=last>six</i> <i slot=first>four <u class=gone>secret</u></i> <i slot=none>unslotted</i>
				<template shadowrootmode=open>three <slot name=first>fallback</slot> five
					<x-inner><template shadowrootmode=open><slot></slot> seven</template><slot name=last></slot></x-inner>
				</template>
			</x-card>
			<p>eight <iframe src=/sub/frame></iframe></p>
			<iframe class=gone src=/sub/inner></iframe> <iframe src="` + foreign.URL + `"></iframe>
			<!--cif-copy--> eleven <!--/cif-copy-->
			<div class=unseen style="margin-top: 2000px"><p>twelve</div>`,
		"/sub/frame": `<title>title</title><style>s { display: none }</style><a href=next>nine</a> <s>old</s> <iframe src=inner></iframe>`,
	}, func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(2 * quietFor) // a slow frame is waited for
		fmt.Fprint(w, "<p>ten")
	})
	body := render(t, cif.Request{URL: server.URL}).Body

	assert.Equal(t, "one two three four five six seven eight nine ten eleven twelve", words(body))
	assert.Equal(t, "one gone twice unseen two dark three fallback five seven six four secret unslotted eight eleven twelve",
		words(rendered.WithoutFrames(body)))
	tree := string(rendered.Unfold(body))
	assert.Contains(t, tree, `<span class="gone" data-cif-hidden>gone <b class="gone">twice</b></span>`)
	assert.Contains(t, tree, `</iframe></p><!--cif-frame--><div data-cif-frame><a href="`+server.URL+`/sub/next">nine</a> <s data-cif-hidden>old</s>`)
}

// Baselines hold what the browser's own serializer wrote.
func TestTheTreeIsWrittenAsTheBrowserWritesIt(t *testing.T) {
	t.Parallel()
	server := site(t, map[string]string{"/": `<html lang=en><title>A &amp; B</title><style>p > b { display: none }</style>
		<noscript><img src=x></noscript><!-- note --><p title='"1" &amp; 2'>1 &lt; 2&nbsp;é😀<b>hidden &amp; é😀</b><br><input value=x></p>
		<template><p>inert</template><svg viewBox="0 0 1 1"><foreignObject>f</foreignObject><use xlink:href="#a"/></svg>
		<table><tr hidden><td>cell</table><textarea>a < b</textarea><o:p>word</o:p>
		<x-card>light<template shadowrootmode=open><slot>fallback</slot></template></x-card><iframe srcdoc=frame></iframe>
		<script>onload = () => {
			const html = document.documentElement.getHTML({ shadowRoots: [document.querySelector("x-card").shadowRoot] });
			document.documentElement.setAttribute("lang", encodeURIComponent(html));
		}</script>`}, nil)
	body := string(rendered.WithoutFrames(render(t, cif.Request{URL: server.URL}).Body))
	_, body, _ = strings.Cut(body, `<html lang="`)
	encoded, ours, _ := strings.Cut(body, `">`)
	browsers, err := url.PathUnescape(encoded)
	require.NoError(t, err)
	assert.Equal(t, browsers+"</html>", strings.ReplaceAll(ours, " data-cif-hidden>", ">"))
}
