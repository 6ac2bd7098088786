package align

// maxDistance bounds the memory of Myers's algorithm, which keeps a row for
// each edit: 2,048 edits take 8 MB.
const maxDistance = 2048

// myers matches a gap by "An O(ND) Difference Algorithm and Its Variations"
// (1986). rows[d][k] is how far into a one gets with d edits, k of which are
// deletions.
func (m *matcher) myers(i0, i1, j0, j1 int) {
	a, b := m.a[i0:i1], m.b[j0:j1]
	var rows [][]int32
	// start returns where the run of equal items for (d, k) begins, and the k before it.
	start := func(d, k int) (x, from int) {
		switch {
		case d == 0:
			return 0, 0
		case k == 0 || k < d && rows[d-1][k] > rows[d-1][k-1]:
			return int(rows[d-1][k]), k
		}
		return int(rows[d-1][k-1]) + 1, k - 1
	}
	for d := 0; d <= maxDistance && (m.budget > 0 || d <= smallGap); d++ {
		rows = append(rows, make([]int32, d+1))
		for k := range d + 1 {
			x, _ := start(d, k)
			y := x - 2*k + d
			for m.budget--; x < len(a) && y < len(b) && a[x] == b[y]; m.budget-- {
				x, y = x+1, y+1
			}
			rows[d][k] = int32(x)
			if x < len(a) || y < len(b) {
				continue
			}
			for ; d >= 0; d-- {
				first, from := start(d, k)
				for x := first; x < int(rows[d][k]); x++ {
					m.partner[j0+x-2*k+d] = i0 + x
				}
				k = from
			}
			return
		}
	}
}
