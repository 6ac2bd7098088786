package report

// A run is neighbours that are all folded away, or all shown.
type run[T any] struct {
	Items    []T
	IsFolded bool
}

// First and Last are for the summary of a folded run.
func (r run[T]) First() T { return r.Items[0] }
func (r run[T]) Last() T  { return r.Items[len(r.Items)-1] }

// fold parts items into runs, and folds those that may be. One item alone stays
// in view, since its summary would take as much room.
func fold[T any](items []T, mayFold func(T) bool) (runs []run[T]) {
	for len(items) > 0 {
		n := 1
		for n < len(items) && mayFold(items[n]) == mayFold(items[0]) {
			n++
		}
		runs = append(runs, run[T]{items[:n], n > 1 && mayFold(items[0])})
		items = items[n:]
	}
	return runs
}
