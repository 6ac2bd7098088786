package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/internal/targetfile"
	"github.com/cif/cif/site"
)

const usualFolder = ".cif"

// A folder is where "cif watch" keeps what it has learned.
type folder struct {
	dir string
	// monitor only reads and changes what is stored.
	monitor *cif.Monitor
	// edits holds the recentEdits of each page.
	edits cif.Store
}

func makeFolder(dir string) (*folder, error) {
	store, err := filestore.Open(dir)
	if err != nil {
		return nil, err
	}
	edits, err := filestore.Open(filepath.Join(dir, "edits"))
	return &folder{dir, &cif.Monitor{Store: store, Engines: engines()}, edits}, err
}

// openFolder is makeFolder for a folder that must hold states already.
func openFolder(dir string) (*folder, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%w; name the folder that cif watch has as --state", err)
	}
	if !slices.ContainsFunc(files, func(f os.DirEntry) bool { return filepath.Ext(f.Name()) == ".state" }) {
		return nil, fmt.Errorf("no page is stored in %s; name the folder that cif watch has as --state", dir)
	}
	return makeFolder(dir)
}

var errAlreadyWaiting = errors.New("another run is about to check these targets")

const lockPoll = 50 * time.Millisecond

// takeTurn waits until no other process runs a round in the folder, since both
// would send the same alerts. So that runs do not pile up behind a slow one, only
// one waits for the same targets, and the rest get errAlreadyWaiting.
func (f *folder) takeTurn(ctx context.Context, entries []targetfile.Entry) (unlock func(), err error) {
	turn := flock.New(filepath.Join(f.dir, "round.lock"))
	keys := sha256.New()
	for _, entry := range entries {
		fmt.Fprintln(keys, entry.Key())
	}
	queue := flock.New(filepath.Join(f.dir, fmt.Sprintf("queue-%.8x.lock", keys.Sum(nil))))
	isNext, err := queue.TryLock()
	if err != nil {
		return nil, err
	}
	if !isNext {
		return nil, errAlreadyWaiting
	}
	defer queue.Close()
	_, err = turn.TryLockContext(ctx, lockPoll)
	return func() { _ = turn.Close() }, err // the lock ends with the process at the latest
}

// pages returns the stored pages in the order of their keys.
func (f *folder) pages(ctx context.Context) ([]cif.Target, error) {
	var keys []string
	for key, err := range f.monitor.Keys(ctx) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	slices.Sort(keys)
	var pages []cif.Target
	for _, key := range keys {
		pages = append(pages, cif.Target{ID: key})
	}
	return pages, nil
}

// find returns the pages of the site with that name or URL, or else that one page.
func (f *folder) find(ctx context.Context, name string) ([]cif.Target, error) {
	pages, err := f.sitePages(ctx, name)
	if err != nil || len(pages) > 0 {
		return pages, err
	}
	pages, err = f.pages(ctx)
	if err != nil {
		return nil, err
	}
	pages = slices.DeleteFunc(pages, func(page cif.Target) bool { return page.ID != name && nameOf(page) != name })
	if len(pages) == 0 {
		return nil, fmt.Errorf("%s holds no target %s; cif status lists them", f.dir, nameOf(cif.Target{ID: name}))
	}
	return pages, nil
}

// sitePages returns nothing if no site has the name.
func (f *folder) sitePages(ctx context.Context, name string) ([]cif.Target, error) {
	if targetfile.IsHTTP(name) {
		return site.Stored(ctx, f.monitor, site.Site{Target: cif.Target{URL: name}})
	}
	named := site.Site{Target: cif.Target{ID: name}}
	list, err := f.monitor.Status(ctx, named.List())
	if err != nil || !targetfile.IsHTTP(list.URL) {
		return nil, err
	}
	named.Target.URL = list.URL
	return site.Stored(ctx, f.monitor, named)
}

// recentEdits are kept because an alert is gone once it has arrived, and marking
// an edit as noise takes the whole edit.
type recentEdits struct {
	// Site is zero for a page that is watched by itself.
	Site cif.Target `json:"site,omitzero"`
	// Edits has the newest first.
	Edits []cif.Edit `json:"edits"`
}

// keptEdits is how many edits of a page are kept, unless its last change had more.
const keptEdits = 20

func (f *folder) recentEdits(ctx context.Context, page cif.Target) (recent recentEdits, version int64, err error) {
	data, version, err := f.edits.Load(ctx, keyOf(page))
	if err != nil || data == nil {
		return recent, version, err
	}
	err = json.Unmarshal(data, &recent)
	return recent, version, err
}

func (f *folder) keepEdits(ctx context.Context, page, ofSite cif.Target, edits []cif.Edit) error {
	old, version, err := f.recentEdits(ctx, page)
	if err != nil {
		return err
	}
	all := slices.Concat(edits, old.Edits)
	data, err := json.Marshal(recentEdits{ofSite, all[:min(len(all), max(len(edits), keptEdits))]})
	if err != nil {
		return err
	}
	return f.edits.Save(ctx, keyOf(page), data, version)
}
