// Package delta lets a [cif.Store] write only what has changed in a value.
//
// A monitor saves a target's record after every check, and few of its bytes are
// new unless the page has changed. A store can keep one whole value, the base,
// and beside it a patch that turns the base into the latest value. Once the two
// have drifted too far apart, it writes a new base.
//
// Every later version of this package applies the patches of this one.
package delta

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/cif/cif"
)

// A patch is the value's CRC-32, and then pieces. A piece is three unsigned
// varints, which are the length of its new bytes and the start and length of a run
// of the widened base, and then those new bytes. They go before the run.

const (
	// leastValueBytes is a block of a disk. Nothing is gained below it.
	leastValueBytes = 4096
	// leastSaving is how many times smaller than its value a patch must be. A patch is
	// written on every save, and a new base only once. A higher bar has the pages
	// with the most noise written whole on most checks.
	leastSaving = 2
	// maxGrowth is how many times larger than its base a value may be, so that a
	// damaged patch cannot fill the memory.
	maxGrowth = 2
	// chunkBytes is the length of the parts of a base that are looked for in a value.
	// It is enough that few of them come twice.
	chunkBytes = 32
	// leastBase64Bytes keeps hashes and words from being taken for base 64. It is part
	// of the format.
	leastBase64Bytes = 256
)

// A chunk is a part of a base that starts at a multiple of chunkBytes.
type chunk [chunkBytes]byte

// A run is a part of a base that a value has too.
type run struct{ inBase, inValue, length int }

// Make returns a patch that turns base into value. It returns nil if the value is
// small or too much of it is new: then store it whole. Its time is linear.
func Make(base, value []byte) []byte {
	if len(value) < leastValueBytes || len(value) > maxGrowth*len(base) {
		return nil
	}
	limit := len(value) / leastSaving
	base = widen(base)
	starts := indexChunks(base)
	patch := binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(value))
	rest := value
	for len(rest) > 0 {
		shared, found := firstRun(base, starts, rest, limit-len(patch))
		if !found {
			shared = run{inValue: len(rest)}
		}
		if len(patch)+shared.inValue > limit {
			return nil
		}
		for _, number := range []int{shared.inValue, shared.inBase, shared.length} {
			patch = binary.AppendUvarint(patch, uint64(number))
		}
		patch = append(patch, rest[:shared.inValue]...)
		rest = rest[shared.inValue+shared.length:]
	}
	return patch
}

// widen returns a base, and after it the two other spellings of each long string in
// base 64. A record holds what was learned and its screenshot in such a string.
// Base 64 works in groups of three bytes, so one byte more near its start gives
// all the rest another spelling.
func widen(base []byte) []byte {
	wide := slices.Clip(base)
	for text := range bytes.SplitSeq(base, []byte(`"`)) {
		if len(text) < leastBase64Bytes || bytes.ContainsAny(text, " \r\n") {
			continue
		}
		if data, err := base64.StdEncoding.AppendDecode(nil, text); err == nil {
			wide = slices.Grow(wide, 2*len(text))
			wide = base64.StdEncoding.AppendEncode(wide, data[1:])
			wide = base64.StdEncoding.AppendEncode(wide, data[2:])
		}
	}
	return wide
}

// indexChunks returns where each chunk of a base first comes.
func indexChunks(base []byte) map[chunk]int {
	starts := make(map[chunk]int, len(base)/chunkBytes)
	for n := len(base)/chunkBytes - 1; n >= 0; n-- {
		start := n * chunkBytes
		starts[chunk(base[start:])] = start
	}
	return starts
}

// firstRun finds the first chunk of the base that starts within reach bytes of the
// value's start, and extends it both ways for as long as the two agree.
func firstRun(base []byte, starts map[chunk]int, value []byte, reach int) (shared run, found bool) {
	for at := 0; at <= min(reach, len(value)-chunkBytes); at++ {
		start, isChunk := starts[chunk(value[at:])]
		if isChunk {
			before := commonSuffixLen(base[:start], value[:at])
			after := commonPrefixLen(base[start:], value[at:])
			return run{inBase: start - before, inValue: at - before, length: before + after}, true
		}
	}
	return run{}, false
}

func commonPrefixLen(a, b []byte) int {
	n, most := 0, min(len(a), len(b))
	for n+chunkBytes <= most && chunk(a[n:]) == chunk(b[n:]) {
		n += chunkBytes
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffixLen(a, b []byte) int {
	n, most := 0, min(len(a), len(b))
	for n < most && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

var errMismatch = fmt.Errorf("%w: its patch does not fit its base", cif.ErrDamagedState)

// Apply returns the value that a patch makes of its base. An empty patch gives the
// base itself. If either is damaged, the error is [cif.ErrDamagedState].
func Apply(base, patch []byte) ([]byte, error) {
	if len(patch) == 0 {
		return base, nil
	}
	if len(patch) < crc32.Size {
		return nil, errMismatch
	}
	sum, pieces := binary.BigEndian.Uint32(patch), patch[crc32.Size:]
	value := make([]byte, 0, len(base)+len(pieces))
	limit := maxGrowth * len(base)
	base = widen(base)
	for len(pieces) > 0 {
		added, shared, rest, ok := readPiece(base, pieces)
		if !ok || len(value)+len(added)+len(shared) > limit {
			return nil, errMismatch
		}
		value = append(value, added...)
		value = append(value, shared...)
		pieces = rest
	}
	if crc32.ChecksumIEEE(value) != sum {
		return nil, errMismatch
	}
	return value, nil
}

// readPiece returns the first piece's new bytes and run, and the other pieces.
func readPiece(base, pieces []byte) (added, shared, rest []byte, ok bool) {
	var addedBytes, start, length uint64
	for _, number := range []*uint64{&addedBytes, &start, &length} {
		var size int
		*number, size = binary.Uvarint(pieces)
		if size <= 0 {
			return nil, nil, nil, false
		}
		pieces = pieces[size:]
	}
	isInBase := start <= uint64(len(base)) && length <= uint64(len(base))-start
	if !isInBase || addedBytes > uint64(len(pieces)) {
		return nil, nil, nil, false
	}
	return pieces[:addedBytes], base[start : start+length], pieces[addedBytes:], true
}
