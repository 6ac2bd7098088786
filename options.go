package cif

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/cif/cif/internal/condition"
	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/sections"
)

// Options say what to watch and how. They are plain data that round-trips
// through JSON, and the zero value is the best setting for most pages.
type Options struct {
	// Selector picks the part of the page to watch, in place of Scope.
	Selector Selector `json:"selector,omitzero"`
	// AllowMissing makes a Selector that matches nothing an empty page, so that
	// its coming and going are changes. By default such a capture is unusable.
	AllowMissing bool `json:"allow_missing,omitempty"`
	// Scope is what to watch without a Selector. Empty means [ScopeMain].
	Scope Scope `json:"scope,omitempty"`

	// IgnoreSelectors are CSS selectors of elements that never alert.
	IgnoreSelectors []string `json:"ignore_selectors,omitempty"`
	// IgnorePatterns are regular expressions, matched against each block. They
	// mask only what they match: the rest of the block is still watched.
	IgnorePatterns []string `json:"ignore_patterns,omitempty"`
	// Targets makes the addresses of links and images part of the text, so that
	// a change to one alone alerts.
	Targets bool `json:"targets,omitempty"`

	// HashBinary watches a file that no reader knows by its hash. By default
	// such a body fails with [ErrBinary].
	HashBinary bool `json:"hash_binary,omitempty"`

	// When holds conditions such as "price<50" or "in_stock", all of which a change
	// must meet to alert. One that fails them is accepted quietly, and so is an edit
	// that leaves the price and the availability that they ask about as they were.
	When []string `json:"when,omitempty"`

	// MajorFrom is the least chance that an edit matters from which it is major, up
	// to 1. Zero means 0.5. Some edits are major regardless.
	MajorFrom float64 `json:"major_from,omitempty"`

	// Sensitivity is the least score that alerts, from 0 to 1. Smaller edits add
	// up until they reach it. Zero means that any real edit alerts.
	Sensitivity float64 `json:"sensitivity,omitempty"`
	// MinChangePercentage is the least share of changed sections that alerts,
	// from 0 to 100. A usual floor is 5.
	MinChangePercentage float64 `json:"min_change_percentage,omitempty"`

	// Visual says when to compare screenshots. Empty means never.
	Visual VisualMode `json:"visual,omitempty"`

	// Model is how noise is learned. Empty means [ModelToken].
	Model Model `json:"model,omitempty"`
	// Disable switches off rules of the token model: any from [ReasonClock] to
	// [ReasonReflow].
	Disable []Reason `json:"disable,omitempty"`
	// MuteFrom is the score of evidence from which the token model mutes what keeps
	// changing, from 4 to 100. A visit on which it changes adds 2 or 4, so a higher
	// score takes more visits to reach. Zero means 8.
	MuteFrom int `json:"mute_from,omitempty"`
	// Learning tunes the field. Nil means [DefaultLearning].
	Learning *Learning `json:"learning,omitempty"`

	// Limits bound the work on one capture.
	Limits Limits `json:"limits,omitzero"`
}

// The usual values of [Options.Sensitivity].
const (
	SensitivityLow    = 0.15
	SensitivityNormal = 0.03
	SensitivityHigh   = 0.001
)

// The defaults of [Options.MajorFrom] and [Options.MuteFrom].
const (
	DefaultMajorFrom = 0.5
	DefaultMuteFrom  = memory.MuteFrom
)

// A Scope is a part of a page.
type Scope string

// The scopes.
const (
	ScopeMain Scope = "main" // the main content, and announcement bars
	ScopePage Scope = "page" // also the title, menus, footers and sidebars
)

// A Model is a way to learn what is noise.
type Model string

// The models.
const (
	// ModelToken mutes the smallest thing that explains the noise.
	ModelToken Model = "token"
	// ModelSection mutes whole sections by their entropy. It misses edits in
	// known ways, and is kept as a baseline for research.
	ModelSection Model = "section"
)

// A VisualMode says when screenshots are compared.
type VisualMode string

