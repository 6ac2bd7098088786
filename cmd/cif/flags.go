package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cif/cif"
)

// optionFlags declares the flags that set a detector's options.
func optionFlags(flags *pflag.FlagSet) *cif.Options {
	var o cif.Options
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
	flags.Float64Var(&o.MajorFrom, "major-from", 0, "the least `chance` of mattering, up to 1, that makes an edit major (default 0.5)")
	flags.IntVar(&o.MuteFrom, "mute-from", 0, "the `score` of evidence, from 4 to 100, that mutes what keeps changing (default 8)")
	flags.Func("scope", "the `part` to watch: main (default) or page", setWord(&o.Scope))
	flags.StringArrayVar(&o.IgnoreSelectors, "ignore", nil, "ignore the elements that this CSS `selector` matches; may be repeated")
	flags.StringArrayVar(&o.IgnorePatterns, "ignore-pattern", nil, "ignore what this `regexp` matches; may be repeated")
	flags.BoolVar(&o.Targets, "targets", false, "also watch the addresses of links and images")
	flags.BoolVar(&o.HashBinary, "hash-binary", false, "watch a file that cif cannot read by its hash")
	flags.Func("sensitivity", "the least `score` that alerts: low, normal, high or 0 to 1 (default any edit); normal holds back about a third of real edits", func(s string) (err error) {
		o.Sensitivity, err = parseSensitivity(s)
		return err
	})
	flags.Func("model", "the `model` that learns noise: token (default) or section", setWord(&o.Model))
	flags.Func("disable", "switch off these `rules`, such as clock,cyclic", func(list string) error {
		for name := range strings.SplitSeq(strings.ToLower(list), ",") {
			o.Disable = append(o.Disable, cif.Reason(strings.TrimSpace(name)))
		}
		return nil
	})
	return &o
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

func parseSensitivity(s string) (float64, error) {
	named := map[string]float64{"low": cif.SensitivityLow, "normal": cif.SensitivityNormal, "high": cif.SensitivityHigh, "any": 0}
	if value, ok := named[strings.ToLower(s)]; ok {
		return value, nil
	}
	value, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not low, normal, high or a number such as 0.05", s)
	}
	return value, nil
}
