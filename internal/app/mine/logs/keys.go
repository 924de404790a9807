package logs

import (
	"hash/maphash"
	"slices"
)

// A keySet is sorted lists of keys, which take a third of a map's memory.
type keySet [1 << 12][]uint64

func (r *reader) has(key uint64) bool {
	_, found := slices.BinarySearch(r.seen[key%uint64(len(r.seen))], key)
	return found
}

// again remembers a key, and reports whether it was known.
func (r *reader) again(key uint64) bool {
	list := &r.seen[key%uint64(len(r.seen))]
	at, found := slices.BinarySearch(*list, key)
	if !found {
		*list = slices.Insert(*list, at, key)
	}
	return found
}

var seed = maphash.MakeSeed()

// keyOf stands for ids in memory. Among ten million, two collide once in 300,000 readings.
func keyOf(parts ...string) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	for _, p := range parts {
		_, _ = h.WriteString(p) // never fails
		_ = h.WriteByte(0)
	}
	return h.Sum64()
}

// scoped is the key of an id that, unless it is long enough to be random, means something only in its scope.
func scoped(scope, id string) uint64 {
	if len(id) >= 32 {
		scope = ""
	}
	return keyOf("id", scope, id)
}