// The modes of the visual layer.
const (
	// VisualOnChange asks for a screenshot when the text or the presentation
	// (images, classes, inline styles, style sheets) has changed.
	VisualOnChange VisualMode = "on_change"
	// VisualAlways asks for one on every check.
	VisualAlways VisualMode = "always"
)

// Learning holds the parameters of the field. Every value is literal, zero
// included, so start from [DefaultLearning].
type Learning struct {
	// Window is the number of observations that the statistics cover, from 2 to
	// 1,000. In the token model, variants stay muted for at most four fifths as
	// many still visits, and are remembered for twice as many.
	Window int `json:"window"`
	// Alpha is how far each observation moves a section's weight.
	Alpha float64 `json:"alpha"`
	// Penalty is what a section's weight loses when the section changes.
	Penalty float64 `json:"penalty"`
	// StableBelow and CyclicBelow are the entropies at which those classes end.
	StableBelow float64 `json:"stable_below"`
	CyclicBelow float64 `json:"cyclic_below"`
}

// DefaultLearning returns a window of 20, an alpha of 0.35, a penalty of 0.15,
// and thresholds of 0.3 and 0.7.
func DefaultLearning() *Learning {
	return &Learning{Window: 20, Alpha: 0.35, Penalty: 0.15, StableBelow: 0.3, CyclicBelow: 0.7}
}

// Limits bound time and memory. Input past one gets [ErrLimit]. Zero means
// the default, which is well above what real pages bring.
type Limits struct {
	// MaxBodyBytes is the size of a body. The default is 32 MiB.
	MaxBodyBytes int `json:"max_body_bytes,omitempty"`
	// MaxNesting is the number of elements open at once. The default is 100,000.
	MaxNesting int `json:"max_nesting,omitempty"`
	// MaxBlocks is the number of blocks in a page. The default is 500,000.
	MaxBlocks int `json:"max_blocks,omitempty"`
	// MaxJSONDepth is the nesting of JSON. The default is 1,000.
	MaxJSONDepth int `json:"max_json_depth,omitempty"`
	// MaxPixels is the size of a screenshot. The default is 64 million.
	MaxPixels int `json:"max_pixels,omitempty"`
	// MaxSelectTime is the time of a CSS, XPath or jq selector. The default is 5 s.
	MaxSelectTime time.Duration `json:"max_select_time,omitempty"`
	// MaxDiffBytes is the text in a result's diff, and again in its list of what
	// was ignored. More is cut, and is no error. The default is 64 KiB.
	MaxDiffBytes int `json:"max_diff_bytes,omitempty"`
}

func (l Limits) withDefaults() Limits {
	return Limits{
		MaxBodyBytes:  cmp.Or(l.MaxBodyBytes, 32<<20),
		MaxNesting:    cmp.Or(l.MaxNesting, 100_000),
		MaxBlocks:     cmp.Or(l.MaxBlocks, 500_000),
		MaxJSONDepth:  cmp.Or(l.MaxJSONDepth, 1000),
		MaxPixels:     cmp.Or(l.MaxPixels, 64_000_000),
		MaxSelectTime: cmp.Or(l.MaxSelectTime, 5*time.Second),
		MaxDiffBytes:  cmp.Or(l.MaxDiffBytes, 64<<10),
	}
}

