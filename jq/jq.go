// Package jq selects parts of JSON by a jq filter.
//
// Each output of the filter is watched as JSON. A filter whose outputs are all
// null matches nothing, and halt ends the outputs. Filters see no environment and no files.
package jq

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/itchyny/gojq"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// Engine is the [cif.Engine] for [cif.SelectJQ].
type Engine struct{}

// Kind implements [cif.Engine].
func (Engine) Kind() cif.SelectorKind { return cif.SelectJQ }

// Compile implements [cif.Engine].
func (Engine) Compile(expr string, limits cif.Limits) (cif.Extractor, error) {
	query, err := gojq.Parse(expr)
	if err != nil {
		return nil, err
	}
	code, err := gojq.Compile(query)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, c cif.Capture) ([]cif.Fragment, error) {
		inputs, err := read.DecodeJSON(c.Body, limits.MaxJSONDepth)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, limits.MaxSelectTime)
		defer cancel()
		found, err := run(ctx, code, inputs, limits)
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%w: Limits.MaxSelectTime is %v", cif.ErrLimit, limits.MaxSelectTime)
		}
		if !slices.ContainsFunc(found, func(f cif.Fragment) bool { return string(f.JSON) != "null" }) {
			return nil, err
		}
		return found, err
	}, nil
}

func run(ctx context.Context, code *gojq.Code, inputs []read.JSONValue, limits cif.Limits) (found []cif.Fragment, err error) {
	size := 0
	for _, value := range inputs {
		outputs := code.RunWithContext(ctx, value)
		for v, ok := outputs.Next(); ok; v, ok = outputs.Next() {
			err, failed := v.(error)
			if isHalt(err) {
				return found, nil
			} else if failed {
				return nil, fmt.Errorf("jq: %w", err)
			}
			data, err := gojq.Marshal(v)
			if err != nil {
				return nil, err
			}
			size += len(data)
			if size > limits.MaxBodyBytes {
				return nil, fmt.Errorf("%w: the filter's output passes Limits.MaxBodyBytes, which is %d", cif.ErrLimit, limits.MaxBodyBytes)
			}
			found = append(found, cif.Fragment{JSON: data})
			if len(found) > limits.MaxBlocks {
				return nil, page.ErrTooManyBlocks
			}
		}
	}
	return found, nil
}

// isHalt reports whether the filter called halt, and not halt_error.
func isHalt(err error) bool {
	var halt *gojq.HaltError
	return errors.As(err, &halt) && halt.Value() == nil && halt.ExitCode() == 0
}
