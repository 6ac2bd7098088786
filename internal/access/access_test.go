package access

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func TestIsHome(t *testing.T) {
	for _, c := range []struct {
		page, other string
		want        bool
	}{
		{"https://example.com/a", "https://EXAMPLE.com:443/b", true},
		{"http://example.com/", "https://example.com/", true},
		{"https://example.com/", "http://example.com/", false},
		{"https://example.com/", "http://example.com:443/", false},
		{"http://example.com:8080/", "https://example.com/", false},
		{"https://example.com/", "https://example.com:8443/", false},
		{"https://example.com/", "https://www.example.com/", false},
		{"https://example.com/", "https://example.com@example.org/", false},
	} {
		plan, err := Parse(cif.Request{URL: c.page})
		require.NoError(t, err)
		other, err := url.Parse(c.other)
		require.NoError(t, err)
		assert.Equal(t, c.want, plan.IsHome(other), c)
	}
}
