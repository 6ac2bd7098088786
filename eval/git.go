package eval

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif/internal/localfile"
)

// readHistory makes a snapshot of each commit of a file, through renames, at
// the time that it was authored.
func (s *Series) readHistory(file string) error {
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
		return err
	}
	fields := strings.Split(string(log), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		commit, date, _ := strings.Cut(fields[i], " ")
		at, err := time.Parse(time.RFC3339, date)
		if err != nil {
			return err
		}
		body, err := git("cat-file", "blob", commit+":"+strings.TrimPrefix(fields[i+1], "\n"))
		if err != nil {
			return err
		}
		c := localfile.Capture(file, body)
		c.Time = at
		s.Snapshots = append(s.Snapshots, Snapshot{Name: commit[:10], Capture: c})
	}
	slices.Reverse(s.Snapshots)
	return nil
}
