// Package testenv finds what some tests need from the machine. If a thing is
// absent they skip, except under CI=true, where they fail.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Missing ends a test that lacks something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal("this test needs " + what)
	}
	t.Skip("this test needs " + what)
}

// Root returns the path of a file in the repository.
func Root(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", filepath.Join(elem...))
}

// CorpusDir returns the folder of the corpus of real pages, and whether it is there.
func CorpusDir() (string, bool) {
	dir := cmp.Or(os.Getenv("CIF_CORPUS"), Root("..", "shared", "corpus"))
	_, err := os.Stat(filepath.Join(dir, "terms"))
	return dir, err == nil
}

// Corpus returns the folders of the named sets of the corpus, unpacked.
func Corpus(t testing.TB, sets ...string) []string {
	t.Helper()
	if testing.Short() {
		t.Skip("the corpus is too long for -short")
	}
	dir, ok := CorpusDir()
	if !ok {
		Missing(t, "the corpus; set CIF_CORPUS to its folder")
	}
	dirs := make([]string, len(sets))
	for i, set := range sets {
		dirs[i] = unpacked(t, filepath.Join(dir, set))
	}
	return dirs
}

// Program returns the path of the first of the programs that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" on PATH")
	return ""
}

// Chromium returns the path of a browser.
func Chromium(t testing.TB) string {
	t.Helper()
	return Program(t, "chromium", "chromium-browser", "google-chrome", os.Getenv("CIF_CHROMIUM"))
}
