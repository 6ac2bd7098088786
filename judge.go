package cif

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/slot"
)

// A judge holds the compiled options that turn sections into a verdict. A Field
// and a Detector share it, which is why they agree.
type judge struct {
	opts     Options
	learning Learning
	config   slot.Config
}

func newJudge(o Options, keepText bool) (*judge, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	j := &judge{opts: o.clone(), learning: *cmp.Or(o.Learning, DefaultLearning())}
	j.config = slot.Config{KeepText: keepText, CalmAfter: int32(j.learning.Window / 2), ChaoticAfter: 3}
	for _, expr := range o.IgnorePatterns {
		pattern, err := regexp.Compile(expr)
		if err != nil {
			return nil, optionError("IgnorePatterns", err)
		}
		j.config.Patterns = append(j.config.Patterns, pattern)
	}
	for _, r := range o.Disable {
		j.config.Off = j.config.Off.With(reason.Parse(string(r)))
	}
	if o.Model == ModelSection {
		j.config.Off = reason.Judgements
	}
	j.config.Rules = xxhash.Sum64(fmt.Appendf(nil, "%d %d %q", normalizerVersion, j.config.Off, o.IgnorePatterns))
	return j, nil
}

// knowledge is all that has been learned about a URL. It is immutable.
type knowledge struct {
	slots  slot.Model
	ledger ledger
}

func (k *knowledge) code(c *pack.Codec) {
	k.slots.Code(c)
	k.ledger.code(c)
}

// A visit is a usable capture, as the judge takes it.
type visit struct {
	parts []document.Section
	doc   *document.Document
	// same stands for the parts of the last visit.
	same         bool
	at           time.Time
	repeat, feed bool
}

func (d *Document) visit() visit {
	return visit{parts: d.content.Sections, doc: d.content, at: d.time, repeat: d.repeat, feed: d.content.Feed}
}

type sectionID = document.SectionID

const normalizerVersion = 1

// A verdict is a judged visit that has not been learned from yet.
type verdict struct {
	*slot.Step
	judge   *judge
	before  *knowledge
	visit   visit
	digests []digest
	found   []int

	score, percentage float64
	sections          []sectionID // those with edits
	newItems          bool
	// muted says that the section model does not see the edits.
	muted bool
}

func (j *judge) weigh(k *knowledge, in visit) *verdict {
	v := &verdict{judge: j, before: k, visit: in}
	if in.same {
		v.digests = k.ledger.last()
	} else {
		v.digests = make([]digest, len(in.parts))
		for i, p := range in.parts {
			v.digests[i] = j.digest(&p)
		}
	}
	v.found = k.ledger.match(v.digests)
	v.Step = k.slots.Step(&j.config, slot.Visit{Blocks: v.blocks(), Same: in.same, At: in.at, Repeat: in.repeat, Feed: in.feed})
	v.measure()
	if j.opts.Model == ModelSection && len(v.Edits) > 0 {
		v.muted = k.ledger.sectionHash(v.digests, v.found, &j.learning) == k.ledger.acceptedHash(v.found, &j.learning)
	}
	return v
}

func (j *judge) digest(p *document.Section) digest {
	blocks := p.Blocks
	d := digest{id: p.ID, content: content{hash: max(binary.BigEndian.Uint64(p.Sum[:]), 1)}}
	d.watched = (p.ID.Type().Main() || j.opts.Scope == ScopePage) && blocks[0].Flags&page.Excluded == 0
	if p.Heading != "" {
		d.heading = uint32(page.Hash(p.Heading))
	}
	if j.opts.Model == ModelSection {
		var start []byte
		for i := 0; i < len(blocks) && len(start) < outlineBytes; i++ {
			start = append(start, blocks[i].Text[:min(len(blocks[i].Text), outlineBytes-len(start))]...)
		}
		d.outline = uint32(xxhash.Sum64(start)) + uint32(len(blocks))
	}
	return d
}

// roles are the flags of a block that bear on how it is judged.
var roles = func() (r [256]slot.Role) {
	for flags := range r {
		for flag, role := range map[page.Flags]slot.Role{page.Excluded: slot.Excluded, page.Timer: slot.Timer, page.Record: slot.Record} {
			if page.Flags(flags)&flag != 0 {
				r[flags] |= role
			}
		}
	}
	return r
}()

