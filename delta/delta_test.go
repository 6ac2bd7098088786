package delta_test

import (
	"bytes"
	"encoding/base64"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/delta"
)

func randomBytes(seed byte, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // it never fails
	return data
}

// edited replaces a few bytes by a few others, in so many places.
func edited(base []byte, places int, random *rand.Rand) []byte {
	value := bytes.Clone(base)
	for place := range places {
		start := random.IntN(len(value))
		end := min(start+random.IntN(10), len(value))
		value = slices.Replace(value, start, end, randomBytes(byte(place), random.IntN(10))...)
	}
	return value
}

func TestAPatchIsAsSmallAsItsEditsWhateverTheBase(t *testing.T) {
	const places, bytesForEach = 10, 40
	random := rand.New(rand.NewPCG(1, 1))
	for name, base := range map[string][]byte{
		"small":     randomBytes(1, 8000),
		"large":     randomBytes(2, 2<<20),
		"repeating": bytes.Repeat([]byte("a row "), 5000),
	} {
		for range 5 {
			value := edited(base, places, random)
			patch := delta.Make(base, value)
			require.NotEmpty(t, patch, name)
			assert.Less(t, len(patch), places*bytesForEach, name)
			applied, err := delta.Apply(base, patch)
			require.NoError(t, err, name)
			assert.True(t, bytes.Equal(value, applied), name)
		}
	}
}

func quoted(data []byte) []byte { return []byte(`"` + base64.StdEncoding.EncodeToString(data) + `"`) }

func TestAnEditInBase64CostsOnlyItself(t *testing.T) {
	screenshot := randomBytes(1, 100_000)
	base := quoted(screenshot)
	for added := range 4 {
		value := quoted(slices.Concat(screenshot[:50], make([]byte, added), screenshot[50:]))
		patch := delta.Make(base, value)
		require.NotEmpty(t, patch, added)
		assert.Less(t, len(patch), 50, added)
		applied, err := delta.Apply(base, patch)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(value, applied), added)
	}
}

func TestSomeValuesAreBetterWhole(t *testing.T) {
	base := randomBytes(1, 40_000)
	for name, value := range map[string][]byte{
		"small":       base[:4000],
		"new":         randomBytes(2, 40_000),
		"mostly new":  slices.Concat(base[:15_000], randomBytes(2, 25_000)),
		"much larger": bytes.Repeat(base, 3),
	} {
		assert.Nil(t, delta.Make(base, value), name)
	}
	assert.Nil(t, delta.Make(nil, base))
}

func TestTheFormatOfAPatch(t *testing.T) {
	require.EqualValues(t, 0x352441c2, crc32.ChecksumIEEE([]byte("abc")))
	value, err := delta.Apply([]byte("-bc-"), []byte("\x35\x24\x41\xc2\x01\x01\x02a"))
	require.NoError(t, err)
	assert.Equal(t, "abc", string(value))

	// The base has 258 bytes. Its data from the second byte on is spelled after them.
	base := quoted(append([]byte("-i\xb7\x1c"), make([]byte, 188)...))
	value, err = delta.Apply(base, []byte("\x35\x24\x41\xc2\x00\x82\x02\x03"))
	require.NoError(t, err)
	assert.Equal(t, "abc", string(value))
}

func TestDamageIsNoticed(t *testing.T) {
	base := randomBytes(1, 8000)
	patch := delta.Make(base, edited(base, 5, rand.New(rand.NewPCG(1, 1))))
	for i := range patch {
		flipped := bytes.Clone(patch)
		flipped[i] ^= 0x81
		for _, damaged := range [][]byte{flipped, patch[:max(i, 1)]} {
			_, err := delta.Apply(base, damaged)
			require.ErrorIs(t, err, cif.ErrDamagedState, i)
		}
	}
	_, err := delta.Apply(randomBytes(2, 8000), patch)
	assert.ErrorIs(t, err, cif.ErrDamagedState)
}

// BenchmarkDelta makes and applies a patch to a record of 40 KB.
func BenchmarkDelta(b *testing.B) {
	base := slices.Concat(quoted(randomBytes(1, 7500)), randomBytes(2, 30_000))
	value := edited(base, 20, rand.New(rand.NewPCG(1, 1)))
	for b.Loop() {
		_, err := delta.Apply(base, delta.Make(base, value))
		require.NoError(b, err)
	}
}

// FuzzDelta uses its bytes as a patch, and then as an edit.
func FuzzDelta(f *testing.F) {
	base := slices.Concat(randomBytes(1, 3000), quoted(randomBytes(2, 900)), bytes.Repeat([]byte("a row "), 500))
	f.Add(delta.Make(base, base[9:]), uint16(100), uint16(200))
	f.Fuzz(func(t *testing.T, data []byte, start, end uint16) {
		if _, err := delta.Apply(base, data); err != nil {
			assert.ErrorIs(t, err, cif.ErrDamagedState)
		}
		value := slices.Concat(base[:int(start)%len(base)], data, base[int(end)%len(base):])
		if patch := delta.Make(base, value); patch != nil {
			applied, err := delta.Apply(base, patch)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(value, applied))
		}
	})
}
