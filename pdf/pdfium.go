package pdf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/cif/cif"
)

// bounds are the limits on one PDF.
type bounds struct {
	pages int
	bytes int           // of the file, and of its text
	time  time.Duration // for every pagesPerPeriod pages
}

const (
	// pagesPerPeriod leaves dense pages a tenfold margin under the default time.
	pagesPerPeriod = 10
	// maxMemory bounds what a small file can make PDFium unpack.
	maxMemory    = 512 << 20
	wasmPageSize = 64 << 10
)

// compiled is PDFium, ready to be instantiated once for each file.
type compiled struct {
	ready chan struct{} // closed once the other fields are set
	pool  pdfium.Pool
	err   error
}

var shared struct {
	sync.Once
	compiled
}

// compile starts the compiler on its first call. The compiler runs apart from its
// callers, so that one who gives up neither waits for it nor stops it.
func compile(cacheDir string) *compiled {
	shared.Do(func() {
		shared.ready = make(chan struct{})
		go func() {
			defer close(shared.ready)
			defer func() { // no caller can recover it here
				if cause := recover(); cause != nil {
					shared.err = fmt.Errorf("%w: compiling the reader of PDF: %v", cif.ErrPanic, cause)
				}
			}()
			shared.pool, shared.err = newCachedPool(cacheDir)
		}()
	})
	return &shared.compiled
}

// newCachedPool does without the cache if it cannot be used, which only costs time.
func newCachedPool(dir string) (pdfium.Pool, error) {
	if dir == "" {
		return newPool(nil)
	}
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return newPool(nil)
	}
	pool, err := newPool(cache)
	if err != nil {
		return newPool(nil)
	}
	return pool, nil
}

func newPool(cache wazero.CompilationCache) (pdfium.Pool, error) {
	cores := runtime.GOMAXPROCS(0)
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPageSize).
		WithCloseOnContextDone(true).
		WithCompilationCache(cache)
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), cores),
		MaxTotal:      cores,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // the default would mount the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

func (c *compiled) newInstance(ctx context.Context) (pdfium.Pdfium, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.ready:
	}
	if c.err != nil {
		return nil, c.err
	}
	return c.pool.GetInstanceWithContext(ctx)
}

// readPages returns the words of each page. Each file gets an instance of its
// own, so that a hostile one can harm no other.
func readPages(caller context.Context, c *compiled, file []byte, b bounds) ([]page, error) {
	instance, err := c.newInstance(caller)
	if err != nil {
		return nil, cmp.Or(caller.Err(), fmt.Errorf("starting the PDF reader: %w", err))
	}
	ctx, cancel := context.WithCancelCause(caller)
	defer cancel(nil)
	stopKiller := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	defer func() {
		if stopKiller() {
			_ = instance.Close()
		}
	}()
	timer := time.AfterFunc(b.time, func() {
		cancel(fmt.Errorf("%w: MaxSelectTime is %v, for every %d pages of a PDF", cif.ErrLimit, b.time, pagesPerPeriod))
	})
	defer timer.Stop()

	r := &reader{pdfium: instance, bounds: b, bytesLeft: b.bytes}
	pages, err := r.read(file, timer)
	if ctx.Err() != nil {
		return nil, cmp.Or(caller.Err(), context.Cause(ctx))
	}
	return pages, err
}

// A reader reads one file.
type reader struct {
	pdfium    pdfium.Pdfium
	bounds    bounds
	bytesLeft int
}

// read restarts the timer for each period's pages.
func (r *reader) read(file []byte, timer *time.Timer) ([]page, error) {
	opened, err := r.pdfium.OpenDocument(&requests.OpenDocument{File: &file})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return nil, errEncrypted
	}
	if err != nil {
		return nil, errDamaged
	}
	count, err := r.pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, errDamaged
	}
	if count.PageCount > r.bounds.pages {
		return nil, fmt.Errorf("%w: the PDF has %d pages, and MaxPages is %d", cif.ErrLimit, count.PageCount, r.bounds.pages)
	}
	pages := make([]page, count.PageCount)
	for i := range pages {
		if i > 0 && i%pagesPerPeriod == 0 {
			timer.Reset(r.bounds.time)
		}
		pages[i], err = r.readPage(requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if errors.Is(err, cif.ErrLimit) {
			return nil, err
		}
		if err != nil {
			return nil, fmt.Errorf("%w: page %d cannot be read", errDamaged, i+1)
		}
	}
	err = r.readFields(file, pages, timer)
	if err != nil && !errors.Is(err, cif.ErrLimit) {
		return nil, fmt.Errorf("%w: its form cannot be read", errDamaged)
	}
	return pages, err
}

// spend counts text against the limit.
func (r *reader) spend(bytes int) error {
	r.bytesLeft -= bytes
	if r.bytesLeft < 0 {
		return fmt.Errorf("%w: the text of the PDF is longer than MaxBodyBytes, which is %d", cif.ErrLimit, r.bounds.bytes)
	}
	return nil
}
