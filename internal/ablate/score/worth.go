package main

import (
	"fmt"
	"strings"
)

// fewestSites is on how many sites a rule must be of use. One site can be a quirk.
const fewestSites = 2

// A worth is what went differently without a rule.
type worth struct {
	// replayed counts series in which the rule held, and noisier the real ones that
	// had more false alerts or took more broken pages without it.
	replayed, noisier int
	// protects is set if an edit was lost or demoted, or a good page refused.
	protects bool
	// isNeeded is set if a case failed, or the program did.
	isNeeded bool
	changes  []string
}

func (w *worth) add(s *series, without faults, err error) {
	w.replayed++
	if err != nil {
		w.isNeeded = true
		w.changes = append(w.changes, fmt.Sprintf("%s(%.40q)", s.Name, err))
		return
	}
	with := s.faults
	if without == with {
		return
	}
	var counts []string
	rose := func(name string, by int) bool {
		if by != 0 {
			counts = append(counts, fmt.Sprintf("%s%+d", name, by))
		}
		return by > 0
	}
	alerts, major := rose("false", without.alerts-with.alerts), rose("major", without.major-with.major)
	lost, demoted := rose("lost", without.lost-with.lost), rose("demoted", without.demoted-with.demoted)
	taken, refused := rose("taken", without.taken-with.taken), rose("refused", without.refused-with.refused)
	other := rose("other", without.other-with.other)
	noisier, name := alerts || major || taken, s.Name
	w.protects = w.protects || lost || demoted || refused
	if s.isCase {
		name = "case:" + name
		w.isNeeded = w.isNeeded || noisier || other
	} else if noisier {
		w.noisier++
	}
	w.changes = append(w.changes, name+"("+strings.Join(counts, " ")+")")
}

func (w *worth) isSettled() bool { return w.isNeeded || w.protects || w.noisier >= fewestSites }

func (w *worth) verdict() string {
	switch {
	case w.protects:
		return "protects"
	case w.isSettled():
		return "earns"
	case w.replayed == 0:
		return "unused"
	}
	return "fails"
}

func (w *worth) String() string {
	return fmt.Sprintf("%s\t%d\t%s", w.verdict(), w.replayed, strings.Join(w.changes, " "))
}
