package monitor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cif/cif/internal/digest"
)

// An alert is made of pieces: its edits, a failure, a recovery. Where other pages share
// only some of them, the alert is split in its outbox, in one write. Each part is then an
// alert like any other, which one message covers and which stays until that has arrived.
// Nothing else is stored of who shares what, so after a crash it is just worked out again.

// leastSharers is the fewest pages that make a template more likely than chance.
const leastSharers = 3

// A Piece is one thing that an alert tells.
type Piece struct {
	// What is equal for pieces that tell the same, and zero for one that no page can share.
	What uint64
	// Where stands for the headings above it, which may differ from page to page.
	Where uint64
}

// Hash returns a number for a list of texts. A page cannot choose one that hides
// another page's edit.
func Hash(texts ...string) uint64 {
	var all []byte
	for _, text := range texts {
		all = append(binary.AppendUvarint(all, uint64(len(text))), text...)
	}
	sum := sha256.Sum256(all)
	return binary.BigEndian.Uint64(sum[:])
}

// A Cover makes one page's alert stand for those of several.
type Cover struct {
	ID      string
	URLs    []string
	Dropped int
	// HeadingsDiffer says that the page's headings do not hold for the others.
	HeadingsDiffer bool
}

// A topic is a piece, and how many earlier alerts of its outbox have it too. A page that
// has gone back and forth thus has each turn told.
type topic struct {
	what uint64
	turn int
}

// topics returns those of each alert's pieces.
func (o Outbox[A]) topics() [][]topic {
	all, turns := make([][]topic, len(o)), map[uint64]int{}
	for i, p := range o {
		for _, piece := range p.Alert.Pieces() {
			all[i] = append(all[i], topic{piece.What, turns[piece.What]})
		}
		for _, t := range all[i] {
			turns[t.what] = t.turn + 1
		}
	}
	return all
}

// An audience is the alerts that have a topic.
type audience struct {
	size int
	sum  uint64 // of a hash of each
	last uint64
}

// A census has the audience of each topic. It keeps no text.
type census map[topic]audience

func (c census) add(alert uint64, topics []topic) {
	for _, t := range topics {
		if a := c[t]; t.what != 0 && a.last != alert {
			c[t] = audience{a.size + 1, a.sum + alert, alert}
		}
	}
}

// labels are equal for topics that go in one message, and zero for the page's own.
func (c census) labels(topics []topic) []uint64 {
	labels := make([]uint64, len(topics))
	for i, t := range topics {
		if a := c[t]; a.size >= leastSharers {
			labels[i] = a.sum
		}
	}
	return labels
}

func isMixed(labels []uint64) bool {
	return slices.ContainsFunc(labels, func(label uint64) bool { return label != labels[0] })
}

// A member is one page's alert in a group.
type member struct {
	target  *Target
	id, url string
	rank    int // the highest stands for the group
}

// A group is the alerts of several pages that tell the same.
type group struct {
	members  []member
	time     time.Time // of the earliest
	whole    Piece     // the sum of the first
	cover    Cover
	isUrgent bool
	attempts int
}

// A sharing says which alerts of some targets go together.
type sharing struct {
	waiting []*Target // those with alerts
	groups  []*group  // oldest first
	groupOf map[alertName]*group
	// backlog holds the targets with several alerts, whose order may matter.
	backlog  map[*Target]bool
	failures []error
}

type alertName struct{ key, id string }

