package audit

import (
	"path/filepath"

	"github.com/masterwork/masterwork/gates"
)

// Locks returns those under a folder that can be read, by their paths. It is quick, since it reads no gate.
func Locks(root string) map[string]*gates.Lock {
	locks := map[string]*gates.Lock{}
	for path, err := range filesUnder(root) {
		if err != nil || filepath.Ext(path) != ".lock" {
			continue
		}
		if lock, err := gates.ReadLock(path); err == nil {
			locks[path] = lock
		}
	}
	return locks
}
