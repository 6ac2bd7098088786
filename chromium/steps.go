package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cif/cif/internal/access"
)

// settleTime is the longest that a step waits for a quiet network before it acts.
// A button is often shown before the script behind it has loaded.
const settleTime = 3 * time.Second

// The actions of steps, as errors and the script step.js name them.
const (
	actionWait   = "wait for"
	actionClick  = "click"
	actionFill   = "fill"
	actionScroll = "scroll"
)

// A step is a checked [cif.Step]. Its exported fields are the argument of step.js.
type step struct {
	Action   string `json:"action"`
	Selector string `json:"selector"`
	Value    string `json:"value"`
	// Home lists the sites on which Value may be typed.
	Home []string `json:"home"`

	number   int
	optional bool
}

// String names the step without its value, which may be a password.
func (s step) String() string { return fmt.Sprintf("step %d (%s %q)", s.number, s.Action, s.Selector) }

func parseSteps(plan *access.Plan) ([]step, error) {
	home := []string{plan.URL.Scheme + "://" + plan.URL.Host}
	if secure := plan.SecureURL(); secure != nil {
		home = append(home, secure.String())
	}
	steps := make([]step, len(plan.Steps))
	for i, given := range plan.Steps {
		s := step{Value: given.Value, Home: home, number: i + 1, optional: given.Optional}
		actions := 0
		selectors := map[string]string{actionWait: given.WaitFor, actionClick: given.Click, actionFill: given.Fill, actionScroll: given.Scroll}
		for action, selector := range selectors {
			if selector != "" {
				s.Action, s.Selector = action, selector
				actions++
			}
		}
		if actions != 1 {
			return nil, fmt.Errorf("step %d must have exactly one of WaitFor, Click, Fill and Scroll", s.number)
		}
		if s.Action != actionFill && s.Value != "" {
			return nil, fmt.Errorf("%v has a Value, which only Fill takes", s)
		}
		steps[i] = s
	}
	return steps, nil
}

// stepResult is what step.js returns.
type stepResult struct {
	Done  bool `json:"done"`
	Click *struct {
		X float64 `json:"x"`
		Y float64 `json:"y"`
	} `json:"click"`
	// IsDownload is set for a link that the browser saves without navigating.
	IsDownload bool   `json:"isDownload"`
	Problem    string `json:"problem"`
}

// take takes a step within MaxWait. Its error names the step.
func (v *visit) take(s step) error {
	if err := v.tryUntil(s, time.Now().Add(v.opts.MaxWait)); err != nil {
		return fmt.Errorf("%v: %w", s, err)
	}
	return nil
}

func (v *visit) tryUntil(s step, deadline time.Time) error {
	if s.Action != actionWait {
		v.traffic.waitForQuiet(v.tab, time.Now().Add(min(settleTime, v.opts.MaxWait)))
	}
	for {
		if err := cmp.Or(v.tab.Err(), v.failure()); err != nil {
			return err
		}
		isLate := time.Now().After(deadline)
		isSettled := isLate || v.traffic.isQuiet()
		done, err := v.try(s, deadline)
		switch {
		case done || err != nil:
			return err
		case s.optional && isSettled:
			return nil
		case isLate:
			return fmt.Errorf("no such element was ready within %v", v.opts.MaxWait)
		}
		time.Sleep(pollEvery)
	}
}

// try takes the step if its element is ready, and reports whether it was.
func (v *visit) try(s step, deadline time.Time) (bool, error) {
	ctx, cancel := v.answerBy(deadline)
	defer cancel()
	acts := s.Action == actionClick || s.Action == actionFill
	hadActed := v.hasActed.Load()
	v.hasActed.Store(hadActed || acts) // the script's requests may be reported before its result
	result, err := evaluate[stepResult](ctx, stepScript, s)
	switch {
	case errors.Is(err, errStuck) && v.traffic.progress().status == 0:
		return false, errLate // the browser holds scripts back while it waits for a page
	case errors.Is(err, errStuck):
		return false, err
	case err != nil:
		return false, nil // the document was replaced under the script
	case result.Problem != "":
		return false, errors.New(result.Problem)
	case !result.Done:
		v.hasActed.Store(hadActed)
		return false, nil
	}
	v.downloads.want(acts)
	if result.IsDownload {
		v.downloads.expect()
	}
	if result.Click != nil {
		err = chromedp.Do(ctx, chromedp.MouseClickXY(result.Click.X, result.Click.Y))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return false, errStuck
	}
	if s.Action != actionFill || !v.isFollowedByFill(s) {
		v.traffic.touch()
	}
	return true, err
}

// isFollowedByFill spares a form the quiet period between its fields.
func (v *visit) isFollowedByFill(s step) bool {
	return s.number < len(v.steps) && v.steps[s.number].Action == actionFill
}
