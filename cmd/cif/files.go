package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"

	"github.com/cif/cif"
)

// writeFile replaces a file by what write gives, whole or not at all. An empty
// name means that the file was not asked for.
func writeFile(name string, write func(io.Writer) error) error {
	if name == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() { // nothing to lose, or a device or link to keep
		return os.WriteFile(name, content.Bytes(), 0o666)
	}
	return atomic.WriteFile(name, &content)
}

func loadState(name string) (state cif.State, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return state, err
	}
	if err := state.UnmarshalJSON(data); err != nil {
		return state, fmt.Errorf("%s: %w", name, err)
	}
	return state, nil
}

// loadStateIfAny returns a new state if there is no such file yet.
func loadStateIfAny(name string) (cif.State, error) {
	if name == "" {
		return cif.State{}, nil
	}
	state, err := loadState(name)
	if errors.Is(err, fs.ErrNotExist) {
		return cif.State{}, nil
	}
	return state, err
}

func saveState(name string, state cif.State) error {
	return writeFile(name, func(w io.Writer) error {
		data, err := state.MarshalJSON()
		if err != nil {
			return err
		}
		_, err = w.Write(data)
		return err
	})
}
