package audit

import (
	"io/fs"
	"path/filepath"

	"github.com/masterwork/masterwork/gates"
)

// Locks returns those under a folder that can be read, by their paths. It is quick, since it reads no gate.
func Locks(root string) map[string]*gates.Lock {
	locks := map[string]*gates.Lock{}
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, _ error) error {
		switch {
		case d == nil:
		case d.IsDir() && path != root && holdsNoGates(d.Name()):
			return fs.SkipDir
		case filepath.Ext(path) == ".lock":
			if lock, err := gates.ReadLock(path); err == nil {
				locks[path] = lock
			}
		}
		return nil
	})
	return locks
}
