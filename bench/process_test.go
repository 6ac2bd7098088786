package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/testenv"
)

// BenchmarkReplay reports how many times as fast the process "cif replay --json"
// is, over every series of the corpus, as one that only parses the pages.
func BenchmarkReplay(b *testing.B) {
	folders, err := eval.Find(testenv.Corpus(b, "terms", "web", "wild")...)
	require.NoError(b, err)
	dir := b.TempDir()
	run := func(name string, args ...string) time.Duration {
		cmd := exec.Command(name, args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "GOMAXPROCS=1"), os.Stderr
		start := time.Now()
		require.NoError(b, cmd.Run())
		return time.Since(start)
	}
	run("go", "build", "-C", "..", "-o", dir, "./cmd/cif")
	run("go", "build", "-o", dir, "./parse")
	var ours, theirs time.Duration
	for b.Loop() {
		for _, folder := range folders {
			ours += run(filepath.Join(dir, "cif"), "replay", "--json", folder)
			theirs += run(filepath.Join(dir, "parse"), folder)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()*1000/float64(b.N*len(folders)), "ms/series")
	b.ReportMetric(float64(theirs)/float64(ours), "x-speed")
}
