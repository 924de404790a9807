package workdir

import (
	"os"
	"sync"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
)

// A Scratch is the folder that holds the workdirs. It lies outside the
// workshop, where an arm's git would find the user's repository.
type Scratch struct {
	mu  sync.Mutex
	dir string // empty until one is needed
	// keepAtExit withdraws the order to remove the folder if this process is killed.
	keepAtExit func()
}

// Folder makes the folder when it is first asked for.
func (s *Scratch) Folder() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir != "" {
		return s.dir, nil
	}
	dir, err := os.MkdirTemp("", "masterwork-")
	if err != nil {
		return "", disk.Unwritable(os.TempDir(), err)
	}
	s.dir = dir
	s.keepAtExit = proc.RemoveAtExit(disk.Abs(dir))
	return dir, nil
}

// Remove takes the folder away, with all that it holds.
func (s *Scratch) Remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		return
	}
	disk.Remove(s.dir)
	s.keepAtExit()
	s.dir = ""
}