// blocks lists the visit's blocks, each with its place.
func (v *verdict) blocks() []slot.Block {
	count := 0
	for _, p := range v.visit.parts {
		count += len(p.Blocks)
	}
	blocks := make([]slot.Block, 0, count)
	for i, p := range v.visit.parts {
		var shared slot.Role
		if at := v.found[i]; at != align.None && v.before.ledger.records[at].pinned {
			shared = slot.Watched | slot.Pinned
		} else if v.digests[i].watched {
			shared = slot.Watched
		}
		for k := range p.Blocks {
			b := &p.Blocks[k]
			role := shared | roles[b.Flags]
			if shared == 0 && p.Embedded[k] {
				role |= slot.Watched | slot.Rotates
			}
			if k == 0 {
				role |= slot.Opens
			}
			if b.Heading != 0 {
				role |= slot.Heading
			}
			if b.Heading == 1 {
				role |= slot.Headline
			}
			blocks = append(blocks, slot.Block{Block: b, Place: slot.Place{Section: uint32(p.ID), Role: role}})
		}
	}
	if len(blocks) == 1 && v.visit.doc.Selected {
		blocks[0].Role |= slot.Sole
	}
	if v.visit.feed {
		identifyItems(blocks, v.visit)
	}
	return blocks
}

// identifyItems gives each item of a feed the identities by which an edit of it
// is known: its link, if no other item has that, and its id with its title.
// An id alone will not do, since feeds regenerate and reuse them.
func identifyItems(blocks []slot.Block, v visit) {
	var items []document.Item
	for _, p := range v.parts {
		if !v.doc.Feed {
			return
		}
		items = append(items, v.doc.Items[p.First:p.First+len(p.Blocks)]...)
	}
	links := map[string]int{}
	for _, item := range items {
		links[item.Link]++
	}
	for i, item := range items {
		if item.Link != "" && links[item.Link] == 1 {
			blocks[i].Item[0] = uint32(page.Hash(page.CleanTarget(item.Link)))
		} else if item.ID != "" && item.Published != "" {
			blocks[i].Item[0] = uint32(page.Hash(item.ID + "\n" + item.Published))
		}
		blocks[i].Item[1] = uint32(page.Hash(cmp.Or(item.ID, item.Published) + "\n" + item.Title))
	}
}

// measure scores the edits against the page, removed text included.
func (v *verdict) measure() {
	if len(v.Edits) == 0 {
		return
	}
	edited, size := 0, v.Size
	seen := map[sectionID]bool{}
	for _, e := range v.Edits {
		if e.Kind != slot.Moved {
			edited += max(e.BeforeSize, e.AfterSize)
			size += max(e.BeforeSize-e.AfterSize, 0)
		}
		if id := sectionID(e.Section); !seen[id] {
			seen[id], v.sections = true, append(v.sections, id)
		}
		v.newItems = v.newItems || v.visit.feed && e.Kind == slot.Added
	}
	v.score = min(float64(edited)/float64(max(size, 1)), 1)
	all := max(len(v.digests), len(v.before.ledger.last()), len(v.sections))
	v.percentage = 100 * float64(len(v.sections)) / float64(all)
}

// alerts reports whether the edits are enough to report. A feed's new item always is.
func (v *verdict) alerts() bool {
	o := &v.judge.opts
	return v.newItems || len(v.Edits) > 0 && !v.muted && v.score >= o.Sensitivity && v.percentage >= o.MinChangePercentage
}

// outcome is what becomes of the edits in the usual course.
func (v *verdict) outcome() slot.Outcome {
	if v.alerts() || v.before.ledger.observations == 0 {
		return slot.Accept
	}
	return slot.Defer
}

// changeType tells what kind of change the edits make.
func (v *verdict) changeType() ResultType {
	// A redesign loses most of the old text to as much new, on more than a snippet.
	const leastBlocks, leastSize = 5, 200
	lost, gained, blocks := v.turnover()
	switch {
	case v.visit.feed:
		return TypeContentChange
	case blocks >= leastBlocks && lost >= leastSize && 10*lost >= 6*v.AcceptedSize && 10*gained >= 6*v.Size && 4*gained >= lost:
		return TypeRedesign
	case slices.ContainsFunc(v.Edits, func(e slot.Edit) bool { return e.Structural }):
		return TypeStructureChange
	}
	return TypeContentChange
}

// turnover measures the text that went and came with no likeness between them,
// and counts the blocks that went.
func (v *verdict) turnover() (lost, gained, blocks int) {
	for _, e := range v.Edits {
		if e.Rewritten || e.Kind == slot.Added || e.Kind == slot.Removed {
			lost, gained, blocks = lost+e.BeforeSize, gained+e.AfterSize, blocks+min(e.BeforeSize, 1)
		}
	}
	return lost, gained, blocks
}

// learn returns the knowledge after the visit, and the visit's stable hash under it.
func (v *verdict) learn(o slot.Outcome) (*knowledge, [32]byte) {
	j := v.judge
	bySection := j.opts.Model == ModelSection
	next := &knowledge{
		slots:  *v.Commit(o),
		ledger: v.before.ledger.observe(v.digests, v.found, v.visit.at, &j.learning, bySection && (o == slot.Accept || len(v.Edits) == 0)),
	}
	next.ledger.trim(next.slots.Len())
	if bySection {
		return next, next.ledger.sectionHash(v.digests, next.ledger.match(v.digests), &j.learning)
	}
	return next, v.Hash
}
