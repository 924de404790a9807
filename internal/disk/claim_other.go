//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package disk

import (
	"os"
	"time"
)

// Windows cannot rename a file that a lock holds open, so age stands in for one.
func claim(string) (release func()) { return func() {} }

func removeUnclaimed(path string) {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > time.Hour {
		_ = os.Remove(path)
	}
}
