package detect

import (
	"encoding/hex"
	"image"
	"slices"
	"time"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/visual"
)

// A Result is the verdict on one capture, before it is cut to size for the caller.
// Its fields mean what those of cif.Result do.
type Result struct {
	Changed bool
	Type    Type
	// InDoubt marks a change that another way of reading may have caused. It is major.
	InDoubt bool
	Fault   health.Fault
	Detail  string
	Time    time.Time

	Offer, OfferBefore                        *offer.Offer
	Score, TextScore, VisualScore, Percentage float64
	Edits                                     []Edit
	Visual                                    *PictureChange
	ContentHash, StableHash                   string
	Ignored                                   []Ignored
	Muted                                     []Mute
}

// A Type says what a capture turned out to be.
type Type string

// The types of result.
const (
	TypeInitial         Type = "initial"
	TypeUnchanged       Type = "unchanged"
	TypeContentChange   Type = "content_change"
	TypeStructureChange Type = "structure_change"
	TypeRedesign        Type = "redesign"
	TypeUnusable        Type = "unusable"
	TypeRebaselined     Type = "rebaselined"
)

// The faults that this package or a monitor gives or acts on.
const (
	FaultStatus      health.Fault = "http_status"
	FaultScriptShell health.Fault = "script_shell"
	FaultCollapsed   health.Fault = "collapsed"
	FaultNoMatch     health.Fault = "no_match"
	FaultCheckFailed health.Fault = "check_failed"
)

// An Edit is a block that differs, with the amounts if it changes a price.
type Edit struct {
	*edit.Edit // the comparison's own, and no copy
	Price      *PriceChange
	// Event is set on the first edit of a new entry.
	Event *Entry
}

// A PriceChange holds two exact decimal amounts in one currency.
type PriceChange struct{ Before, After, Currency string }

// A PictureChange is how a screenshot differs from the accepted one.
type PictureChange struct {
	Diff  visual.Diff
	After image.Image
}

// An Ignored is a difference that was not reported.
type Ignored struct {
	Reason                      Reason
	Before, After, Section, Key string
}

// A Reason names the rule by which a difference was ignored.
type Reason string

// The reasons that this package or a monitor gives or acts on.
const (
	ReasonCyclic         Reason = "cyclic"
	ReasonChaotic        Reason = "chaotic"
	ReasonOrder          Reason = "order"
	ReasonCondition      Reason = "condition"
	ReasonBelowThreshold Reason = "below_threshold"
	ReasonSectionModel   Reason = "section_model"
	ReasonVisualNoise    Reason = "visual_noise"
)

// IgnoredAs returns the edit as an entry of what was ignored.
func (e *Edit) IgnoredAs(why Reason) Ignored {
	return Ignored{why, e.Before, e.After, e.Section.String(), FormatKey(e.Key)}
}

// resultOf writes a comparison out. If it reports, the result has a change, whose
// edits are returned for keepPassing; if not, they are listed as ignored.
func resultOf(c *engine.Comparison, report bool) (Result, []Edit) {
	r := Result{Type: TypeUnchanged}
	r.Score, r.TextScore, r.Percentage = c.Score, c.Score, c.Percentage
	r.Ignored = make([]Ignored, 0, len(c.Ignored))
	edits := make([]Edit, len(c.Edits))
	for i := range edits {
		edits[i].Edit = &c.Edits[i]
	}
	if report && len(edits) > 0 {
		r.Changed, r.Type = true, changeType(c)
	} else {
		why := ReasonBelowThreshold
		if c.Hidden {
			why = ReasonSectionModel
		}
		r.Ignored = slices.Grow(r.Ignored, len(edits)+len(c.Ignored))
		for _, e := range edits {
			r.Ignored = append(r.Ignored, e.IgnoredAs(why))
		}
		edits = nil
	}
	for _, i := range c.Ignored {
		r.Ignored = append(r.Ignored, newIgnored(i))
	}
	return r, edits
}

func newIgnored(i engine.Ignored) Ignored {
	ignored := Ignored{Reason: Reason(i.Reason.String()), Before: i.Before, After: i.After}
	ignored.Section, ignored.Key = i.Section.String(), FormatKey(i.Key)
	return ignored
}

func changeType(c *engine.Comparison) Type {
	switch {
	case c.IsRedesign():
		return TypeRedesign
	case c.IsStructural():
		return TypeStructureChange
	}
	return TypeContentChange
}

// SetHashes gives the result the hashes of a state's last usable capture.
func (r *Result) SetHashes(s State) {
	r.ContentHash, r.StableHash = hex.EncodeToString(s.contentHash[:]), hex.EncodeToString(s.stableHash[:])
}

// keepPassing reports the edits, but for those that fail the conditions.
func (r *Result) keepPassing(edits []Edit, failing []bool) {
	r.Edits = edits[:0] // filtered in place
	for i, e := range edits {
		if failing != nil && failing[i] && !e.Mattered {
			r.Ignored = append(r.Ignored, e.IgnoredAs(ReasonCondition))
		} else {
			r.Edits = append(r.Edits, e)
		}
	}
	if r.Changed && len(r.Edits) == 0 && r.Visual == nil {
		r.Changed, r.Type = false, TypeUnchanged
	}
}
