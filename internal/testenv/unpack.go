package testenv

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const archiveEnding = ".tar.xz"

// unpacked returns a folder with the series of a set, each unpacked. Unpacking
// takes longer than most tests, so the folder is kept in the temporary one,
// under a name that changes with the archives.
func unpacked(t testing.TB, set string) string {
	t.Helper()
	archives, _ := filepath.Glob(filepath.Join(set, "*"+archiveEnding))
	if len(archives) == 0 {
		return set
	}
	contents := sha256.New()
	for _, archive := range archives {
		data, err := os.ReadFile(archive)
		check(t, err)
		contents.Write(data)
	}
	folder := filepath.Join(os.TempDir(), fmt.Sprintf("cif-%s-%.8x", filepath.Base(set), contents.Sum(nil)))
	if _, err := os.Stat(folder); err == nil {
		return folder
	}
	partial, err := os.MkdirTemp("", "cif-unpacking-")
	check(t, err)
	defer os.RemoveAll(partial)
	Program(t, "xz")
	for _, archive := range archives {
		series := filepath.Join(partial, strings.TrimSuffix(filepath.Base(archive), archiveEnding))
		check(t, os.Mkdir(series, 0o700))
		check(t, exec.Command(Program(t, "tar"), "-xf", archive, "-C", series).Run())
	}
	if os.Rename(partial, folder) != nil { // another test may have come first
		_, err := os.Stat(folder)
		check(t, err)
	}
	return folder
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal("unpacking the corpus: ", err)
	}
}
