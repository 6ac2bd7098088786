package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachKindOfRuleCanBeSwitchedOff(t *testing.T) {
	dir := t.TempDir()
	const source = "testdata/rules/main.go"
	copied, overlay, program := filepath.Join(dir, "copy.txt"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "rules.exe")
	require.NoError(t, copyWithSwitches(source, copied))
	text, err := json.Marshal(map[string]map[string]string{"Replace": {source: copied}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(overlay, text, 0o600))
	require.NoError(t, execute("go", "build", "-overlay", overlay, "-o", program, "./testdata/rules"))

	for off, want := range map[string]string{
		"":                                      "1 true 2 true\n",
		"main/main.go:counter.step":             "0 true 2 true\n",
		"main/main.go:isEven main/main.go:half": "1 false 2 false\n",
	} {
		t.Setenv("ABLATE_OFF", off)
		got, err := exec.Command(program).Output()
		require.NoError(t, err)
		assert.Equal(t, want, string(got), off)
	}
}
