package cif_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestTheRootIsPure looks at the root and at every package of ours that it imports.
func TestTheRootIsPure(t *testing.T) {
	const module = "github.com/cif/cif"
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".").Output()
	require.NoError(t, err)
	allowed := regexp.MustCompile(`^(` + module + `/internal/|golang.org/x/net/html|golang.org/x/text/|github.com/andybalholm/cascadia$|github.com/cespare/xxhash/v2$|[a-z0-9/]+$)`)
	impure := regexp.MustCompile(`^(net|os|log|syscall|math/rand|crypto/rand)(/|$)`)
	harmless := map[string]bool{"net/url": true, "log/slog": true} // the Logger is the caller's
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		assert.NotEqual(t, "net/http", names[0])
		for _, imported := range names[1:] {
			if strings.HasPrefix(names[0], module) {
				assert.Regexp(t, allowed, imported, names[0])
				assert.False(t, impure.MatchString(imported) && !harmless[imported], "%s imports %s", names[0], imported)
			}
		}
	}
}

// TestOnlyAMonitorReadsTheClock holds the root and its machinery to one file that tells
// the time, and to no logger but the caller's.
func TestOnlyAMonitorReadsTheClock(t *testing.T) {
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	for _, dir := range []string{"detect", "monitor"} {
		below, err := filepath.Glob("internal/" + dir + "/*.go")
		require.NoError(t, err)
		names = append(names, below...)
	}
	var readers []string
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.NotRegexp(t, `slog\.(Default|Debug|Info|Warn|Error|Log)\w*\(`, string(source), name)
		if regexp.MustCompile(`\btime\.(Now|Since|Until)\b`).Match(source) {
			readers = append(readers, name)
		}
	}
	assert.Equal(t, []string{"monitor.go"}, readers)
}

func TestTheDocsExplainEveryReasonAndFault(t *testing.T) {
	source, err := os.ReadFile("result.go")
	require.NoError(t, err)
	docs, err := os.ReadFile("docs/results.md")
	require.NoError(t, err)
	names := regexp.MustCompile(`(?:Reason|Fault|ResultType) += "(\w+)"`).FindAllSubmatch(source, -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		assert.Contains(t, string(docs), "| `"+string(name[1])+"` |")
	}
}
