package monitor_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/jq"
)

// A plainStore hides all but Load and Save.
type plainStore struct{ cif.Store }

func (w *world) record() ([]byte, int64) {
	value, version, err := w.monitor.Store.Load(ciftest.Background, w.target.URL)
	require.NoError(w.t, err)
	return value, version
}

func (w *world) overwriteRecord(value []byte) {
	_, version := w.record()
	require.NoError(w.t, w.monitor.Store.Save(ciftest.Background, w.target.URL, value, version))
}

// The record holds two undelivered alerts: £5 became £6, and then a check failed.
func TestARecordOfTheFirstReleaseOpensWhole(t *testing.T) {
	old, err := os.ReadFile("../../testdata/monitor-v1.json")
	require.NoError(t, err)
	w := newWorld(t, "<p>£6")
	w.monitor.Notices = cif.Notices{NewCause: true, Recovery: true}
	w.overwriteRecord(old)
	require.NoError(t, w.monitor.Deliver(ciftest.Background, w.target))
	require.Equal(t, []string{"£6", "notice"}, w.deliveredFees())
	assert.Len(t, w.alerts[0].Result.Edits, 1)

	w.failure = errors.New("no route")
	require.ErrorIs(t, w.charge("£6"), w.failure)
	assert.Len(t, w.alerts, 2, "the run has been notified")
	w.failure = nil
	require.NoError(t, w.charge("£7"))
	require.Len(t, w.alerts, 3)
	assert.True(t, w.alerts[2].Recovered)
	assert.Equal(t, []cif.Change{{Before: "£6", After: "£7"}}, w.alerts[2].Result.Diff.Changed)
}

func TestARecordMayBeReformatted(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	value, _ := w.record()
	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, value, "", ""))
	w.overwriteRecord(indented.Bytes())
	w.serve("<p>£6")
	assert.Equal(t, ciftest.FeeRise, w.check().Diff.Changed)
}

func TestADamagedRecordIsNamedAndCanBeForgotten(t *testing.T) {
	for _, canDelete := range []bool{true, false} {
		for _, lost := range []int{1, 2, 100, 900} {
			w := newWorld(t, "<p>£5")
			if !canDelete {
				w.monitor.Store = plainStore{w.monitor.Store}
			}
			w.check()
			value, _ := w.record()
			w.overwriteRecord(value[:max(len(value)-lost, 10)])
			err := w.charge("£6")
			require.ErrorIs(t, err, cif.ErrDamagedState)
			require.ErrorContains(t, err, w.target.URL)

			require.NoError(t, w.monitor.Forget(ciftest.Background, w.target))
			assert.Equal(t, cif.TypeInitial, w.check().Type)
		}
	}
}

func TestADeliveryDoesNotBringBackAForgottenTarget(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	w.monitor.Notifier = notifierFunc(func(cif.Alert) error { return w.monitor.Forget(ciftest.Background, w.target) })
	require.NoError(t, w.charge("£6"))
	_, version := w.record()
	assert.Zero(t, version)
}

func TestMonitorListsItsTargets(t *testing.T) {
	w := newWorld(t, "<p>£5")
	for _, w.target.ID = range []string{"", "fees", "gone"} {
		w.check()
	}
	require.NoError(t, w.monitor.Forget(ciftest.Background, cif.Target{ID: "gone"}))
	list := func() (keys []string, err error) {
		for key, err := range w.monitor.Keys(ciftest.Background) {
			if err != nil {
				return nil, err
			}
			keys = append(keys, key)
		}
		return keys, nil
	}
	keys, err := list()
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{w.target.URL, "fees"}, keys)

	w.monitor.Store = plainStore{w.monitor.Store}
	_, err = list()
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

// A countingEngine cannot be compared with ==.
type countingEngine struct {
	jq.Engine
	compiled []*atomic.Int32
}

func (e countingEngine) Compile(expr string, limits cif.Limits) (cif.Extractor, error) {
	e.compiled[0].Add(1)
	return e.Engine.Compile(expr, limits)
}

func TestMonitorCompilesEachSetOfOptionsOnce(t *testing.T) {
	var compiled atomic.Int32
	w := newWorld(t, "")
	w.fetched = always(`{"fee": 5, "fine": 9}`)
	w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) { return cif.Capture{Body: []byte(w.fetched())}, nil })
	w.monitor.Engines = []cif.Engine{countingEngine{compiled: []*atomic.Int32{&compiled}}}
	w.target.Options.Selector = cif.Selector{Kind: cif.SelectJQ, Expr: ".fee"}
	w.check()
	w.check()
	var group sync.WaitGroup
	for n := range 4 {
		group.Go(func() {
			target := w.target
			target.ID = fmt.Sprint(n)
			_, err := w.monitor.Check(ciftest.Background, target)
			assert.NoError(t, err)
		})
	}
	group.Wait()
	assert.EqualValues(t, 1, compiled.Load())

	w.target.Options.Selector.Expr = ".fine"
	w.check()
	assert.EqualValues(t, 2, compiled.Load())
	w.monitor.Engines = nil
	_, err := w.monitor.Check(ciftest.Background, w.target)
	assert.ErrorIs(t, err, cif.ErrOption, "a detector is not used without its engine")
}

// A memoryStore holds one value, for one goroutine.
type memoryStore struct {
	value   []byte
	version int64
}

func (s *memoryStore) Load(context.Context, string) ([]byte, int64, error) {
	return s.value, s.version, nil
}

func (s *memoryStore) Save(_ context.Context, _ string, value []byte, version int64) error {
	s.value, s.version = value, version+1
	return nil
}

// BenchmarkMonitor checks a page with 30 KB of text, whose bytes differ each time.
func BenchmarkMonitor(b *testing.B) {
	g := ciftest.NewGenerator(1)
	var text strings.Builder
	for text.Len() < 30_000 {
		text.WriteString("<p>" + g.Sentence())
	}
	visits := 0
	monitor := cif.Monitor{Store: &memoryStore{}, Fetcher: fetcherFunc(func(cif.Request) (cif.Capture, error) {
		visits++
		return ciftest.Capture(ciftest.Site(fmt.Sprintf("<!-- %d -->%s", visits, &text))), nil
	})}
	target := cif.Target{URL: "https://example.com/", Options: cif.Options{IgnorePatterns: []string{`Ref \d+`}}}
	for b.Loop() {
		_, err := monitor.Check(ciftest.Background, target)
		require.NoError(b, err)
	}
}
