package memory

// MostLearned is the most changed blocks from which one capture teaches anything. Each
// would cost 400 bytes of history and evidence, and no site's noise is that large.
const MostLearned = 100_000

// A Rewrite serves a capture with more changed blocks than that. The slots that have
// no history share one for each old block, and give it up once their edit is accepted.
type Rewrite map[Block]*History

func (r Rewrite) historyOf(was *Block, v *Visit) *History {
	if r[*was] == nil {
		r[*was] = &History{changedAt: v.Number, isShared: true}
		r[*was].accept(was)
	}
	return r[*was]
}