// share finds the groups among the targets' alerts. It holds one record at a time.
func (m *Keeper[A]) share(ctx context.Context, targets []Target) *sharing {
	s := &sharing{groupOf: map[alertName]*group{}, backlog: map[*Target]bool{}}
	counted := m.takeCensus(ctx, targets, s)
	if len(s.waiting) < leastSharers {
		return s
	}
	groups := map[uint64]*group{}
	for _, t := range s.waiting {
		outbox, err := m.splitOutbox(ctx, *t, counted)
		if err != nil {
			s.failures = append(s.failures, err)
		}
		s.backlog[t] = len(outbox) > 1
		for i, topics := range outbox.topics() {
			if labels := counted.labels(topics); len(labels) > 0 && labels[0] != 0 && !isMixed(labels) {
				join(groups, labels[0], t, outbox[i])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		s.admit(groups[name])
	}
	slices.SortStableFunc(s.groups, func(a, b *group) int { return a.time.Compare(b.time) })
	return s
}

func (m *Keeper[A]) takeCensus(ctx context.Context, targets []Target, s *sharing) census {
	counted, isLoaded := census{}, map[string]bool{}
	for i := range targets {
		t := &targets[i]
		if isLoaded[t.Key] {
			continue
		}
		isLoaded[t.Key] = true
		outbox, err := m.Outbox(ctx, *t)
		if err != nil {
			s.failures = append(s.failures, err)
		}
		if len(outbox) > 0 {
			s.waiting = append(s.waiting, t)
		}
		for n, topics := range outbox.topics() {
			counted.add(Hash(t.Key, outbox[n].Alert.Facts().ID), topics)
		}
	}
	return counted
}

// splitOutbox returns a target's alerts, once each is stored as the parts that go in one message.
func (m *Keeper[A]) splitOutbox(ctx context.Context, t Target, counted census) (Outbox[A], error) {
	outbox, err := m.Outbox(ctx, t)
	needsSplit := func(topics []topic) bool { return isMixed(counted.labels(topics)) }
	if err != nil || !slices.ContainsFunc(outbox.topics(), needsSplit) {
		return outbox, err
	}
	stored, err := m.update(ctx, t, func(stored *Record[A]) error {
		stored.Outbox.hideSecrets(t)
		var parts Outbox[A]
		for i, topics := range stored.Outbox.topics() {
			parts = append(parts, m.split(stored.Outbox[i], counted.labels(topics))...)
		}
		stored.Outbox = parts
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stored.Outbox, nil
}

// split returns a part for each label, with the page's own last. The last keeps the ID.
// A part that is minor waits for the digest.
func (m *Keeper[A]) split(whole Entry[A], labels []uint64) (parts Outbox[A]) {
	if !isMixed(labels) {
		return Outbox[A]{whole}
	}
	pieces := map[uint64][]int{}
	for i, label := range labels {
		pieces[label] = append(pieces[label], i)
	}
	id := whole.Alert.Facts().ID
	for n, label := range slices.Backward(slices.Sorted(maps.Keys(pieces))) {
		part, partID := whole, id
		if n > 0 {
			partID = fmt.Sprintf("chk_%016x", Hash(id, fmt.Sprint(label)))
		}
		part.Alert = whole.Alert.Part(partID, pieces[label], label == 0)
		if facts := part.Alert.Facts(); isUrgent(part) && m.holds(facts) {
			part.Progress = Progress{HeldSince: facts.Time}
		}
		parts = append(parts, part)
	}
	return parts
}

// join enters an alert in the group of those with the same label and the very same
// pieces. The label alone would not do if another writer has come since the census.
func join[A Alert[A]](groups map[uint64]*group, label uint64, t *Target, p Entry[A]) {
	facts, whole := p.Alert.Facts(), sumOf(p.Alert.Pieces())
	name := label + whole.What
	g := groups[name]
	if g == nil {
		g = &group{time: facts.Time, whole: whole}
		groups[name] = g
	}
	if facts.Time.Before(g.time) {
		g.time = facts.Time
	}
	rank := 1
	if facts.Minor {
		rank = 0
	}
	g.members = append(g.members, member{t, facts.ID, facts.URL, rank})
	g.isUrgent = g.isUrgent || isUrgent(p)
	g.attempts = max(g.attempts, p.Attempts)
	g.cover.Dropped += facts.Dropped
	g.cover.HeadingsDiffer = g.cover.HeadingsDiffer || whole.Where != g.whole.Where
}

// sumOf returns a piece that stands for a set of them.
func sumOf(pieces []Piece) (sum Piece) {
	isCounted := map[uint64]bool{}
	for _, p := range pieces {
		if !isCounted[p.What] {
			isCounted[p.What] = true
			sum = Piece{sum.What + p.What, sum.Where + p.Where}
		}
	}
	return sum
}

// admit completes a group, unless it has too few pages. Several targets may watch one.
func (s *sharing) admit(g *group) {
	var ids []string
	isListed := map[string]bool{}
	for _, m := range g.members {
		ids = append(ids, m.id)
		if !isListed[m.url] {
			isListed[m.url] = true
			g.cover.URLs = append(g.cover.URLs, m.url)
		}
	}
	if len(g.cover.URLs) < leastSharers {
		return
	}
	g.cover.ID = digest.SharedID(ids)
	slices.SortStableFunc(g.members, func(a, b member) int { return cmp.Compare(b.rank, a.rank) })
	s.groups = append(s.groups, g)
	for _, m := range g.members {
		s.groupOf[alertName{m.target.Key, m.id}] = g
	}
}

// sharedAlert returns the alert that stands for a group. It is not found if another
// writer has removed or split all of the group's alerts.
func (m *Keeper[A]) sharedAlert(ctx context.Context, g *group) (a A, found bool, err error) {
	for _, member := range g.members {
		outbox, err := m.Outbox(ctx, *member.target)
		if err != nil {
			return a, false, err
		}
		if i := outbox.index(member.id); i >= 0 && sumOf(outbox[i].Alert.Pieces()).What == g.whole.What {
			outbox[i].Alert.Cover(g.cover)
			return outbox[i].Alert, true, nil
		}
	}
	return a, false, nil
}

// hideInError redacts what a Notifier has said of the group's message.
func (g *group) hideInError(err error) error {
	for _, member := range g.members {
		err = member.target.Secrets.HideInError(err)
	}
	return err
}

// settleGroup removes a group's alerts if its message has arrived, and otherwise notes the failure.
func (m *Keeper[A]) settleGroup(ctx context.Context, g *group, outcome error) (failures []error) {
	hasArrived := digest.Arrived(g.cover.ID, outcome)
	for _, member := range g.members {
		_, err := m.update(ctx, *member.target, func(stored *Record[A]) error {
			stored.Outbox.settleOne(member.id, hasArrived, outcome)
			return nil
		})
		if err != nil {
			failures = append(failures, err)
		}
	}
	return failures
}
