package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFileIsReadAsItDeclares(t *testing.T) {
	for name, start := range map[string]string{
		"a.html": "Note <meta charset=windows-1251><p>",
		"a.xml":  `<?xml version="1.0" encoding="windows-1251"?><p>`,
	} {
		dir := t.TempDir()
		before := write(t, dir, "1"+name, start+"\xcc\xe8\xf0</p>")
		after := write(t, dir, "2"+name, start+"\xc4\xee\xec</p>")
		status, out, _ := cifCommand(t, "diff", before, after)
		assert.Equal(t, 1, status, name)
		assert.Contains(t, out, "Дом", name)
		_, out, _ = cifCommand(t, "replay", dir)
		assert.Contains(t, out, "Дом", name)
	}
}
