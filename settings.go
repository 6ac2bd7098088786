package cif

import (
	"cmp"
	"regexp"

	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/sections"
)

// settings are options that have been checked, and the engine that they make.
type settings struct {
	opts       Options
	engine     *engine.Engine
	conditions conditions
}

// evenChance is the default of Options.MajorFrom.
const evenChance = 0.5

// compile checks options. A Detector keeps text, and a Field does not.
func compile(o Options, keepText bool) (*settings, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	chosen := engine.Options{
		Model:     engine.TokenModel{},
		Params:    sections.Params(*cmp.Or(o.Learning, DefaultLearning())),
		WholePage: o.Scope == ScopePage, KeepText: keepText,
		Weights: &grade.Fitted.Weights, LeastOdds: grade.OddsOf(cmp.Or(o.MajorFrom, evenChance)), Selects: o.Selector.Expr != "",
		LeastScore: o.Sensitivity, LeastPercentage: o.MinChangePercentage,
	}
	if o.Model == ModelSection {
		chosen.Model = engine.SectionModel{}
	}
	for _, expr := range o.IgnorePatterns {
		pattern, err := regexp.Compile(expr)
		if err != nil {
			return nil, optionError("IgnorePatterns", err)
		}
		chosen.Patterns = append(chosen.Patterns, pattern)
	}
	for _, r := range o.Disable {
		chosen.Off = chosen.Off.With(reason.Parse(string(r)))
	}
	when, err := compileConditions(o.When)
	if err != nil {
		return nil, err
	}
	return &settings{o.clone(), engine.New(chosen), when}, nil
}
