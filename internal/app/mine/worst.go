package mine

import (
	"cmp"
	"slices"
)

// A worst keeps the items with the highest scores. Of equals, it keeps the later.
type worst[T any] struct {
	most  int
	items []scored[T] // lowest first
}

type scored[T any] struct {
	key   int
	score float64
	item  T
}

// offer makes an item only if it is to be kept. One with a key other than 0 replaces that key's earlier item.
func (w *worst[T]) offer(key int, score float64, build func() T) {
	if len(w.items) >= w.most && (w.most == 0 || score < w.items[0].score) {
		return
	}
	if key != 0 {
		w.items = slices.DeleteFunc(w.items, func(s scored[T]) bool { return s.key == key })
	}
	at, _ := slices.BinarySearchFunc(w.items, score, func(s scored[T], score float64) int {
		return cmp.Or(cmp.Compare(s.score, score), -1)
	})
	w.items = slices.Insert(w.items, at, scored[T]{key, score, build()})
	if len(w.items) > w.most {
		w.items[0] = scored[T]{}
		w.items = w.items[1:]
	}
}

// list has the highest first.
func (w *worst[T]) list() []T {
	list := make([]T, 0, len(w.items))
	for _, s := range slices.Backward(w.items) {
		list = append(list, s.item)
	}
	return list
}
