// Package pack stores numbers densely, for the part of a state that holds
// thousands of hashes.
//
// One Codec both writes and reads, so that a type lists its fields once and
// the two directions cannot drift apart.
package pack

import (
	"encoding/binary"
	"math"
)

// The format versions. A writer writes the latest, and a reader reads any.
const (
	// FirstVersion and SecondVersion are those of earlier releases.
	FirstVersion  = 1
	SecondVersion = 2
	Version       = 3
)

// A Codec writes values to bytes, or reads them back. A writer never assigns
// to the values, which other goroutines may be reading.
type Codec struct {
	buf             []byte
	version         int
	reading, failed bool
}

// NewWriter returns a Codec that writes about size bytes.
func NewWriter(size int) *Codec { return &Codec{buf: make([]byte, 0, size), version: Version} }

// NewReader returns a Codec that reads data of the given format version. After
// a failure it reads zeros.
func NewReader(data []byte, version int) *Codec {
	return &Codec{buf: data, version: version, reading: true}
}

// Version returns the format version of the data.
func (c *Codec) Version() int { return c.version }

// Reading reports whether c reads.
func (c *Codec) Reading() bool { return c.reading }

// Bytes returns what was written.
func (c *Codec) Bytes() []byte { return c.buf }

// Whole reports whether all data was read, and was sound.
func (c *Codec) Whole() bool { return !c.failed && len(c.buf) == 0 }

// Require marks the data as damaged unless ok.
func (c *Codec) Require(ok bool) {
	if c.reading && !ok {
		c.failed, c.buf = true, nil
	}
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Int codes a number in few bytes if it is small and not negative.
func Int[T integer](c *Codec, v *T) {
	if !c.reading {
		c.buf = binary.AppendUvarint(c.buf, uint64(*v))
		return
	}
	u, n := binary.Uvarint(c.buf)
	c.buf = c.buf[max(n, 0):]
	*v = T(u)
	c.Require(n > 0 && uint64(*v) == u)
}

// Hash codes the low size bytes of a number.
func Hash[T ~uint32 | ~uint64](c *Codec, v *T, size int) {
	if !c.reading {
		c.buf = binary.LittleEndian.AppendUint64(c.buf, uint64(*v))[:len(c.buf)+size]
		return
	}
	var b [8]byte
	n := copy(b[:size], c.buf)
	c.buf = c.buf[n:]
	*v = T(binary.LittleEndian.Uint64(b[:]))
	c.Require(n == size)
}

// Float codes a number exactly.
func (c *Codec) Float(v *float64) {
	u := math.Float64bits(*v)
	Hash(c, &u, 8)
	if c.reading {
		*v = math.Float64frombits(u)
	}
}

// Flags codes several booleans as one number.
func (c *Codec) Flags(flags ...*bool) {
	var u uint32
	for i, flag := range flags {
		if *flag {
			u |= 1 << i
		}
	}
	Int(c, &u)
	if c.reading {
		for i, flag := range flags {
			*flag = u>>i&1 != 0
		}
	}
}

// String codes a string.
func (c *Codec) String(s *string) {
	n := c.length(len(*s))
	if !c.reading {
		c.buf = append(c.buf, *s...)
		return
	}
	*s, c.buf = string(c.buf[:n]), c.buf[n:]
}

// length codes a count of items that each take a byte or more.
func (c *Codec) length(n int) int {
	Int(c, &n)
	c.Require(n >= 0 && n <= len(c.buf))
	if c.failed {
		return 0
	}
	return n
}

// Slice codes a slice, with each for its items.
func Slice[T any](c *Codec, s *[]T, each func(*T)) {
	n := c.length(len(*s))
	if c.reading && n > 0 {
		*s = make([]T, n)
	}
	for i := 0; i < len(*s) && !c.failed; i++ {
		each(&(*s)[i])
	}
}

// Optional returns *p for coding if present is set, and else nil. It makes *p
// when reading.
func Optional[T any](c *Codec, p **T, present bool) *T {
	if present && c.reading {
		*p = new(T)
	}
	return *p
}

// Array codes bytes whose number is fixed.
func (c *Codec) Array(b []byte) {
	if !c.reading {
		c.buf = append(c.buf, b...)
		return
	}
	n := copy(b, c.buf)
	c.buf = c.buf[n:]
	c.Require(n == len(b))
}
