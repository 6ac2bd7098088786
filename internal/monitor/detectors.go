package monitor

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cif/cif/internal/detect"
)

// maxDetectors bounds the memory of a monitor whose targets all have options of their own.
const maxDetectors = 4096

// Detectors holds compiled detectors by the JSON of their options. The zero value is
// ready, and a copy of one that has been used shares its entries.
type Detectors[Engine any] struct {
	table atomic.Pointer[detectorTable[Engine]]
}

type detectorTable[Engine any] struct {
	mu      sync.Mutex
	entries map[string]compiled[Engine]
}

// compiled remembers a detector's engines, since a monitor's may be replaced.
type compiled[Engine any] struct {
	detector *detect.Detector
	engines  []Engine
}

// Get returns the detector of some options and engines, and compiles it if there is none.
func (d *Detectors[Engine]) Get(options string, engines []Engine, compile func() (*detect.Detector, error)) (*detect.Detector, error) {
	if d.table.Load() == nil {
		d.table.CompareAndSwap(nil, &detectorTable[Engine]{entries: map[string]compiled[Engine]{}})
	}
	table := d.table.Load()
	known := table.get(options)
	if known.detector != nil && slices.EqualFunc(known.engines, engines, sameEngine) {
		return known.detector, nil
	}
	det, err := compile()
	if err != nil {
		return nil, err
	}
	table.put(options, compiled[Engine]{det, slices.Clone(engines)})
	return det, nil
}

// sameEngine is ==, without its panic on an engine that holds a slice or a map.
func sameEngine[Engine any](a, b Engine) bool {
	if reflect.ValueOf(a).Comparable() {
		return any(a) == any(b)
	}
	return reflect.DeepEqual(a, b)
}

func (t *detectorTable[Engine]) get(key string) compiled[Engine] {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.entries[key]
}

// put makes room by dropping any one entry. Targets are checked in turn, so the
// one that has waited longest is the worst to drop.
func (t *detectorTable[Engine]) put(key string, entry compiled[Engine]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.entries) >= maxDetectors {
		for other := range t.entries {
			delete(t.entries, other)
			break
		}
	}
	t.entries[key] = entry
}
