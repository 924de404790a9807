package serve

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/text"
)

// A state is the folder for what outlasts a server. An arm that keeps nothing has none.
type state struct {
	dir  string
	lock *flock.Flock
	mu   sync.Mutex
}

func openState(dir string, h *harness.Harness) (*state, error) {
	if h.Memory == nil && h.Compress == nil {
		return &state{}, nil
	}
	s := &state{dir: dir, lock: flock.New(filepath.Join(dir, ".lock"))}
	if h.Memory != nil && disk.Abs(s.memory()) == disk.Abs(h.Memory.Snapshot.Path) {
		return nil, fault.At(text.Path(s.memory()), "is the arm's snapshot, which serving must not change").
			Hint("give --state another folder")
	}
	if !disk.Exists(dir) {
		// It will hold what clients said.
		ignore := filepath.Join(dir, ".gitignore")
		if err := cmp.Or(os.MkdirAll(dir, 0o700), disk.Write(ignore, []byte("*\n"))); err != nil {
			return nil, disk.Unwritable(dir, err)
		}
	}
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, disk.Unwritable(dir, err)
	}
	if !locked {
		return nil, fault.At(text.Path(dir), "another masterwork is serving from this folder").
			Hint("stop it, or give --state another")
	}
	return s, nil
}

func (s *state) memory() string { return filepath.Join(s.dir, "memory.jsonl") }

func (s *state) archive(entry string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := filepath.Join(s.dir, "archive.jsonl")
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = f.WriteString(entry + "\n")
		err = cmp.Or(err, f.Close())
	}
	if err != nil {
		return disk.Unwritable(path, err)
	}
	return nil
}

func (s *state) close() {
	if s.lock != nil {
		_ = s.lock.Close() // it goes with the process in any case
	}
}
