package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestEachEditOfALongListKeepsItsRecord(t *testing.T) {
	const cards = 2000
	query := strings.Repeat("q", 400)
	card := `<li><h3><a href="/%[1]d?` + query + `">Berth %[1]d</a></h3><p>Let to a %[2]s</p></li>`
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site("<ul>" + ciftest.Numbered(cards, card, "sloop") + "</ul>"))
	r := w.See(ciftest.Site("<ul>" + ciftest.Numbered(cards, card, "ketch") + "</ul>"))
	require.Len(t, r.Edits, cards)
	assert.Equal(t, &cif.Record{Title: "Berth 1999", Link: "/1999?" + query}, r.Edits[cards-1].Record)
}
