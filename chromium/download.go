package chromium

import (
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/cif/cif"
)

// maxFileBytes bounds a download, as httpfetch bounds a body by default.
const maxFileBytes = 32 << 20

var (
	errBrokenDownload = errors.New("the download broke off")
	errLateDownload   = errors.New("the download did not arrive in time")
	errLargeDownload  = fmt.Errorf("%w: the download is larger than %d MiB", cif.ErrLimit, maxFileBytes>>20)
)

// A download is a file that the browser saves instead of showing it.
type download struct {
	// guid names the saved file. It is empty until the download begins.
	guid        string
	url         string
	contentType string
	// pending is why the file cannot be read, and nil once it can.
	pending error
}

// downloads follows the file that a visit is for: the one at the job's URL, or
// the first that its last step leads to. A page may start others by itself.
type downloads struct {
	folder string

	mu       sync.Mutex
	isWanted bool
	file     *download
	// types holds the Content-Type of the documents by URL, which a download's events lack.
	types map[string]string
}

// allowDownloads makes the browser save files in the visit's folder.
func (v *visit) allowDownloads() error {
	_, err := chromedp.Call(v.tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:         browser.SetDownloadBehaviorBehaviorAllowAndName,
		BrowserContextID: chromedp.FromContext(v.tab).BrowserContextID,
		DownloadPath:     v.downloads.folder,
		EventsEnabled:    new(true),
	})
	return err
}

// seeDownload takes note of an event, and cancels a download that will not be read.
func (v *visit) seeDownload(event any) {
	guid := v.downloads.see(event)
	if guid == "" {
		return
	}
	params := browser.CancelDownloadParams{GUID: guid, BrowserContextID: chromedp.FromContext(v.tab).BrowserContextID}
	go func() { _, _ = chromedp.Call(v.tab, browser.CancelDownload, params) }() // it may have ended already
}

// see returns the guid of a download to cancel, if the event shows one.
func (d *downloads) see(event any) (unwanted string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch e := event.(type) {
	case *network.EventResponseReceived:
		if e.Type == network.ResourceTypeDocument {
			d.types[e.Response.URL] = contentType(e.Response)
		}
	case *browser.EventDownloadWillBegin:
		if d.isWanted {
			d.isWanted = false
			d.file = &download{guid: e.GUID, url: e.URL, contentType: typeOfName(e.SuggestedFilename), pending: errLateDownload}
		}
	case *browser.EventDownloadProgress:
		if d.file == nil || d.file.guid != e.GUID {
			return e.GUID
		}
		switch {
		case max(e.ReceivedBytes, e.TotalBytes) > maxFileBytes:
			d.file = &download{pending: errLargeDownload}
			return e.GUID
		case e.State == browser.DownloadProgressStateCompleted:
			d.file.pending = nil
		case e.State == browser.DownloadProgressStateCanceled:
			d.file.pending = errBrokenDownload
		}
	}
	return ""
}

func contentType(r *network.Response) string {
	for name, value := range r.Headers {
		if strings.EqualFold(name, "Content-Type") {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// typeOfName returns the media type of a file's extension. It names no charset,
// which a name cannot tell.
func typeOfName(name string) string {
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	return mediaType
}

// want forgets any earlier file, and says whether the next one is the visit's.
func (d *downloads) want(isWanted bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.isWanted, d.file = isWanted, nil
}

// expect waits for a file whose request the tab does not report.
func (d *downloads) expect() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.isWanted, d.file = true, &download{pending: errLateDownload}
}

// current returns the visit's file, if there is one.
func (d *downloads) current() (download, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.file == nil {
		return download{}, false
	}
	file := *d.file
	if declared := d.types[file.url]; declared != "" {
		file.contentType = declared
	}
	return file, true
}

// readFile waits for the visit's file until the deadline, and captures it.
func (v *visit) readFile(deadline time.Time) (cif.Capture, error) {
	file, _ := v.downloads.current()
	for errors.Is(file.pending, errLateDownload) && time.Now().Before(deadline) && v.tab.Err() == nil {
		time.Sleep(pollEvery)
		file, _ = v.downloads.current()
	}
	if file.pending != nil {
		return cif.Capture{}, file.pending
	}
	body, err := os.ReadFile(filepath.Join(v.downloads.folder, file.guid))
	if err != nil {
		return cif.Capture{}, err
	}
	address := v.withoutFilledValues(file.url)
	if !strings.HasPrefix(address, "http") { // a script made the file, under a name that differs each time
		address = v.URL
	}
	return cif.Capture{Body: body, ContentType: file.contentType, Status: http.StatusOK, URL: address, Time: time.Now()}, nil
}
