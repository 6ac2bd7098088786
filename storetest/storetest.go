// Package storetest is the suite that every [cif.Store] passes.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/cif/cif"
)

// Run tests a store. It calls open for each subtest, which must get an empty
// one. The subtests of [cif.Deleter] and [cif.Lister] skip a store that lacks them.
func Run(t *testing.T, open func(t *testing.T) cif.Store) {
	for _, test := range []struct {
		name string
		run  func(suite)
	}{
		{"versions count up from nothing", suite.versions},
		{"another version conflicts", suite.conflicts},
		{"keys are apart", suite.keys},
		{"values are any bytes", suite.values},
		{"a large value changes by small steps", suite.smallSteps},
		{"no update is lost", suite.races},
		{"a cancelled save changes nothing", suite.cancellation},
		{"a deleted key starts again", suite.deletion},
		{"each key is listed once", suite.listing},
		{"keys can be deleted while they are listed", suite.deletionWhileListing},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(suite{t, open(t)}) })
	}
}

type suite struct {
	*testing.T
	store cif.Store
}

func (s suite) save(key string, value []byte, version int64, want error) {
	s.Helper()
	if err := s.store.Save(s.Context(), key, value, version); !errors.Is(err, want) {
		s.Fatalf("Save(%.40q, version %d) = %v, want %v", key, version, err, want)
	}
}

func (s suite) holds(key string, value []byte, version int64) {
	s.Helper()
	got, gotVersion, err := s.store.Load(s.Context(), key)
	if err != nil || gotVersion != version || !bytes.Equal(got, value) {
		s.Fatalf("Load(%.40q) = %.40q, %d, %v; want %.40q, %d", key, got, gotVersion, err, value, version)
	}
}

func (s suite) versions() {
	s.holds("key", nil, 0)
	for version := range int64(3) {
		value := []byte(strconv.FormatInt(version, 10))
		s.save("key", value, version, nil)
		s.holds("key", value, version+1)
	}
}

func (s suite) conflicts() {
	s.save("key", []byte("early"), 1, cif.ErrConflict)
	s.holds("key", nil, 0)
	s.save("key", []byte("first"), 0, nil)
	s.save("key", []byte("stale"), 0, cif.ErrConflict)
	s.save("key", []byte("ahead"), 2, cif.ErrConflict)
	s.holds("key", []byte("first"), 1)
}

// awkwardKeys are those that a store might confuse, or fail to hold.
func awkwardKeys() []string {
	var long strings.Builder // a URL that does not compress
	for i := range 3000 {
		long.WriteString(strconv.FormatInt(int64(i)*2654435761%99991, 36))
	}
	return []string{"a", "A", "a/", "../a", `a\b`, "a' OR '1'='1", "https://例え.example/?q=é#x", long.String(), long.String() + "x"}
}

func (s suite) keys() {
	keys := awkwardKeys()
	for _, key := range keys {
		s.save(key, []byte(key), 0, nil)
	}
	for _, key := range keys {
		s.holds(key, []byte(key), 1)
	}
}

func (s suite) values() {
	for version, value := range [][]byte{[]byte("\x00\xff\n\r\n"), bytes.Repeat([]byte("large"), 1<<20), {}} {
		given := bytes.Clone(value)
		s.save("key", given, int64(version), nil)
		clear(given) // the store must have its own copy
		s.holds("key", value, int64(version)+1)
	}
}

// smallSteps saves what a monitor does, for a store that writes only the changes.
func (s suite) smallSteps() {
	const steps, rewriteEvery = 10, 4
	var text []byte
	for version := range int64(steps) {
		if version%rewriteEvery == 0 {
			text = nil
			for n := range int64(5000) {
				text = strconv.AppendInt(text, n*(version+7919), 36)
			}
		}
		value := slices.Concat(strconv.AppendInt(nil, 1<<version, 10), text)
		s.save("key", value, version, nil)
		s.save("key", text, version, cif.ErrConflict)
		s.holds("key", value, version+1)
	}
}

func (s suite) races() {
	const writers, each = 8, 10
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for done := 0; done < each; {
				value, version, err := s.store.Load(s.Context(), "key")
				if err == nil {
					err = s.store.Save(s.Context(), "key", append(value, 'x'), version)
				}
				if err == nil {
					done++
				} else if !errors.Is(err, cif.ErrConflict) {
					s.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	s.holds("key", bytes.Repeat([]byte("x"), writers*each), writers*each)
}

func (s suite) cancellation() {
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	if err := s.store.Save(ctx, "key", []byte("value"), 0); !errors.Is(err, context.Canceled) {
		s.Errorf("Save with a cancelled context = %v, want context.Canceled", err)
	}
	s.holds("key", nil, 0)
}

// optional returns the store as the interface I, or skips the test.
func optional[I any](s suite) I {
	store, ok := s.store.(I)
	if !ok {
		s.Skipf("the store is no %v", reflect.TypeFor[I]())
	}
	return store
}

func (s suite) delete(key string) {
	s.Helper()
	if err := optional[cif.Deleter](s).Delete(s.Context(), key); err != nil {
		s.Fatalf("Delete(%.40q) = %v", key, err)
	}
}

func (s suite) lists(want []string) {
	s.Helper()
	var got []string
	for key, err := range optional[cif.Lister](s).Keys(s.Context()) {
		if err != nil {
			s.Fatalf("Keys yields the error %v", err)
		}
		got = append(got, key)
	}
	slices.Sort(got)
	want = slices.Sorted(slices.Values(want))
	if !slices.Equal(got, want) {
		s.Fatalf("Keys yields %.40q, want %.40q", got, want)
	}
}

func (s suite) deletion() {
	s.delete("key")
	s.save("key", []byte("old"), 0, nil)
	s.save("other", []byte("kept"), 0, nil)
	s.delete("key")
	s.holds("key", nil, 0)
	s.holds("other", []byte("kept"), 1)
	s.save("key", []byte("stale"), 1, cif.ErrConflict)
	s.save("key", []byte("new"), 0, nil)
	s.holds("key", []byte("new"), 1)
}

func (s suite) listing() {
	s.lists(nil)
	s.save("never stored", nil, 1, cif.ErrConflict)
	keys := awkwardKeys()
	for _, key := range keys {
		s.save(key, nil, 0, nil)
		s.save(key, []byte("value"), 1, nil)
	}
	s.lists(keys)
	for range optional[cif.Lister](s).Keys(s.Context()) {
		break // an iterator that goes on panics
	}
}

func (s suite) deletionWhileListing() {
	for _, key := range awkwardKeys() {
		s.save(key, nil, 0, nil)
	}
	for key, err := range optional[cif.Lister](s).Keys(s.Context()) {
		if err != nil {
			s.Fatalf("Keys yields the error %v", err)
		}
		s.delete(key)
	}
	s.lists(nil)
}
