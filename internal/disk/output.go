package disk

import (
	"os"
	"path/filepath"
	"time"
)

// launched is a moment before this process began, when a shell opened the files of its pipeline.
var launched = time.Now().Add(-2 * time.Second)

// IsOutput reports whether a file is a log, or takes what this process prints.
// One that was emptied as the process began is taken to do so through a pipe, as with tee.
func IsOutput(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(own, info) {
			return true
		}
	}
	return filepath.Ext(path) == ".log" || info.Size() == 0 && info.ModTime().After(launched)
}
