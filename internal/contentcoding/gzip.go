package contentcoding

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
)

// gzipFirstByte starts every member of a gzip stream (RFC 1952).
const gzipFirstByte = 0x1f

// NewGzipReader returns the content of a gzip stream. As browsers do, it ignores
// what follows the stream, such as a line end. A member that is cut short is an error.
func NewGzipReader(r *bufio.Reader) (io.Reader, error) {
	member, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	return &gzipReader{source: r, member: member}, nil
}

type gzipReader struct {
	source *bufio.Reader
	member *gzip.Reader
	err    error // which ended the stream
}

func (g *gzipReader) Read(p []byte) (n int, err error) {
	for n == 0 && len(p) > 0 && g.err == nil {
		g.member.Multistream(false)
		n, g.err = g.member.Read(p)
		if errors.Is(g.err, io.EOF) {
			g.err = g.nextMember()
		}
	}
	return n, g.err
}

// nextMember returns io.EOF if there is none.
func (g *gzipReader) nextMember() error {
	next, err := g.source.Peek(1)
	if err != nil {
		return err
	}
	if next[0] != gzipFirstByte {
		return io.EOF
	}
	return g.member.Reset(g.source)
}
