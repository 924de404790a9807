//go:build linux || darwin || freebsd || netbsd || openbsd

package disk

import (
	"os"
	"syscall"
)

// claim locks a file. A lock ends with its process, and unlike a process id it
// means the same in every container. Where there are none, nothing is swept either.
func claim(path string) (release func()) {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	return func() { _ = f.Close() }
}

func removeUnclaimed(path string) {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer f.Close()
	if syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}
