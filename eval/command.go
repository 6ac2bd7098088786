package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/cif/cif"
)

// Command returns the method that runs a program once for each series. Its last
// argument is a folder of the captures, with a series.json that has no labels.
// It must print a [cif.Result] for each capture as a line of JSON, in which only
// "changed" is required, and exit 0.
func Command(name, program string, args ...string) Method {
	return Method{name, func(ctx context.Context, s *Series) ([]cif.Result, error) {
		dir, err := os.MkdirTemp("", "cif-eval-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		if err := s.copyUnlabelled(dir); err != nil {
			return nil, err
		}
		cmd := exec.CommandContext(ctx, program, slices.Concat(args, []string{dir})...)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("%s: %w: %s", name, err, bytes.TrimSpace(stderr.Bytes()))
		}
		results, err := readResults(out)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return results, nil
	}}
}

// copyUnlabelled numbers the files, since a name may give its label away.
func (s *Series) copyUnlabelled(dir string) error {
	m := s.unlabelled()
	for i, snapshot := range s.Snapshots {
		file := fmt.Sprintf("%06d%s", i, filepath.Ext(snapshot.Name))
		m.Snapshots[i].File = file
		if err := os.WriteFile(filepath.Join(dir, file), snapshot.Capture.Body, 0o600); err != nil {
			return err
		}
	}
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, manifestName), data, 0o600)
}

func readResults(out []byte) (results []cif.Result, err error) {
	for line := range bytes.Lines(out) {
		var r struct {
			cif.Result
			Changed *bool `json:"changed"`
		}
		err := json.Unmarshal(line, &r)
		if err == nil {
			err = oneOf("importance", r.Importance, cif.Major, cif.Minor)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", len(results)+1, err)
		}
		if r.Changed == nil {
			return nil, fmt.Errorf(`line %d lacks "changed"`, len(results)+1)
		}
		r.Result.Changed = *r.Changed
		results = append(results, r.Result)
	}
	return results, nil
}
