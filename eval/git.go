package eval

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif"
)

// shortHashDigits name a commit, even in a large repository.
const shortHashDigits = 10

// openHistory makes a snapshot of each commit of a file, through renames, at
// the time that it was authored.
func openHistory(file string) (source, error) {
	git := func(args ...string) ([]byte, error) {
		cmd := exec.Command("git", append([]string{"-C", filepath.Dir(file), "--literal-pathspecs"}, args...)...)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("a file is replayed from its git history: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
		}
		return out, nil
	}
	log, err := git("log", "--follow", "--diff-filter=d", "--no-show-signature", "--name-only", "-z", "--format=%H %aI", "--", filepath.Base(file))
	if err != nil {
		return source{}, err
	}
	src := source{read: func(blob string, _ []byte) ([]byte, error) { return git("cat-file", "blob", blob) }}
	fields := strings.Split(string(log), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		commit, date, _ := strings.Cut(fields[i], " ")
		at, err := time.Parse(time.RFC3339, date)
		if err != nil {
			return source{}, err
		}
		blob := commit + ":" + strings.TrimPrefix(fields[i+1], "\n")
		src.entries = append(src.entries, entry{Snapshot{Name: commit[:shortHashDigits], Capture: cif.Capture{Time: at}}, blob})
	}
	slices.Reverse(src.entries)
	return src, nil
}
