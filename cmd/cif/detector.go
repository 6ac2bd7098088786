package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/jq"
	"github.com/cif/cif/pdf"
	"github.com/cif/cif/xpath"
)

func engines() []cif.Engine {
	return []cif.Engine{xpath.Engine{}, jq.Engine{}, feed.Engine{}, pdf.Engine{CacheDir: pdfCacheDir()}}
}

// newDetector returns a detector with all engines.
func newDetector(opts cif.Options) (*cif.Detector, error) {
	return cif.NewDetector(opts, engines()...)
}

// pdfCacheDir is where the compiled reader of PDF is kept, so that only the first
// run that meets a PDF waits for it. It is empty if the user has no such folder.
func pdfCacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "cif")
}

// withAdvice adds to an error the flag that gets past it.
func withAdvice(err error) error {
	if errors.Is(err, cif.ErrBinary) {
		return fmt.Errorf("%w; --hash-binary watches such a file by its hash", err)
	}
	if errors.Is(err, httpfetch.ErrPrivateAddress) {
		return fmt.Errorf("%w; --allow-private allows such an address", err)
	}
	return err
}
