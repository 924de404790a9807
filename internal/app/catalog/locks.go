package catalog

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/audit"
	"github.com/masterwork/masterwork/internal/disk"
)

// A lockReader finds a workshop's locks. That walks all its folders, so what it found serves for a moment.
type lockReader struct {
	mu    sync.Mutex
	locks []foundLock
	read  time.Time
}

type foundLock struct {
	*gates.Lock
	path string // from the workshop
}

// under gives them in the order of their paths.
func (l *lockReader) under(dir string) []foundLock {
	const moment = time.Second
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.read) < moment {
		return l.locks
	}
	byPath := audit.Locks(dir)
	l.locks = nil
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		l.locks = append(l.locks, foundLock{byPath[path], disk.Rel(dir, path)})
	}
	l.read = time.Now()
	return l.locks
}
