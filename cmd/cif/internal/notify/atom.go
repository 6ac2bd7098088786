package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/cif/cif"
)

const (
	// mostEntries and entryBytes keep a feed to a few megabytes, which readers accept.
	mostEntries = 500
	entryBytes  = 8000

	feedIDPrefix  = "urn:cif:feed:"
	entryIDPrefix = "urn:cif:alert:"
	lockRetry     = 20 * time.Millisecond
)

// An atomFeed is a feed of RFC 4287. Its texts have the default type, which is plain text.
type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Updated time.Time   `xml:"updated"`
	Author  string      `xml:"author>name"`
	Entries []atomEntry `xml:"entry"`
}

type atomEntry struct {
	ID      string    `xml:"id"`
	Title   string    `xml:"title"`
	Updated time.Time `xml:"updated"`
	Link    *atomLink `xml:"link"`
	Content string    `xml:"content"`
}

type atomLink struct {
	Href string `xml:"href,attr"`
}

// An atomFile is the path of a feed with an entry for each alert, the latest first.
type atomFile string

func (path atomFile) send(ctx context.Context, m message) error {
	lock := flock.New(string(path) + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer lock.Close()

	feed, isNew, err := path.read()
	if err != nil {
		return err
	}
	if grew := feed.add(m.alerts()); !grew && !isNew {
		return nil
	}
	feed.Updated = now()
	data, err := xml.MarshalIndent(feed, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(string(path), strings.NewReader(xml.Header+string(data)+"\n"))
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// read returns a new feed if the file is absent or empty.
func (path atomFile) read() (feed *atomFeed, isNew bool, err error) {
	data, err := os.ReadFile(string(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, err
	}
	if len(data) == 0 {
		return &atomFeed{ID: feedIDPrefix + rand.Text(), Title: "Changes seen by cif", Author: "cif"}, true, nil
	}
	feed = &atomFeed{}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	isFeed := decoder.Decode(feed) == nil && strings.HasPrefix(feed.ID, feedIDPrefix)
	if rest := bytes.TrimSpace(data[decoder.InputOffset():]); !isFeed || len(rest) > 0 {
		return nil, false, fmt.Errorf("%s is damaged, or is not a feed that cif wrote: move it away, or name another file", path)
	}
	return feed, false, nil
}

// add enters the alerts that the feed lacks, and reports whether there were any.
func (f *atomFeed) add(alerts []cif.Alert) (grew bool) {
	for _, a := range alerts {
		id := entryIDPrefix + fingerprint(a)
		if !slices.ContainsFunc(f.Entries, func(e atomEntry) bool { return e.ID == id }) {
			f.Entries = slices.Insert(f.Entries, 0, newEntry(id, a))
			f.Entries = f.Entries[:min(len(f.Entries), mostEntries)]
			grew = true
		}
	}
	return grew
}

func newEntry(id string, a cif.Alert) atomEntry {
	entry := atomEntry{
		ID:      id,
		Title:   plainTitle(alertMessage(a).headline()),
		Updated: cmp.Or(a.Result.Time.UTC(), now()),
		Content: cut(details(a, false), entryBytes, cutNote),
	}
	if url := urlsOf(a)[0]; strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") {
		entry.Link = &atomLink{url}
	}
	return entry
}
