package catalog

import (
	"sync"
	"time"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/audit"
)

// A lockReader finds a workshop's locks. That walks all its folders, so what it found serves for a moment.
type lockReader struct {
	mu    sync.Mutex
	locks map[string]*gates.Lock // by path
	read  time.Time
}

func (l *lockReader) under(dir string) map[string]*gates.Lock {
	const moment = time.Second
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.read) > moment {
		l.locks = audit.Locks(dir)
		l.read = time.Now()
	}
	return l.locks
}
