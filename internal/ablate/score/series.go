package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/ablate/probe"
)

// A series is a labelled series, as it went with every rule on.
type series struct {
	*eval.Series
	isCase   bool
	detector *cif.Detector
	readings []reading
	// judgedBy holds the rules that held while the documents were judged.
	judgedBy map[*probe.Rule]bool
	faults   faults
	cost     time.Duration
}

// A reading is a snapshot's document, and the rules that held while it was read.
type reading struct {
	document *cif.Document
	held     map[*probe.Rule]bool
}

// faults counts what went wrong in a series.
type faults struct{ alerts, major, lost, demoted, taken, refused, other int }

func load(path string, isCase bool) (*series, error) {
	start := time.Now()
	labelled, err := eval.Load(path)
	if err != nil {
		return nil, err
	}
	s := &series{Series: labelled, isCase: isCase}
	if s.detector, err = labelled.Detector(cif.Options{}); err != nil {
		return nil, err
	}
	for _, snapshot := range s.Snapshots {
		document, err := s.detector.Normalize(context.Background(), snapshot.Capture)
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", path, snapshot.Name, err)
		}
		s.readings = append(s.readings, reading{document, probe.Held()})
	}
	s.faults, err = s.replay(nil)
	s.judgedBy, s.cost = probe.Held(), time.Since(start)
	return s, err
}

func anyHeld(rules []*probe.Rule, held map[*probe.Rule]bool) bool {
	return slices.ContainsFunc(rules, func(r *probe.Rule) bool { return held[r] })
}

// uses reports whether any of the rules held in the series.
func (s *series) uses(rules []*probe.Rule) bool {
	return anyHeld(rules, s.judgedBy) || slices.ContainsFunc(s.readings, func(r reading) bool { return anyHeld(rules, r.held) })
}

// replay judges the series. It reads again only what the rules that are off helped to read.
func (s *series) replay(off []*probe.Rule) (f faults, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	var state cif.State
	for i, snapshot := range s.Snapshots {
		document := s.readings[i].document
		if anyHeld(off, s.readings[i].held) {
			if document, err = s.detector.Normalize(context.Background(), snapshot.Capture); err != nil {
				return f, err
			}
		}
		var result cif.Result
		result, state = s.detector.Judge(state, document)
		f.add(snapshot.Truth, result)
	}
	return f, nil
}

func (f *faults) add(truth eval.Truth, r cif.Result) {
	var c eval.Counts
	c.Add(truth, r)
	f.alerts += c.FalseAlerts + c.AlertsOnEqualText
	f.lost += c.Missed + c.NotShown
	f.taken += c.BrokenTaken
	f.refused += c.GoodRefused
	f.other += c.NoiseInDiff + c.WrongType + c.WrongDetail
	switch {
	case truth.Label == eval.LabelChanged && r.Importance == cif.Minor:
		f.demoted++
	case (truth.Label == eval.LabelSame || truth.Label == "minor") && r.Importance == cif.Major:
		f.major++
	}
}
