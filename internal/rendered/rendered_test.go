package rendered

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	foldedTea = "<!--cif-folded PGI+VMOpPC9iPg==-->" // <b>Té</b>
	frame     = frameStart + "<div data-cif-frame>Inside</div>" + frameEnd
)

func TestUnfold(t *testing.T) {
	for name, c := range map[string]struct{ body, unfolded, withoutFrames string }{
		"a fold":          {"<p>" + foldedTea + "</p>", "<p><b>Té</b></p>", "<p><b>Té</b></p>"},
		"a copy":          {"a" + copyStart + "b" + copyEnd + "c", "ac", "ac"},
		"a frame":         {"a" + frame + "b", "a" + frame + "b", "ab"},
		"an unclosed one": {"a" + copyStart + "b", "a" + copyStart + "b", "a" + copyStart + "b"},
		"a damaged fold":  {"a<!--cif-folded *-->b", "ab", "ab"},
	} {
		assert.Equal(t, prefix+c.unfolded, string(Unfold([]byte(prefix+c.body))), name)
		assert.Equal(t, prefix+c.withoutFrames, string(WithoutFrames([]byte(prefix+c.body))), name)
		assert.Equal(t, c.body, string(WithoutFrames([]byte(c.body))), "%s, in a body from elsewhere", name)
	}
}

func FuzzUnfoldNeverGrows(f *testing.F) {
	f.Add(foldedTea + copyStart + frame + copyEnd)
	f.Fuzz(func(t *testing.T, page string) {
		body := []byte(prefix + page)
		assert.LessOrEqual(t, len(Unfold(body)), len(body))
		assert.Equal(t, prefix+page, string(body), "the caller's bytes")
	})
}
