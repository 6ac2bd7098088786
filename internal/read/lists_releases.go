package read

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"
)

// longestReleaseTitle is the most bytes in a product's name, its version and a date.
const longestReleaseTitle = 80

// releaseTitle finds the words before a version, and the version.
var releaseTitle = regexp.MustCompile(`^([\pL\[ ]*)(\d+(?:\.\d+)+)`)

// A release is the line that opens the notes on one version.
type release struct {
	position int // among its siblings
	atom     atom.Atom
	product  string
	version  []int
}

// markReleases makes a record of each version's title and the siblings under it, and
// reports whether it did. Their numbers fall, while those of a text's sections rise.
func (f *listFinder) markReleases(children []child) bool {
	releases := f.releasesAmong(children)
	if len(releases) <= 1 {
		return false
	}
	for i, r := range releases[1:] {
		hasNotes := r.position > releases[i].position+1
		if !hasNotes || slices.Compare(r.version, releases[i].version) >= 0 {
			return false
		}
	}
	run := f.addRun(children[releases[0].position].box)
	f.runs[run].isLed, f.runs[run].areReleases = true, true
	for _, r := range releases {
		children[r.position].run = run
	}
	for _, r := range releases {
		for _, c := range children[r.position+1:] {
			if c.run != noRun || f.endsRelease(c.box, r) {
				break
			}
			children[r.position].followers++
		}
	}
	return true
}

// endsRelease reports whether a box starts with a heading that is not below a release's title.
func (f *listFinder) endsRelease(b *box, r release) bool {
	level := int(f.page.Blocks[b.first].Heading)
	return level != 0 && (r.atom == atom.P || level <= headingLevel(r.atom))
}

// releasesAmong returns the first child that names a version, and those that are like it.
func (f *listFinder) releasesAmong(children []child) (all []release) {
	for i, c := range children {
		r, found := f.releaseOf(c.box)
		if found && (all == nil || r.atom == all[0].atom && r.product == all[0].product) {
			r.position = i
			all = append(all, r)
		}
	}
	return all
}

func (f *listFinder) releaseOf(b *box) (r release, found bool) {
	block := &f.page.Blocks[b.first]
	isLine := b.blocks() == 1 && (b.atom == atom.P || headingLevel(b.atom) != 0)
	if !isLine || len(block.Text) > longestReleaseTitle || isProse(block) || !strings.Contains(block.Text, ".") {
		return r, false
	}
	parts := releaseTitle.FindStringSubmatch(block.Text)
	if parts == nil || b.atom == atom.P && parts[1] == "" { // a bare figure is a title only as a heading
		return r, false
	}
	r = release{atom: b.atom, product: parts[1]}
	for digits := range strings.SplitSeq(parts[2], ".") {
		number, err := strconv.Atoi(digits)
		if err != nil {
			return r, false
		}
		r.version = append(r.version, number)
	}
	return r, true
}
