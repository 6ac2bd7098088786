package cif

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// maxCachedDetectors bounds the memory of a monitor whose targets all have
// options of their own.
const maxCachedDetectors = 4096

// A detectorCache holds a monitor's detectors by the JSON of their options.
//
// Callers build a Monitor as a literal and copy it, so it can hold neither a lock
// nor an atomic.Pointer, which go vet forbids to copy. It holds an unsafe.Pointer
// to its cache, set once and atomically, and its copies share that cache.
type detectorCache struct {
	mu      sync.Mutex
	entries map[string]cachedDetector
}

// A cachedDetector remembers its engines, since a monitor's may be replaced.
type cachedDetector struct {
	detector *Detector
	engines  []Engine
}

func (m *Monitor) detectorCache() *detectorCache {
	if atomic.LoadPointer(&m.detectors) == nil {
		empty := &detectorCache{entries: map[string]cachedDetector{}}
		atomic.CompareAndSwapPointer(&m.detectors, nil, unsafe.Pointer(empty))
	}
	return (*detectorCache)(atomic.LoadPointer(&m.detectors))
}

// compile is NewDetector with the monitor's engines, done once for equal options.
func (m *Monitor) compile(opts Options) (*Detector, error) {
	key, err := json.Marshal(opts)
	if err != nil {
		return NewDetector(opts, m.Engines...) // which names the number that JSON cannot hold
	}
	cache := m.detectorCache()
	cached := cache.get(string(key))
	if cached.detector != nil && slices.EqualFunc(cached.engines, m.Engines, sameEngine) {
		return cached.detector, nil
	}
	det, err := NewDetector(opts, m.Engines...)
	if err != nil {
		return nil, err
	}
	cache.put(string(key), cachedDetector{det, slices.Clone(m.Engines)})
	return det, nil
}

// sameEngine is ==, without its panic on an engine that holds a slice or a map.
func sameEngine(a, b Engine) bool {
	if reflect.ValueOf(a).Comparable() {
		return a == b
	}
	return reflect.DeepEqual(a, b)
}

func (c *detectorCache) get(key string) cachedDetector {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries[key]
}

// put makes room by dropping any one entry. Targets are checked in turn, so the
// one that has waited longest is the worst to drop.
func (c *detectorCache) put(key string, entry cachedDetector) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.entries) >= maxCachedDetectors {
		for other := range c.entries {
			delete(c.entries, other)
			break
		}
	}
	c.entries[key] = entry
}
