package page

// A Memo keeps what a function gave for recent names, such as the classes that a
// page repeats. The function must give the zero value for an empty name.
type Memo[V any] [256]struct {
	name  string
	value V
}

// Of returns read(name). A few bytes of the name give its place, where it
// displaces the one before.
func (m *Memo[V]) Of(name string, read func(string) V) (value V) {
	n := len(name)
	if n == 0 {
		return value
	}
	entry := &m[byte(n)*31+name[0]*7+name[n/2]*3+name[n-1]*13+name[n*3/4]]
	if entry.name != name {
		entry.name, entry.value = name, read(name)
	}
	return entry.value
}
