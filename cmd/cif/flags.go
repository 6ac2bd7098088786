package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
)

// optionFlags declares the flags that set a detector's options.
func optionFlags(flags *pflag.FlagSet) *cif.Options {
	t := tuner{flags: flags, grid: new(eval.Grid)}
	t.declareOptions()
	return &t.grid.Base
}

// A tuner declares flags that set the base of a grid. With takesLists, those that
// a sweep can vary fill its lists instead.
type tuner struct {
	flags      *pflag.FlagSet
	grid       *eval.Grid
	takesLists bool
}

// researchFlags declares the options of eval and sweep: those of all commands, and
// the parameters of learning.
func researchFlags(flags *pflag.FlagSet, takesLists bool) *eval.Grid {
	l := cif.DefaultLearning()
	g := &eval.Grid{Base: cif.Options{Learning: l}}
	t := tuner{flags, g, takesLists}
	t.declareOptions()
	tunable(t, "window", "the number of `visits` that learning covers", "20", parseWhole, &l.Window, &g.Windows)
	tunable(t, "alpha", "the `share` by which a visit moves a weight of the section model", "0.35", parseNumber, &l.Alpha, &g.Alphas)
	tunable(t, "stable-below", "the `entropy` at which the section model's class stable ends", "0.3", parseNumber, &l.StableBelow, &g.StableBelow)
	tunable(t, "cyclic-below", "the `entropy` at which the section model's class cyclic ends", "0.7", parseNumber, &l.CyclicBelow, &g.CyclicBelow)
	return g
}

// tunable declares a flag that takes one value, or a list of them.
func tunable[T any](t tuner, name, usage, usual string, parse func(string) (T, error), one *T, list *[]T) {
	if t.takesLists {
		usage, usual = usage+"; takes a list", cmp.Or(sweptByDefault[name], usual)
	}
	t.flags.Func(name, usage+" (default "+usual+")", func(text string) error {
		words := strings.Split(strings.ToLower(text), ",")
		if len(words) > 1 && !t.takesLists {
			return errors.New("only cif sweep takes a list")
		}
		for _, word := range words {
			value, err := parse(strings.TrimSpace(word))
			if err != nil {
				return err
			}
			if t.takesLists {
				*list = append(*list, value)
			} else {
				*one = value
			}
		}
		return nil
	})
}

func (t tuner) declareOptions() {
	flags, g, o := t.flags, t.grid, &t.grid.Base
	for _, kind := range []cif.SelectorKind{cif.SelectCSS, cif.SelectXPath, cif.SelectJQ} {
		flags.Func(string(kind), "watch only what this "+string(kind)+" `selector` picks", func(expr string) error {
			if o.Selector.Kind != "" {
				return errors.New("give only one of --css, --xpath and --jq")
			}
			o.Selector = cif.Selector{Kind: kind, Expr: expr}
			return nil
		})
	}
	flags.BoolVar(&o.AllowMissing, "allow-missing", false, "take a selector that matches nothing as an empty page, not a broken one")
	flags.StringArrayVar(&o.When, "when", nil, "alert only if this `condition` holds, such as major, 'price<50' or in_stock; may be repeated")
	flags.Func("scope", "the `part` to watch: main (default) or page", setWord(&o.Scope))
	flags.StringArrayVar(&o.IgnoreSelectors, "ignore", nil, "ignore the elements that this CSS `selector` matches; may be repeated")
	flags.StringArrayVar(&o.IgnorePatterns, "ignore-pattern", nil, "ignore what this `regexp` matches; may be repeated")
	flags.BoolVar(&o.Targets, "targets", false, "also watch the addresses of links and images")
	flags.BoolVar(&o.HashBinary, "hash-binary", false, "watch a file that cif cannot read by its hash")
	tunable(t, "major-from", "the least `chance` of mattering, up to 1, that makes an edit major", "0.5", notZero(parseNumber), &o.MajorFrom, &g.MajorFrom)
	tunable(t, "mute-from", "the `score` of evidence, from 4 to 100, that mutes what keeps changing", "8", notZero(parseWhole), &o.MuteFrom, &g.MuteFrom)
	tunable(t, "sensitivity", "the least `score` that alerts: any, high, normal, low or 0 to 1; normal holds back about a third of real edits",
		"any", parseSensitivity, &o.Sensitivity, &g.Sensitivities)
	tunable(t, "model", "the `model` that learns noise: token or section", "token", parseModel, &o.Model, &g.Models)
	flags.Func("disable", "switch off these `rules`, such as clock,cyclic", func(list string) error {
		for name := range strings.SplitSeq(strings.ToLower(list), ",") {
			o.Disable = append(o.Disable, cif.Reason(strings.TrimSpace(name)))
		}
		return nil
	})
}

func allowPrivateFlag(flags *pflag.FlagSet, allow *bool) {
	flags.BoolVar(allow, "allow-private", false, "allow pages on loopback and private addresses")
}

func setWord[T ~string](option *T) func(string) error {
	return func(s string) error {
		*option = T(strings.ToLower(s))
		return nil
	}
}

func parseModel(s string) (cif.Model, error) { return cif.Model(s), nil }

func parseWhole(s string) (int, error) {
	value, err := strconv.Atoi(s)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number", s)
	}
	return value, nil
}

func parseNumber(s string) (float64, error) {
	value, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", s)
	}
	return value, nil
}

// notZero refuses the zero of an option to which that would mean the default.
func notZero[T int | float64](parse func(string) (T, error)) func(string) (T, error) {
	return func(s string) (T, error) {
		value, err := parse(s)
		if err == nil && value == 0 {
			return 0, errors.New("it must be above 0")
		}
		return value, err
	}
}

func parseSensitivity(s string) (float64, error) {
	named := map[string]float64{"low": cif.SensitivityLow, "normal": cif.SensitivityNormal, "high": cif.SensitivityHigh, "any": 0}
	if value, ok := named[s]; ok {
		return value, nil
	}
	value, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not low, normal, high or a number such as 0.05", s)
	}
	return value, nil
}