// validate checks all that needs no compiling.
func (o *Options) validate() error {
	l := cmp.Or(o.Learning, DefaultLearning())
	const most = 1 << 30 // sizes are held in 32 bits
	errs := []error{
		oneOf("Scope", o.Scope, ScopeMain, ScopePage),
		oneOf("Model", o.Model, ModelToken, ModelSection),
		oneOf("Visual", o.Visual, VisualOnChange, VisualAlways),
		between("MajorFrom", o.MajorFrom, 0, 1),
		between("MuteFrom", cmp.Or(o.MuteFrom, DefaultMuteFrom), memory.LeastMuteFrom, 100),
		between("Sensitivity", o.Sensitivity, 0, 1),
		between("MinChangePercentage", o.MinChangePercentage, 0, 100),
		between("Learning.Window", l.Window, 2, 1000),
		between("Learning.Alpha", l.Alpha, 0, 1),
		between("Learning.Penalty", l.Penalty, 0, 1),
		between("Learning.StableBelow", l.StableBelow, 0, 1),
		between("Learning.CyclicBelow", l.CyclicBelow, l.StableBelow, 1),
		between("Limits.MaxBodyBytes", o.Limits.MaxBodyBytes, 0, most/2),
		between("Limits.MaxNesting", o.Limits.MaxNesting, 0, 1_000_000),
		between("Limits.MaxBlocks", o.Limits.MaxBlocks, 0, most),
		between("Limits.MaxJSONDepth", o.Limits.MaxJSONDepth, 0, 10_000),
		between("Limits.MaxPixels", o.Limits.MaxPixels, 0, most),
		between("Limits.MaxSelectTime", o.Limits.MaxSelectTime, 0, math.MaxInt64),
		between("Limits.MaxDiffBytes", o.Limits.MaxDiffBytes, 0, most),
	}
	for _, r := range o.Disable {
		if !reason.Judgements.Has(reason.Parse(string(r))) {
			errs = append(errs, fail.Option("Disable", fmt.Errorf("%q is no rule that can be switched off", r)))
		}
	}
	return errors.Join(errs...)
}

func oneOf[T ~string](name string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fail.Option(name, fmt.Errorf("%q is not one of %q", value, allowed))
}

func between[T ~int | ~int64 | float64](name string, value, least, most T) error {
	if least <= value && value <= most {
		return nil
	}
	return fail.Option(name, fmt.Errorf("%v is not between %v and %v", value, least, most))
}

// compile checks options. A Detector keeps text, and a Field does not.
func compile(o Options, keepText bool) (*detect.Settings, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	chosen := engine.Options{
		Model:     engine.TokenModel{},
		Params:    sections.Params(*cmp.Or(o.Learning, DefaultLearning())),
		Scoring:   o.scoring(),
		WholePage: o.Scope == ScopePage, KeepText: keepText,
		Edits:      edit.Options{Weights: &grade.Fitted.Weights, LeastOdds: grade.OddsOf(cmp.Or(o.MajorFrom, DefaultMajorFrom)), Selects: o.Selector.Expr != ""},
		LeastScore: o.Sensitivity, LeastPercentage: o.MinChangePercentage,
	}
	if o.Model == ModelSection {
		chosen.Model = engine.SectionModel{}
	}
	for _, expr := range o.IgnorePatterns {
		pattern, err := regexp.Compile(expr)
		if err != nil {
			return nil, fail.Option("IgnorePatterns", err)
		}
		chosen.Patterns = append(chosen.Patterns, pattern)
	}
	for _, r := range o.Disable {
		chosen.Off = chosen.Off.With(reason.Parse(string(r)))
	}
	when, err := condition.Parse(o.When)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOption, err)
	}
	return &detect.Settings{
		Recipe: o.recipe(), Engine: engine.New(chosen), Conditions: when, Visual: detect.VisualMode(o.Visual),
		Sensitivity: o.Sensitivity, Window: cmp.Or(o.Learning, DefaultLearning()).Window, Limits: detect.Limits(o.Limits.withDefaults()),
	}, nil
}

// recipe returns what a state keeps of valid options.
func (o *Options) recipe() detect.Recipe {
	encoded, _ := json.Marshal(o) // valid options always encode
	if string(encoded) == "{}" {
		encoded = nil
	}
	return o.recipeFrom(encoded)
}

func (o *Options) recipeFrom(encoded []byte) detect.Recipe {
	return detect.Recipe{Options: encoded, IsVisual: o.Visual != "", Scoring: o.scoring()}
}

func (o *Options) scoring() memory.Scoring { return memory.Scoring{MuteFrom: o.MuteFrom} }

func decodeOptions(encoded []byte) (o Options, err error) {
	if encoded != nil {
		err = json.Unmarshal(encoded, &o)
	}
	return o, cmp.Or(err, o.validate())
}

func checkRecipe(encoded []byte) (detect.Recipe, error) {
	o, err := decodeOptions(encoded)
	return o.recipeFrom(encoded), err
}
