package harness

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// cacheBytes bounds each cache, since under serve it lasts as long as the server does.
const cacheBytes = 32 << 20

// entryBytes is about what an entry takes beside its content.
const entryBytes = 256

// A cache holds the most recently used values that fit in [cacheBytes]. Many goroutines may use it at once.
type cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[K, entry[V]]
	bytes   int
}

type entry[V any] struct {
	value V
	bytes int
}

func newCache[K comparable, V any]() *cache[K, V] {
	c := &cache[K, V]{}
	forget := func(_ K, e entry[V]) { c.bytes -= e.bytes }
	c.entries, _ = simplelru.NewLRU(math.MaxInt, forget) // it fails only for a size below 1
	return c
}

func (c *cache[K, V]) get(key K) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, found := c.entries.Get(key)
	return e.value, found
}

// add reports whether it replaced a value. The newest value stays, whatever its size.
func (c *cache[K, V]) add(key K, value V, bytes int) (replaced bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	replaced = c.entries.Remove(key)
	c.bytes += bytes + entryBytes
	for c.bytes > cacheBytes && c.entries.Len() > 0 {
		c.entries.RemoveOldest()
	}
	c.entries.Add(key, entry[V]{value, bytes + entryBytes})
	return replaced
}

func (c *cache[K, V]) remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
}
