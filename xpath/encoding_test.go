package xpath_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/xpath"
)

func TestXMLIsReadInTheCharsetOfItsHeader(t *testing.T) {
	extract, err := xpath.Engine{}.Compile("string(/a)", cif.Limits{MaxNesting: 10, MaxSelectTime: time.Minute, MaxBlocks: 10, MaxBodyBytes: 1000})
	require.NoError(t, err)
	found, err := extract(t.Context(), cif.Capture{Body: []byte("<a>Caf\xe9</a>"), ContentType: "text/xml; charset=latin1"})
	require.NoError(t, err)
	require.Len(t, found, 1)
	assert.Equal(t, "Café", found[0].Text)
}
